import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { writeAtomically } from '@asmgold/host';
import { findCompileCommands } from '@asmgold/host/compile-commands';
import { addMissingLines } from '@asmgold/host/files';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { NOT_FIXTURES } from '../suite/fixtures.js';
import { databaseSuites } from './from-database.js';
import { inPlaceSuites } from './in-place.js';
import { ASSEMBLY_EXTENSIONS, CONFIG_NAME, DEFAULT_CONFIG } from './load.js';
import { extensionOf, patternsFor, patternsForExactly } from './patterns.js';
import type { Config, SuiteConfig } from './schema.js';

const SCHEMA = './node_modules/asmgold/dist/asmgold.schema.json';
const IGNORE_RULE = '*.received.*';
const BUILD_FOLDERS = '**/{build,dist,out,target}/**';

/** Sources are built only where no assembly is kept. Paths are relative, so the output does not name this machine. */
const BUILDS: Record<string, string[]> = {
  // The default target moves between releases, and a new target is a change in every file.
  cu: ['nvcc', '-ptx', '-arch=sm_80', '-o', '{output}', '{fixture}'],
  c: ['cc', '-O2', '-S', '-o', '{output}', '{fixture}'],
  cpp: ['c++', '-O2', '-S', '-o', '{output}', '{fixture}'],
};

export interface InitOptions {
  cwd?: string;
  /** The path of a `compile_commands.json`. By default, one in `cwd` or in a build folder there. */
  compileCommands?: string;
}

export interface InitResult {
  file: string;
  config: Config;
  /** How many fixtures the suites match. */
  fixtures: number;
  /** Whether `.gitignore` gained the rule for received files. */
  ignoredReceived: boolean;
}

export function findSuites(root: string, database: string | undefined): { suites: SuiteConfig[]; fixtures: number } {
  const everything = globSync('**', { cwd: root, ignore: NOT_FIXTURES, followSymbolicLinks: false }).sort();
  const { suites, inputs } = inPlaceSuites(root, everything);
  const compiled = database === undefined ? undefined : databaseSuites(root, database, everything);
  suites.push(...(compiled?.suites ?? []));
  let fixtures = inputs.size + (compiled?.fixtures ?? 0);
  const inPlaceFolders = new Set([...inputs].map((input) => input.split('/')[0]));
  const inFixtures = everything.filter((file) => file.startsWith('fixtures/'));
  const isBuilt = picomatch(BUILD_FOLDERS);
  const isAssembly = (file: string) => ASSEMBLY_EXTENSIONS.includes(extensionOf(file));
  const candidates = inFixtures.some((file) => isAssembly(file) || Object.hasOwn(BUILDS, extensionOf(file)))
    ? inFixtures
    : everything.filter((file) => !isBuilt(file) && (isAssembly(file) || extensionOf(file) === 'cu'));
  const files = candidates.filter((file) => !inPlaceFolders.has(file.split('/')[0]) && !compiled?.owns(file));

  const assembly = files.filter(isAssembly);
  // With no name, the goldens stay where a run without a config keeps them.
  if (assembly.length > 0) {
    const patterns = compiled ? patternsForExactly(assembly, everything) : patternsFor(assembly);
    return { suites: [...suites, { fixtures: patterns }], fixtures: fixtures + assembly.length };
  }
  if (compiled?.fixtures) return { suites, fixtures };
  for (const [name, build] of Object.entries(BUILDS)) {
    const sources = files.filter((file) => extensionOf(file) === name);
    if (sources.length > 0) suites.push({ name, fixtures: patternsFor(sources), build });
    fixtures += sources.length;
  }
  return { suites, fixtures };
}

/** Writes `asmgold.config.json` for the files that it finds. It never replaces one. */
export function init({ cwd = '.', compileCommands }: InitOptions = {}): InitResult {
  const root = resolve(cwd);
  const file = join(root, CONFIG_NAME);
  if (existsSync(file)) throw new InputError('already exists', { file: CONFIG_NAME });
  const { suites, fixtures } = findSuites(
    root,
    compileCommands === undefined ? findCompileCommands(root) : resolve(root, compileCommands),
  );
  const config = { $schema: SCHEMA, suites: fixtures > 0 ? suites : DEFAULT_CONFIG.suites };
  writeAtomically(file, `${JSON.stringify(config, null, 2)}\n`);
  return { file, config, fixtures, ignoredReceived: addMissingLines(join(root, '.gitignore'), [IGNORE_RULE]) };
}
