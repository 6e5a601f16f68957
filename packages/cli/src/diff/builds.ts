// Comparisons that compile first. `host` does the work, and the runner's config says what there is to build.
import { planner } from '@asmgold/approve/planner';
import type { ShardResult } from '@asmgold/host';
import { type CompilerOptions, compileRevisions, compileWithBoth, type GitBuildOptions } from '@asmgold/host/build';

export const compileGit = (options: GitBuildOptions) => compileRevisions(options, planner);

export const compileTwice = (old: string | string[], now: string | string[], options: CompilerOptions) =>
  compileWithBoth({ old, new: now }, options, planner);

/** Compiles two states of a git repository, each with its own config and flags, and compares the results. */
export async function diffGitBuilds(options: GitBuildOptions = {}): Promise<ShardResult> {
  return (await compileGit(options))();
}

/** Compiles the same sources with two compilers, and compares the results. Each is a program, with any flags to add. */
export async function diffCompilers(
  old: string | string[],
  now: string | string[],
  options: CompilerOptions = {},
): Promise<ShardResult> {
  return (await compileTwice(old, now, options))();
}
