import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import { foldCase } from '../store/golden-file.js';
import { type Case, resultsFiles } from './cases.js';
import * as layout from './layout.js';

/** Each file that a case may write, by `claimOf` in folded case. */
export type Claims = Map<string, { file: string; owner: Case }>;

function filesOf(item: Case): string[] {
  const { suite, filtered, stem } = item;
  const normalized = suite.goldens?.includes('normalized');
  return [
    ...resultsFiles(item),
    ...filtered.map(({ file }) => file),
    ...(normalized === false ? [] : [layout.normalizedFile(stem, 'ptx')]),
    layout.baselineFile(stem),
  ];
}

export function claimFiles(root: string, cases: Case[]): Claims {
  const fixtures = new Set(cases.map(({ fixture }) => foldCase(join(root, fixture))));
  const claims: Claims = new Map();
  for (const owner of cases) {
    for (const file of filesOf(owner)) {
      const refuse = (reason: string) => new InputError(reason, { file: layout.pathFrom(root, file) });
      if (fixtures.has(foldCase(file))) throw refuse(`is a fixture, and would be a golden of ${owner.name}`);
      const key = foldCase(layout.claimOf(file));
      const rival = claims.get(key);
      if (rival) {
        const note = rival.file === file ? '' : ', since names that differ only in case are one file on some systems';
        throw refuse(`would be the golden of both ${rival.owner.fixture} and ${owner.fixture}${note}`);
      }
      claims.set(key, { file, owner });
    }
  }
  return claims;
}
