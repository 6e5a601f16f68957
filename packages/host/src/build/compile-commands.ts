// Reads the JSON compilation database that CMake, Meson, Bear and others write.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { parseJson } from '@asmgold/base/schema';
import { split } from 'shlex';
import { readText } from '../files.js';

export const COMPILE_COMMANDS = 'compile_commands.json';

/** How one source is compiled. Both paths are absolute. */
export interface CompileCommand {
  source: string;
  /** Where it runs; paths in `words` start here. */
  directory: string;
  /** The program and its arguments, with response files read in. */
  words: string[];
}

const MAX_RESPONSE_FILES = 64;
const NVCC_RESPONSE_FILES = /^(?:--options-file|-optf)(?:=(.*))?$/;

/** On Windows a backslash is part of a path unless a quote follows it. */
export const wordsOf = (line: string) => split(process.platform === 'win32' ? line.replace(/\\(?!")/g, '\\\\') : line);

function withResponseFiles(words: string[], directory: string): string[] {
  const [pending, expanded] = [words.toReversed(), [] as string[]];
  let opened = 0;
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    const option = NVCC_RESPONSE_FILES.exec(word);
    const files = option ? (option[1] ?? pending.pop() ?? '').split(',') : word.startsWith('@') ? [word.slice(1)] : [];
    const paths = files.map((file) => resolve(directory, file));
    // A file that the build has yet to write, such as CMake's map of C++ modules, is left for the compiler to miss.
    if (paths.length === 0 || (!option && !existsSync(paths[0]!))) expanded.push(word);
    else if (++opened > MAX_RESPONSE_FILES) throw new InputError('its response files include each other');
    else for (const each of paths.flatMap((path) => wordsOf(readText(path))).reverse()) pending.push(each);
  }
  return expanded;
}

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((word) => typeof word === 'string');

function commandOf(entry: Record<string, unknown> | null, folder: string): CompileCommand {
  const { directory, file, command, arguments: given } = entry ?? {};
  const words = isWords(given) ? given : typeof command === 'string' ? wordsOf(command) : [];
  if (typeof directory !== 'string' || typeof file !== 'string' || words.length === 0) {
    throw new InputError('needs "directory", "file", and "command" or "arguments"');
  }
  const cwd = resolve(folder, directory);
  return { source: resolve(cwd, file), directory: cwd, words: withResponseFiles(words, cwd) };
}

export function readCompileCommands(file: string): CompileCommand[] {
  const entries = parseJson(readText(file), file);
  if (!Array.isArray(entries)) throw new InputError('is not a list of compile commands', { file });
  return entries.map((entry, index) => {
    try {
      return commandOf(entry, dirname(file));
    } catch (error) {
      throw new InputError(`entry ${index + 1}: ${(error as Error).message}`, { file });
    }
  });
}

const BUILD_FOLDER = /^(?:_?build|out$|cmake-build)/;

/** The database of the project in `root`: there, in a build folder, or in one of that folder's presets. */
export function findCompileCommands(root: string): string | undefined {
  const below = (folder: string) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => name)
      .sort();
  const find = (folders: string[]) => folders.map((folder) => join(folder, COMPILE_COMMANDS)).find(existsSync);
  const deeper = (folders: string[]) => folders.flatMap((folder) => below(folder).map((name) => join(folder, name)));
  const builds = below(root)
    .filter((name) => BUILD_FOLDER.test(name))
    .map((name) => join(root, name));
  return find([root, ...builds]) ?? find(deeper(builds)) ?? find(deeper(deeper(builds)));
}
