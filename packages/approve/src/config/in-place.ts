import { join, posix } from 'node:path';
import { groupBy } from '@asmgold/base';
import {
  DIALECT_NAMES,
  type DialectName,
  type FilterOptions,
  filterAssembly,
  goldenJson,
  parseFilters,
} from '@asmgold/filters';
import { readText } from '@asmgold/host/files';
import { escapePath } from 'tinyglobby';
import { readGolden } from '../store/golden-file.js';
import { FILTER_SET } from '../suite/layout.js';
import { exactly, patternFor } from './patterns.js';
import type { SuiteConfig } from './schema.js';

const GOLDEN_BESIDE = new RegExp(`^(.+?)\\.(${FILTER_SET})\\.json$`);

/** The C runtime's functions, which Compiler Explorer hides in a disassembly. */
const RUNTIME_FUNCTIONS =
  '^(?:__|\\.plt|(?:_init|_start|_fini|(?:de)?register_tm_clones|call_gmon_start|frame_dummy|_dl_relocate_static_pie)$)';

/** The settings that the goldens were made with, as far as trying each one shows. */
function settingsOf(root: string, inputs: string[], filterSets: string[]): Partial<SuiteConfig> {
  function reproduces(input: string, options: FilterOptions): boolean {
    const text = readText(join(root, input));
    return filterSets.every((set) => {
      const golden = readGolden(join(root, `${input}.${set.replaceAll(',', '.')}.json`));
      return golden === goldenJson(filterAssembly(text, { ...options, filters: parseFilters(set) }));
    });
  }

  const failing = inputs.filter((input) => !reproduces(input, {}));
  const hides = failing.some((input) => reproduces(input, { hideFunctions: RUNTIME_FUNCTIONS }));
  const hideFunctions = hides ? RUNTIME_FUNCTIONS : undefined;
  const dialects = failing.flatMap((input): [string, DialectName][] => {
    const dialect = [undefined, ...DIALECT_NAMES].find((each) => reproduces(input, { hideFunctions, dialect: each }));
    return dialect ? [[escapePath(input), dialect]] : [];
  });
  return { hideFunctions, dialects: dialects.length > 0 ? Object.fromEntries(dialects) : undefined };
}

/** Compiler Explorer's layout: `NAME.FILTERS.json` beside `NAME`. Inputs that have the same filter sets share a suite. */
export function inPlaceSuites(root: string, files: string[]): { suites: SuiteConfig[]; inputs: Set<string> } {
  const present = new Set(files);
  const goldens = files.flatMap((file) => {
    const [, input = '', filters = ''] = GOLDEN_BESIDE.exec(file) ?? [];
    return present.has(input) ? [{ input, filters: filters.replaceAll('.', ',') }] : [];
  });
  const inputs = [...groupBy(goldens, ({ input }) => input)].map(([input, found]) => ({
    input,
    folder: posix.dirname(input),
    filters: found.map(({ filters }) => filters).sort(),
  }));
  const groups = [...groupBy(inputs, ({ folder, filters }) => `${folder} ${filters.join(' ')}`).values()];
  const suites = groups.map((group): SuiteConfig => {
    const { folder, filters } = group[0]!;
    const members = group.map(({ input }) => input);
    const fixtures = exactly(members, patternFor(folder, members, '*'), files);
    const suite = { fixtures, filters, goldenPath: '{fixture}.{filters}.json' };
    return { ...suite, goldens: ['filtered'], ...settingsOf(root, members, filters) };
  });
  return { suites, inputs: new Set(inputs.map(({ input }) => input)) };
}
