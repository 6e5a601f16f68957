import { existsSync } from 'node:fs';
import { extname, join, posix } from 'node:path';
import { cached, InputError } from '@asmgold/base';
import { globSync } from 'tinyglobby';
import type { Project } from '../config/load.js';
import type { Suite } from '../config/schema.js';
import { foldCase, type Place } from '../store/golden-file.js';
import { type Case, findCases } from './cases.js';
import { claimFiles } from './claims.js';
import { patternFolder, patternMatcher, splitPatterns, type Unreadable } from './fixtures.js';
import * as layout from './layout.js';

export interface Plan {
  cases: Case[];
  /** Files that the runner would own, and that no case claims. */
  orphans: Place[];
  warnings: string[];
}

/** Each file below a folder, with its path from the root. */
type Lister = (folder: string) => { file: string; path: string }[];

function listFiles(root: string, folder: string): ReturnType<Lister> {
  const names = globSync('**', { cwd: folder, followSymbolicLinks: false, ignore: ['**/node_modules/**'] });
  const start = layout.pathFrom(root, folder);
  return names.map((name) => ({ file: join(folder, name), path: posix.join(start, name) }));
}

function templateFiles(root: string, suite: Suite, template: string, filesBelow: Lister): Place[] {
  const golden = layout.templateMatcher(suite, template);
  if (!layout.isInPlace(suite)) {
    const files = filesBelow(layout.templateFolder(root, suite, template));
    return files.filter(({ path }) => golden.test(path)).map(({ file }) => ({ file, base: root }));
  }
  const { include, exclude } = splitPatterns(suite);
  const isFixture = patternMatcher(root, include, exclude);
  return [...new Set(include.map((pattern) => patternFolder(root, pattern)))].flatMap((base) =>
    filesBelow(base)
      .filter(({ path }) => isFixture(golden.exec(path)?.groups?.fixture ?? ''))
      .map(({ file }) => ({ file, base })),
  );
}

function ownedFiles(root: string, suite: Suite, filesBelow: Lister): Place[] {
  const kept = filesBelow(layout.suiteFolder(root, suite)).filter(({ file }) => layout.KEPT_FILE.test(file));
  const elsewhere = suite.goldenPath === undefined ? [] : templateFiles(root, suite, suite.goldenPath, filesBelow);
  return [...kept.map(({ file }) => ({ file, base: root })), ...elsewhere];
}

/**
 * A folder that cannot be listed may hold fixtures, and so may a broken link, which goldens then show. It gives a
 * warning for a link that only may have led to a folder.
 */
function refuseHiddenFixtures(root: string, orphans: Place[], unreadable: Unreadable): string[] {
  return [...unreadable].flatMap(([path, fault]) => {
    const name = `/${layout.shortName(path)}`;
    const hides = ({ file }: Place) =>
      ['/', '.'].some((next) => `/${layout.pathFrom(root, file)}`.includes(name + next));
    if (existsSync(join(root, path)) || orphans.some(hides)) throw fault;
    return extname(path) === '' ? [`${path} leads nowhere, so any fixtures in it were not checked`] : [];
  });
}

export function makePlan(project: Project): Plan {
  const { root, suites } = project;
  const listed = new Map<string, ReturnType<Lister>>();
  const filesBelow: Lister = (folder) => cached(listed, folder, () => listFiles(root, folder));
  // Goldens are listed before fixtures, so that a pair that another run adds meanwhile is no orphan.
  const owned = new Map(
    suites.flatMap((suite) => ownedFiles(root, suite, filesBelow)).map((place) => [place.file, place]),
  );
  const { cases, unreadable } = findCases(project);
  const claims = claimFiles(root, cases);
  const orphans: Place[] = [];
  for (const place of owned.values()) {
    const claim = layout.claimOf(place.file);
    const claimed = claims.get(foldCase(claim));
    if (!claimed) orphans.push(place);
    else if (layout.claimOf(claimed.file).normalize() !== claim.normalize()) {
      throw new InputError(`differs only in case from the golden of ${claimed.owner.fixture}; rename or remove it`, {
        file: layout.pathFrom(root, place.file),
      });
    }
  }
  const warnings = refuseHiddenFixtures(root, orphans, unreadable);
  return { cases, orphans: orphans.sort((a, b) => (a.file < b.file ? -1 : 1)), warnings };
}
