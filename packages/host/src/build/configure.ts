// Gives each revision the compile_commands.json that it would have had. CMake is run on it, with what the user chose for
// their own build folder. That folder's cache does not tell a choice from a default, and a default that a revision
// changes must count, so a choice is a value that neither revision comes to by itself:
//
//   option       the user's   old default   new default
//   FAST_MATH    OFF          OFF           ON             not passed on: the change shows
//   WITH_TESTS   OFF          ON            ON             passed on to both
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { type Both, InputError, SIDES, type Side } from '@asmgold/base';
import { CommandError, runCommand } from '../command.js';
import { foldersAbove, readText } from '../files.js';
import type { BuildOptions } from './compile.js';
import { COMPILE_COMMANDS, type CompileCommand, readCompileCommands } from './compile-commands.js';
import type { Stage } from './stage.js';

/** It may fetch dependencies. */
const TIMEOUT_SECONDS = 3600;
const CMAKE_CACHE = 'CMakeCache.txt';
const CACHE_ENTRY = /^([^#/\s:][^:\n]*):(\w+)=(.*?)\r?$/gm;
/** What describes the machine, without which a project may not configure at all. */
const TOOLING = /^CMAKE_(?:TOOLCHAIN_FILE|PREFIX_PATH|\w+_COMPILER)$/;

type Settings = Map<string, { type: string; value: string }>;

export interface Database {
  /** The working tree. */
  root: string;
  /** Where a config looks for it, and the config's folder, both from the root. */
  path: string;
  project: string;
}

function settingsIn(folder: string): Settings {
  const file = join(folder, CMAKE_CACHE);
  const entries = existsSync(file) ? readText(file).matchAll(CACHE_ENTRY) : [];
  return new Map(Array.from(entries, ([, name, type, value]) => [name!, { type: type!, value: value! }]));
}

/** Flags that only the working tree knows, from Bear or Meson, must serve for both sides. */
function borrowed(commands: CompileCommand[], moved: (text: string) => string): string {
  const entries = commands.map(({ source, directory, words }) => ({
    file: moved(source),
    directory: moved(directory),
    arguments: words.map(moved),
  }));
  for (const { directory } of entries) mkdirSync(directory, { recursive: true });
  return JSON.stringify(entries);
}

/** Writes a database for each side in `sides`. Says whether its flags are the revision's own. */
export async function configure(
  { root, path, project }: Database,
  stage: Stage,
  { sides, labels }: { sides: Side[]; labels: Both<string> },
  { signal, onStatus }: BuildOptions,
): Promise<boolean> {
  const [original, copy] = [join(root, path), join(stage.sources, path)];
  const commands = existsSync(original) ? readCompileCommands(original) : [];
  const moved = stage.mover(
    root,
    commands.map(({ source }) => source),
  );
  // Editors want the database at the root, so it is often a copy of the build folder's.
  const theirFolder =
    [dirname(original), ...foldersAbove(commands[0]?.directory ?? root)].find((each) =>
      existsSync(join(each, CMAKE_CACHE)),
    ) ?? dirname(original);
  const theirs = settingsIn(theirFolder);
  if (theirs.size === 0 && existsSync(original)) {
    for (const side of sides) {
      stage.show(side);
      const own = existsSync(copy) ? readCompileCommands(copy) : commands;
      stage.write(path, borrowed(own, moved));
    }
    return false;
  }

  const sources = moved(theirs.get('CMAKE_HOME_DIRECTORY')?.value ?? join(root, project));
  const folder = join(stage.scratch, path.replace(/\W/g, '_'));
  // What git ignores is not on the stage: a package manager's toolchain file, say.
  const onStage = (value: string) => (existsSync(value) && !existsSync(moved(value)) ? value : moved(value));
  async function cmake(side: Side, settings: Settings): Promise<Settings> {
    stage.show(side);
    onStatus?.(`configuring ${labels[side]}`);
    if (!existsSync(join(sources, 'CMakeLists.txt'))) {
      throw new InputError(`does not exist, and there is no CMakeLists.txt ${labels[side]} to make it from`, {
        file: path,
      });
    }
    const defined = Array.from(settings, ([name, { value }]) => `-D${name}=${onStage(value)}`);
    const generator = theirs.get('CMAKE_GENERATOR')?.value;
    const words = ['cmake', '-S', sources, '-B', folder, ...(generator ? ['-G', generator] : []), ...defined];
    await runCommand([...words, '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON'], {
      cwd: sources,
      timeoutSeconds: TIMEOUT_SECONDS,
      signal,
    }).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      throw new CommandError(`cannot configure ${labels[side]}: ${error.message}`, (error as CommandError).log ?? '');
    });
    stage.write(path, readText(join(folder, COMPILE_COMMANDS)));
    return settingsIn(folder);
  }

  const isInBuild = (value: string) =>
    value.includes(theirFolder.replaceAll(sep, '/')) && relative(root, theirFolder) !== '';
  const settable = [...theirs].filter(([, { type }]) => type !== 'INTERNAL' && type !== 'STATIC');
  const certain = new Map(settable.filter(([name, { type }]) => type === 'UNINITIALIZED' || TOOLING.test(name)));
  const open = settable.filter(
    ([name, { value }]) => !certain.has(name) && !isInBuild(value) && !value.endsWith('NOTFOUND'),
  );
  const defaults: Settings[] = [];
  for (const side of SIDES.filter((each) => sides.includes(each))) {
    // A project that needs more of the user's choices to configure gets them below.
    defaults.push(
      await cmake(side, certain).catch((error) => {
        if (!(error instanceof CommandError) || open.length === 0) throw error;
        rmSync(folder, { recursive: true, force: true });
        return new Map();
      }),
    );
  }
  const hasFailed = defaults.some(({ size }) => size === 0);
  const chosen = open.filter(
    ([name, { value }]) =>
      name !== 'CMAKE_EXPORT_COMPILE_COMMANDS' &&
      defaults.every((settings) => [value, moved(value)].every((it) => it !== settings.get(name)?.value)),
  );
  if (chosen.length > 0 || hasFailed) for (const side of sides) await cmake(side, new Map([...certain, ...chosen]));
  return true;
}
