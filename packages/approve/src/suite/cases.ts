import { join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { DEFAULT_FILTERS, type DialectName } from '@asmgold/filters';
import picomatch from 'picomatch';
import type { Project } from '../config/load.js';
import type { Suite } from '../config/schema.js';
import type { Place } from '../store/golden-file.js';
import { findFixtures, suiteLabel, type Unreadable } from './fixtures.js';
import * as layout from './layout.js';

export interface FilteredGolden extends Place {
  filters: string;
}

/** One fixture of one suite. Plain data, so that it can go to a worker. */
export interface Case {
  name: string;
  root: string;
  suite: Suite;
  /** From the root, with forward slashes. */
  fixture: string;
  dialect: DialectName | undefined;
  filtered: FilteredGolden[];
  /** Those of the suite that apply to it. */
  expectations: Suite['expect'];
  /** The start of the path of its normalized golden or baseline. */
  stem: string;
}

/** What messages call its assembly. */
export const outputName = ({ suite, fixture }: Case) => (suite.build ? `${fixture} (built)` : fixture);

/** The folder that holds both the config and the fixture. */
export const checkoutOf = ({ root, fixture }: Case) => resolve(root, /^(?:\.\.\/)*/.exec(fixture)![0]);

/** Which of these a fixture gets depends on its assembly, which a build may have yet to make. */
const POSSIBLE_DEFAULTS = [DEFAULT_FILTERS.join(','), ['binary', ...DEFAULT_FILTERS].join(',')];

/** A pattern with no slash looks at the file's name alone. */
function fixtureMatcher(pattern: string): (fixture: string) => boolean {
  const matches = picomatch(pattern, { nocase: true, basename: !pattern.includes('/') });
  return (fixture) => matches(fixture) || matches(layout.shortName(fixture));
}

/** A rule that applies to no fixture would guard nothing, and nobody would know. */
function scopedExpectations(suite: Suite, fixtures: string[]) {
  return suite.expect.map((rule, index) => {
    const refuse = (reason: string) => new InputError(`${suiteLabel(suite)}expect[${index}]: ${reason}`);
    const applies = rule.fixtures === undefined ? () => true : fixtureMatcher(rule.fixtures);
    if (!fixtures.some(applies)) throw refuse(`no fixture matches ${rule.fixtures}`);
    if (rule.sameAs === 'input' && !suite.build) throw refuse('"sameAs": "input" needs a "build"');
    return { rule, applies };
  });
}

function suiteCases(root: string, suite: Suite, unreadable: Unreadable): Case[] {
  const fixtures = findFixtures(root, suite, unreadable);
  const rules = scopedExpectations(suite, [...fixtures.keys()]);
  const dialects = Object.entries(suite.dialects).map(([pattern, dialect]) => ({
    dialect,
    matches: fixtureMatcher(pattern),
  }));
  const filterSets = suite.goldens?.includes('filtered') === false ? [] : (suite.filters ?? POSSIBLE_DEFAULTS);
  return Array.from(fixtures, ([fixture, folder]) => {
    const short = layout.shortName(fixture);
    return {
      name: suite.name === undefined ? short : `${suite.name}/${short}`,
      root,
      suite,
      fixture,
      dialect: dialects.find(({ matches }) => matches(fixture))?.dialect,
      expectations: rules.filter(({ applies }) => applies(fixture)).map(({ rule }) => rule),
      filtered: filterSets.map((filters) => ({
        filters,
        file: layout.filteredFile(root, suite, fixture, filters),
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
