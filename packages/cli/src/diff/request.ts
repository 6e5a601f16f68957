// From what the command or the Action was asked, to a result.
import { InputError } from '@asmgold/base';
import type { CompareOptions, ShardResult } from '@asmgold/host';
import { readInput } from '@asmgold/host/io';
import { cleanlyStopped } from '../signals.js';

export interface Request extends CompareOptions {
  git?: string;
  staged?: boolean;
  patch?: string;
  merge?: boolean;
  build?: boolean;
  compilers?: boolean;
  /** The paths of launch files. */
  launch?: string[];
  onWarning?: (message: string) => void;
}

/** The options that launch files make, for the command and the git driver alike. */
export async function withLaunches<Flags extends Request>(flags: Flags): Promise<Flags> {
  if (!flags.launch?.length) return flags;
  return { ...flags, ...(await import('@asmgold/host/launches')).readLaunches(flags.launch, flags) };
}

async function compareBuilt(paths: string[], options: Request): Promise<ShardResult> {
  const [old, now, ...sources] = paths;
  if (options.compilers && now === undefined) throw new InputError('--compilers needs OLD and NEW, two compilers');
  if (options.build && options.git === undefined && !options.staged)
    throw new InputError('--build needs --git or --staged');
  const { compileGit, compileTwice } = await import('./builds.js');
  const compareOutput = await cleanlyStopped((signal) =>
    options.compilers
      ? compileTwice(old!, now!, { ...options, paths: sources, signal })
      : compileGit({ ...options, range: options.git, paths, signal }),
  );
  return compareOutput();
}

/** Each kind of comparison loads its own code. */
export async function compare(paths: string[], request: Request): Promise<ShardResult> {
  if (request.merge) return (await import('@asmgold/host/merge')).mergeShardFiles(paths, request);
  const options = await withLaunches(request);
  const result = await compareSides(paths, options);
  const names = new Set(
    result.files.flatMap(({ functions }) => functions.flatMap(({ name, oldName }) => [name, oldName])),
  );
  const hasLoneKernel = result.files.some(
    ({ functions }) => functions.filter(({ kind, verdict }) => kind === 'kernel' && verdict !== 'removed').length === 1,
  );
  for (const [index, { kernel }] of (options.launches ?? []).entries()) {
    if (options.shard || (kernel === undefined ? hasLoneKernel : names.has(kernel))) continue;
    const why =
      kernel === undefined
        ? 'it names no kernel, and no file that was compared has just one'
        : `no file that was compared has a kernel named ${kernel}`;
    options.onWarning?.(`${options.launch![index]}: ${why}`);
  }
  return result;
}

async function compareSides(paths: string[], options: Request): Promise<ShardResult> {
  if (options.build || options.compilers) return compareBuilt(paths, options);
  if (options.git !== undefined || options.staged) {
    return (await import('@asmgold/host/revisions')).diffGit({ ...options, range: options.git, paths });
  }
  if (options.patch !== undefined) {
    if (paths.length > 0) throw new InputError('--patch takes no other file');
    const { file, text } = await readInput(options.patch, options);
    return (await import('@asmgold/host/patch')).diffPatch(text, { ...options, file });
  }
  if (paths.length !== 2) throw new InputError('diff needs OLD and NEW, or one of --git, --staged and --patch');
  return (await import('@asmgold/host/paths')).diffPaths(paths[0]!, paths[1]!, options);
}
