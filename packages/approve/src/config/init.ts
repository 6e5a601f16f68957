import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy, InputError } from '@asmgold/base';
import { writeAtomically } from '@asmgold/host';
import { addMissingLines } from '@asmgold/host/files';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { NOT_FIXTURES } from '../suite/fixtures.js';
import { inPlaceSuites } from './in-place.js';
import { ASSEMBLY_EXTENSIONS, CONFIG_NAME, DEFAULT_CONFIG } from './load.js';
import { extensionOf, patternFor } from './patterns.js';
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

export interface InitResult {
  file: string;
  config: Config;
  /** How many fixtures the suites match. */
  fixtures: number;
  /** Whether `.gitignore` gained the rule for received files. */
  ignoredReceived: boolean;
}

/** One pattern for each top-level folder. */
function patternsFor(files: string[]): string[] {
  const byFolder = groupBy(files, (file) => (file.includes('/') ? file.split('/')[0]! : ''));
  return [...byFolder].map(([folder, members]) => patternFor(folder, members, folder === '' ? '*' : '**/*'));
}

function findSuites(root: string): { suites: SuiteConfig[]; fixtures: number } {
  const everything = globSync('**', { cwd: root, ignore: NOT_FIXTURES, followSymbolicLinks: false }).sort();
  const { suites, inputs } = inPlaceSuites(root, everything);
  const inPlaceFolders = new Set([...inputs].map((input) => input.split('/')[0]));
  const inFixtures = everything.filter((file) => file.startsWith('fixtures/'));
  const isBuilt = picomatch(BUILD_FOLDERS);
  const isAssembly = (file: string) => ASSEMBLY_EXTENSIONS.includes(extensionOf(file));
  const candidates = inFixtures.some((file) => isAssembly(file) || Object.hasOwn(BUILDS, extensionOf(file)))
    ? inFixtures
    : everything.filter((file) => !isBuilt(file) && (isAssembly(file) || extensionOf(file) === 'cu'));
  const files = candidates.filter((file) => !inPlaceFolders.has(file.split('/')[0]));

  const assembly = files.filter(isAssembly);
  // With no name, the goldens stay where a run without a config keeps them.
  if (assembly.length > 0)
    return { suites: [...suites, { fixtures: patternsFor(assembly) }], fixtures: inputs.size + assembly.length };
  let fixtures = inputs.size;
  for (const [name, build] of Object.entries(BUILDS)) {
    const sources = files.filter((file) => extensionOf(file) === name);
    if (sources.length > 0) suites.push({ name, fixtures: patternsFor(sources), build });
    fixtures += sources.length;
  }
  return { suites, fixtures };
}

/** Writes `asmgold.config.json` for the files that it finds. It never replaces one. */
export function init({ cwd = '.' }: { cwd?: string } = {}): InitResult {
  const root = resolve(cwd);
  const file = join(root, CONFIG_NAME);
  if (existsSync(file)) throw new InputError('already exists', { file: CONFIG_NAME });
  const { suites, fixtures } = findSuites(root);
  const config = { $schema: SCHEMA, suites: fixtures > 0 ? suites : DEFAULT_CONFIG.suites };
  writeAtomically(file, `${JSON.stringify(config, null, 2)}\n`);
  return { file, config, fixtures, ignoredReceived: addMissingLines(join(root, '.gitignore'), [IGNORE_RULE]) };
}
