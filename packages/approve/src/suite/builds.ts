// How each fixture of a suite becomes assembly: as it is, by the suite's `build`, or by the project's own commands.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { groupBy, InputError } from '@asmgold/base';
import {
  type AssemblyCommand,
  assemblyCommands,
  type CompileCommand,
  isNvcc,
  readCompileCommands,
} from '@asmgold/host/compile-commands';
import type { Suite } from '../config/schema.js';
import { fill } from './layout.js';

/** No argument can hold this, while a fixture's name may hold `{output}`. */
const OUTPUT = '\0';

export interface Build {
  /** The program and its arguments, with `OUTPUT` where it takes the file to write. */
  words: string[];
  directory: string;
}

/** One way to compile a fixture. Each is a case. */
export interface Variant {
  /** What follows the fixture's name in those of the case and its goldens: `.sm_80`. */
  suffix: string;
  build?: Build;
  /** Why it cannot be built. */
  fault?: string;
}

export const withOutput = ({ words }: Build, output: string) =>
  words.map((word) => word.replaceAll(OUTPUT, () => output));
export const writesOutput = ({ words }: Build) => words.some((word) => word.includes(OUTPUT));

/** A name that starts with a dash would be taken for an option. */
export const asArgument = (fixture: string) => fixture.replace(/^-/, './-');

export const realPath = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);

/** A build system gives absolute paths, which `__FILE__`, and so each `assert`, would put into the code. */
function withRelativeFileNames([program = '', ...args]: string[], root: string): string[] {
  const flag = `-ffile-prefix-map=${root}=.`;
  if (!isNvcc(program)) return [program, flag, ...args];
  // nvcc hands it to its host compiler through a shell, and on Windows that compiler has no such option.
  const canPass = process.platform !== 'win32' && !/["$`\\,]/.test(root);
  return canPass ? [program, '-Xcompiler', `"${flag}"`, ...args] : [program, ...args];
}

/** The parts of the object files' paths that tell several targets apart: `fast` for `CMakeFiles/fast.dir/k.cu.o`. */
function targetNames(entries: CompileCommand[]): string[] {
  const paths = entries.map(({ words, directory }) =>
    resolve(directory, words[words.indexOf('-o') + 1]!).split(/[/\\]/),
  );
  const isCommon = (part: string) => paths.every((parts) => parts.includes(part));
  const names = paths.map((parts) =>
    parts.flatMap((part) => (isCommon(part) ? [] : part.replace(/\.(?:dir|p|o|obj)$/, ''))).join('.'),
  );
  const areUsable = !names.includes('') && new Set(names).size === names.length;
  return areUsable ? names : names.map((_, index) => String(index + 1));
}

function variantsOf(entries: CompileCommand[], root: string): Variant[] {
  const commands = entries.flatMap((entry) => assemblyCommands(entry).map((command) => ({ entry, command })));
  const alike = groupBy(commands, ({ command }) => JSON.stringify([command.directory, command.words]));
  const distinct = Array.from(alike.values(), ([first]) => first!);
  const variant = ({ architecture, words, directory }: AssemblyCommand, target: string | undefined): Variant => ({
    suffix: [target, architecture].map((part) => (part ? `.${part.replace(/[^\w.+-]/g, '_')}` : '')).join(''),
    build: {
      words: withRelativeFileNames(words, root).map((word) => (word === '{output}' ? OUTPUT : word)),
      directory,
    },
  });
  return [...groupBy(distinct, ({ command }) => command.architecture ?? '').values()].flatMap((rivals) => {
    const targets = rivals.length > 1 ? targetNames(rivals.map(({ entry }) => entry)) : [];
    return rivals.map(({ command }, index) => variant(command, targets[index]));
  });
}

function fromDatabase(root: string, database: string): (fixture: string) => Variant[] {
  const file = resolve(root, database);
  if (!existsSync(file)) {
    const remedy = 'configure the project first; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON';
    throw new InputError(`does not exist: ${remedy}`, { file: database });
  }
  const bySource = groupBy(readCompileCommands(file), ({ source }) => realPath(source));
  return (fixture) => {
    const variants = variantsOf(bySource.get(realPath(resolve(root, fixture))) ?? [], root);
    const fault = `${database} has no command that can make its assembly; configure again, or exclude it with "!"`;
    return variants.length > 0 ? variants : [{ suffix: '', fault }];
  };
}

export function variantFinder(root: string, { build, compileCommands }: Suite): (fixture: string) => Variant[] {
  if (compileCommands !== undefined) return fromDatabase(root, compileCommands);
  return (fixture) => {
    const words = build?.map((word) => fill(word, { fixture: asArgument(fixture), output: OUTPUT }));
    return [{ suffix: '', build: words && { words, directory: root } }];
  };
}
