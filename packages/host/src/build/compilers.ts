// Builds the same sources with two compilers.
import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { type Both, both, InputError } from '@asmgold/base';
import { filesUnder } from '../compare/folders.js';
import type { CompareOptions } from '../compare/pair.js';
import type { ShardResult } from '../compare/shards.js';
import { follow } from '../compare/source.js';
import { assemblyCommands, compilerKind, programName } from './assembly-commands.js';
import { compileSides, type ScrubbedBuild } from './compare-builds.js';
import type { BuildOptions } from './compile.js';
import { findCompileCommands, wordsOf } from './compile-commands.js';
import type { Planner } from './revisions.js';

export interface CompilerOptions extends CompareOptions, Omit<BuildOptions, 'onStatus'> {
  /** Sources, or folders of them. By default all that the project builds. */
  paths?: string[];
  /** The folder of the project, or one below it. */
  cwd?: string;
}

const TIMEOUT_SECONDS = 3600;
/** The default target moves between releases, and a new target is a change in every file. */
const DEFAULT_ARCHITECTURE = 'sm_80';
const GPU_SOURCE = /\.(?:cu|hip)$/;

/** A path is from `cwd`, though builds run elsewhere. */
function commandOf(given: string | string[], cwd: string): string[] {
  const [program, ...flags] =
    typeof given !== 'string' ? given : existsSync(resolve(cwd, given)) ? [given] : wordsOf(given);
  if (!program) throw new InputError('a compiler is empty');
  return [/[/\\]/.test(program) ? resolve(cwd, program) : program, ...flags];
}

/** Whether it takes the options of a build's own program. Python's builds are Triton's. */
function canReplace([compiler]: string[], { words: [program], source }: ScrubbedBuild): boolean {
  const [kind, own] = [compilerKind(compiler!), compilerKind(program!)];
  const family = (word: string) => programName(word).replace(/[-.\d]+$/, '');
  if (!kind || !own) return family(compiler!) === family(program!);
  return kind === own || (kind !== 'nvcc' && own !== 'nvcc' && !GPU_SOURCE.test(source));
}

/** Its flags come last, so that they overrule the project's. */
function rebuilt(build: ScrubbedBuild, [program, ...flags]: string[]): ScrubbedBuild {
  const args = build.words.slice(1);
  return { ...build, words: compilerKind(program!) ? [program!, ...args, ...flags] : [program!, ...flags, ...args] };
}

/** For a source that no project says how to build. */
function directBuilds(source: string, words: string[], cwd: string): ScrubbedBuild[] {
  const name = relative(cwd, source).replaceAll(sep, '/');
  const isNvcc = compilerKind(words[0]!) === 'nvcc';
  const withFlags = (flags: string[]) =>
    assemblyCommands({ source, directory: cwd, words: [words[0]!, ...flags, ...words.slice(1)] });
  const [first] = withFlags([]);
  const lacksTarget = first?.language === 'cuda' && first.architecture === undefined;
  const target = lacksTarget ? [`${isNvcc ? '-arch' : '--offload-arch'}=${DEFAULT_ARCHITECTURE}`] : [];
  const commands = withFlags([...(isNvcc ? [] : ['-O2']), ...target]);
  return commands.map((command) => ({
    ...command,
    name: commands.length > 1 ? `${name}.${command.architecture}` : name,
    timeoutSeconds: TIMEOUT_SECONDS,
  }));
}

/** Compiles, and gives a function that compares. A compiler is a program, with any flags to add. */
export async function compileWithBoth(
  given: Both<string | string[]>,
  options: CompilerOptions,
  planner: Planner,
): Promise<() => ShardResult> {
  const cwd = resolve(options.cwd ?? '.');
  const compilers = both((side) => commandOf(given[side], cwd));
  const config = planner.nearestConfig(cwd);
  const database = config ? undefined : findCompileCommands(cwd);
  const project =
    config || database ? planner.builds({ folder: config ? resolve(config, '..') : cwd, config, database }) : [];
  const usable = project.filter((build) => canReplace(compilers.old, build) && canReplace(compilers.new, build));

  const paths = (options.paths ?? []).map((path) => resolve(cwd, path));
  const isUnder = (path: string) => (build: ScrubbedBuild) => `${build.source}${sep}`.startsWith(`${path}${sep}`);
  const chosen = paths.length > 0 ? usable.filter((build) => paths.some((path) => isUnder(path)(build))) : usable;
  const unplanned = (paths.length > 0 ? paths : [cwd]).filter(
    (path) => !(paths.length > 0 ? usable.some(isUnder(path)) : usable.length > 0),
  );
  const wantsGpu = (file: string) => compilerKind(compilers.new[0]!) !== 'nvcc' || file.endsWith('.cu');
  const sources = unplanned.flatMap((path) => {
    if (!follow(path)) throw new InputError('no such file or directory', { file: relative(cwd, path) });
    if (follow(path)!.isFile()) return path;
    const files = [...filesUnder(path, options).values()].map(({ file }) => file);
    return files.filter(
      (file) => wantsGpu(file) && !/[/\\](?:node_modules|CMakeFiles)[/\\]/.test(file.slice(path.length)),
    );
  });
  const builds = both((side) => [
    ...chosen.map((build) => rebuilt(build, compilers[side])),
    ...sources.flatMap((source) => directBuilds(source, compilers[side], cwd)),
  ]);
  const barren = unplanned.find((path) => !builds.new.some(isUnder(path)));
  if (barren)
    throw new InputError(`found no source that ${programName(compilers.new[0]!)} can compile`, {
      file: relative(cwd, barren) || '.',
    });
  return compileSides({ builds, labels: both((side) => `with ${[given[side]].flat().join(' ')}`) }, options);
}
