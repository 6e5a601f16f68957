// Runs builds. One by a known compiler is first preprocessed, which gives a key that covers every header, however it
// was found. A script may read anything, so it has no key and always runs.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { delimiter, join, parse, resolve } from 'node:path';
import { cached, InputError } from '@asmgold/base';
import { CommandError, runCommand } from '../command.js';
import { diskSource, follow } from '../compare/source.js';
import { type ReadOptions, readBytes } from '../files.js';
import { inScratchFolder } from '../scratch.js';
import { compilerKind } from './assembly-commands.js';
import { cacheFolder, OutputCache } from './cache.js';
import type { CompileCommand } from './compile-commands.js';

/** With no `{output}` among its words, it prints the assembly. */
export interface Build extends CompileCommand {
  name: string;
  timeoutSeconds: number;
}

export interface BuildOptions extends ReadOptions {
  /** Where compiled output is kept; by default `ASMGOLD_CACHE`, or `asmgold` in the user's cache folder. */
  cache?: string;
  /** Stops the compilers. */
  signal?: AbortSignal;
  jobs?: number;
  onStatus?: (status: string) => void;
}

export interface Inputs {
  /** Builds with one key give the same output. */
  key?: string;
  /** The files that it is known to read. */
  files: string[];
}

const OUTPUT = '{output}';
const PHASE = /^(?:-[cS]|--?(?:ptx|cubin|fatbin)|--compile)$/;
const LINE_MARKER = /^#(?:line)? \d+ "((?:[^"\\\n]|\\.)*)"/gm;
/** These add to a compiler's arguments, or choose its parts. */
const COMPILER_VARIABLE = /^(?:NVCC_|CCC_|HIP|GCC_EXEC_PREFIX$|COMPILER_PATH$|CLANG_|CUDA_(?:HOME|PATH)$|ROCM_PATH$)/;

function preprocessing(words: string[]): string[] {
  const isDropped = (word: string, at: number) =>
    word === '-o' ||
    words[at - 1] === '-o' ||
    word.includes(OUTPUT) ||
    (PHASE.test(word) && !words[at - 1]!.startsWith('-X'));
  return words.filter((word, at) => at === 0 || !isDropped(word, at)).concat('-E');
}

function digestOfFile(path: string): string | undefined {
  return follow(path)?.isFile() ? diskSource(path, {}).digest() : undefined;
}

export class Compiler {
  private readonly outputs: OutputCache;
  private readonly identities = new Map<string, Promise<string>>();

  constructor(private readonly options: BuildOptions) {
    this.outputs = new OutputCache(cacheFolder(options.cache));
  }

  inputsOf(builds: Build[], label: string): Promise<Inputs[]> {
    return this.inTurns(builds, `preprocessing ${label}`, async (build, signal) => {
      try {
        if (compilerKind(build.words[0]!)) return await this.preprocess(build, signal);
      } catch (error) {
        // The build itself will tell.
        if (!(error instanceof InputError)) throw error;
      }
      return { files: [build.source] };
    });
  }

  compile(builds: (Build & Inputs)[], label: string): Promise<Uint8Array[]> {
    return this.inTurns(builds, `compiling ${label}`, async (build, signal) => {
      const { key } = build;
      const known = key === undefined ? undefined : this.outputs.get(key);
      if (known) return known;
      const bytes = await this.output(build, signal).catch((error) => {
        if (!(error instanceof InputError)) throw error;
        throw new CommandError(
          `cannot build ${build.name} ${label}: ${error.message}`,
          (error as CommandError).log ?? '',
        );
      });
      if (key !== undefined) this.outputs.set(key, bytes);
      return bytes;
    });
  }

  /** The first failure stops the rest. */
  private async inTurns<B extends Build, T>(
    builds: B[],
    doing: string,
    work: (build: B, signal: AbortSignal) => Promise<T>,
  ) {
    const { jobs = availableParallelism(), onStatus, signal: given } = this.options;
    const failure = new AbortController();
    const signal = given ? AbortSignal.any([given, failure.signal]) : failure.signal;
    process.getBuiltinModule('events').setMaxListeners(0, signal);
    const [queue, results] = [builds.entries(), [] as T[]];
    const lane = async () => {
      for (const [index, build] of queue) {
        signal.throwIfAborted();
        onStatus?.(`[${index + 1}/${builds.length}] ${doing}: ${build.name}`);
        results[index] = await work(build, signal);
      }
    };
    await Promise.all(
      Array.from({ length: Math.min(jobs, builds.length) }, () => lane().catch((error) => failure.abort(error))),
    );
    signal.throwIfAborted();
    return results;
  }

  private run({ directory, timeoutSeconds }: Build, words: string[], signal: AbortSignal): Promise<Buffer> {
    return runCommand(words, { cwd: directory, timeoutSeconds, signal, maxFileMb: this.options.maxFileMb });
  }

  private output(build: Build, signal: AbortSignal): Promise<Uint8Array> {
    return inScratchFolder(async (folder) => {
      const output = join(folder, `${parse(build.source).name}.out`);
      const words = build.words.map((word) => word.replaceAll(OUTPUT, () => output));
      const printed = await this.run(build, words, signal);
      const writes = build.words.some((word) => word.includes(OUTPUT));
      const bytes = !writes ? printed : existsSync(output) ? readBytes(output, this.options) : new Uint8Array();
      if (bytes.length === 0) throw new CommandError(`${words[0]} gave no assembly`, printed.toString());
      return bytes;
    });
  }

  /** Its version alone would miss a compiler that is being worked on, and its file a wrapper's. */
  private identityOf(build: Build, signal: AbortSignal): Promise<string> {
    const program = build.words[0]!;
    const folders = /[/\\]/.test(program) ? [build.directory] : (process.env.PATH ?? '').split(delimiter);
    const path = folders.map((folder) => resolve(folder, program)).find(existsSync) ?? program;
    return cached(
      this.identities,
      path,
      async () => `${await this.run(build, [program, '--version'], signal)}${digestOfFile(path)}`,
    );
  }

  private async preprocess(build: Build, signal: AbortSignal): Promise<Inputs> {
    const { words, directory, source } = build;
    const text = await this.run(build, preprocessing(words), signal);
    const marked = new Set(
      Array.from(text.toString().matchAll(LINE_MARKER), ([, path]) => path!.replace(/\\(.)/g, '$1')),
    );
    // With no line markers, what came out is not this source.
    if (marked.size === 0) return { files: [source] };
    // An option may name a file that the preprocessor does not read: a profile, a plugin, a file of more options.
    const named = words.slice(1).map((word) => resolve(directory, word.replace(/^@|^-[^=]*=/, '')));
    const circumstances = [
      await this.identityOf(build, signal),
      [directory, words, named.map((path) => path !== source && digestOfFile(path))],
      Object.entries(process.env)
        .filter(([name]) => COMPILER_VARIABLE.test(name))
        .sort(),
      words.some((word) => word.endsWith('native')) && cpus()[0]?.model,
    ];
    const key = createHash('sha256').update(JSON.stringify(circumstances)).update(text).digest('hex');
    return { key, files: Array.from(marked, (path) => resolve(directory, path)) };
  }
}
