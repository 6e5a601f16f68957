import { join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { DEFAULT_FILTERS, type DialectName } from '@asmgold/filters';
import picomatch from 'picomatch';
import type { Project } from '../config/load.js';
import type { Suite } from '../config/schema.js';
import type { Place } from '../store/golden-file.js';
import { type Variant, variantFinder } from './builds.js';
import { findFixtures, suiteLabel, type Unreadable } from './fixtures.js';
import { loadLaunches, type SuiteLaunch } from './launches.js';
import * as layout from './layout.js';

export interface FilteredGolden extends Place {
  filters: string;
}

/** One fixture of one suite, built in one way. Plain data, so that it can go to a worker. */
export interface Case extends Variant {
  name: string;
  root: string;
  suite: Suite;
  /** From the root, with forward slashes. */
  fixture: string;
  dialect: DialectName | undefined;
  filtered: FilteredGolden[];
  /** Those of the suite that apply to it. */
  expectations: Suite['expect'];
  launches: SuiteLaunch[];
  /** The start of the path of its normalized golden or baseline. */
  stem: string;
}

/** What messages call its assembly. */
export const outputName = ({ build, fixture, suffix }: Case) => (build ? `${fixture}${suffix} (built)` : fixture);

export const resultsFiles = ({ stem, launches }: Case) =>
  launches.flatMap(({ golden }) => (golden === undefined ? [] : layout.resultsFile(stem, golden)));

/** The folder that holds both the config and the fixture. */
export const checkoutOf = ({ root, fixture }: Case) => resolve(root, /^(?:\.\.\/)*/.exec(fixture)![0]);

/** Which of these a fixture gets depends on its assembly, which a build may have yet to make. */
const POSSIBLE_DEFAULTS = [DEFAULT_FILTERS.join(','), ['binary', ...DEFAULT_FILTERS].join(',')];

type Source = Pick<Case, 'fixture' | 'suffix'>;

/** A pattern with no slash looks at the file's name alone. It may end in a variant's suffix: `*.sm_90`. */
function fixtureMatcher(pattern: string): (source: Source) => boolean {
  const matches = picomatch(pattern, { nocase: true, basename: !pattern.includes('/') });
  return ({ fixture, suffix }) =>
    [fixture, fixture + suffix].some((path) => matches(path) || matches(layout.shortName(path)));
}

/** Gives those of `entries` that apply to a source. One that applied to none would guard nothing, and nobody would know. */
function scoped<Entry extends { fixtures?: string }>(key: string, entries: Entry[], suite: Suite, sources: Source[]) {
  const tests = entries.map(({ fixtures }, index) => {
    const applies = fixtures === undefined ? () => true : fixtureMatcher(fixtures);
    if (!sources.some(applies))
      throw new InputError(`${suiteLabel(suite)}${key}[${index}]: no fixture matches ${fixtures}`);
    return applies;
  });
  return (source: Source) => entries.filter((_, index) => tests[index]!(source));
}

function suiteCases(root: string, suite: Suite, unreadable: Unreadable): Case[] {
  const variantsOf = variantFinder(root, suite);
  const sources = [...findFixtures(root, suite, unreadable)].flatMap(([fixture, folder]) =>
    variantsOf(fixture).map((variant) => ({ fixture, folder, ...variant })),
  );
  const needsInput = suite.expect.findIndex(({ sameAs }) => sameAs === 'input');
  if (needsInput !== -1 && !suite.build)
    throw new InputError(`${suiteLabel(suite)}expect[${needsInput}]: "sameAs": "input" needs a "build"`);
  const expectationsOf = scoped('expect', suite.expect, suite, sources);
  const launchesOf = scoped('launches', loadLaunches(root, suite), suite, sources);
  const dialects = Object.entries(suite.dialects).map(([pattern, dialect]) => ({
    dialect,
    matches: fixtureMatcher(pattern),
  }));
  const filterSets = suite.goldens?.includes('filtered') === false ? [] : (suite.filters ?? POSSIBLE_DEFAULTS);
  return sources.map(({ folder, ...source }) => {
    const path = source.fixture + source.suffix;
    const short = layout.shortName(path);
    return {
      ...source,
      name: suite.name === undefined ? short : `${suite.name}/${short}`,
      root,
      suite,
      dialect: dialects.find(({ matches }) => matches(source))?.dialect,
      expectations: expectationsOf(source),
      launches: launchesOf(source),
      filtered: filterSets.map((filters) => ({
        filters,
        file: layout.filteredFile(root, suite, path, filters),
        base: layout.isInPlace(suite) ? folder : root,
      })),
      stem: join(layout.suiteFolder(root, suite), short),
    };
  });
}

export function findCases({ root, suites }: Project): { cases: Case[]; unreadable: Unreadable } {
  const unreadable: Unreadable = new Map();
  return { cases: suites.flatMap((suite) => suiteCases(root, suite, unreadable)), unreadable };
}
