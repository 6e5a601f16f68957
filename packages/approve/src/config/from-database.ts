// Suites that take their flags from a project's compile_commands.json.
import { dirname } from 'node:path';
import { groupBy } from '@asmgold/base';
import { assemblyCommands, readCompileCommands, type SourceLanguage } from '@asmgold/host/compile-commands';
import { realPath } from '../suite/builds.js';
import { pathFrom } from '../suite/layout.js';
import { patternsForExactly } from './patterns.js';
import type { SuiteConfig } from './schema.js';

const SUITE_NAMES: Record<SourceLanguage, string> = { cuda: 'cuda', hip: 'hip', c: 'c', 'c++': 'cpp' };

export interface DatabaseSuites {
  suites: SuiteConfig[];
  /** How many sources the suites take. */
  fixtures: number;
  /** Whether a file is one that the project compiles or generates. */
  owns(file: string): boolean;
}

/** One suite for each language, of the sources among `files` that are not generated or fetched. */
export function databaseSuites(root: string, database: string, files: string[]): DatabaseSuites {
  const fromRoot = (path: string) => pathFrom(realPath(root), realPath(path));
  const entries = readCompileCommands(database);
  // A build within the sources has no folder of its own.
  const buildFolder = fromRoot(dirname(realPath(database)));
  const isGenerated = (file: string) => buildFolder !== '' && file.startsWith(`${buildFolder}/`);
  const present = new Set(files);
  const languages = new Map(
    entries.flatMap(assemblyCommands).map(({ source, language }) => [fromRoot(source), language] as const),
  );
  const sources = [...languages.keys()].filter((file) => present.has(file) && !isGenerated(file)).sort();
  const byLanguage = groupBy(sources, (file) => languages.get(file));
  const suites = Object.entries(SUITE_NAMES).flatMap(([language, name]): SuiteConfig[] => {
    const members = byLanguage.get(language as SourceLanguage);
    if (!members) return [];
    // A filtered golden must match exactly, and compilers make up names from the path of the checkout.
    return [
      {
        name,
        fixtures: patternsForExactly(members, files),
        compileCommands: pathFrom(root, database),
        goldens: ['normalized'],
      },
    ];
  });
  const compiled = new Set(entries.map(({ source }) => fromRoot(source)));
  return { suites, fixtures: sources.length, owns: (file) => compiled.has(file) || isGenerated(file) };
}
