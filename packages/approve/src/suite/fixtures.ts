// Finds the files that a suite's patterns name.
import { readdirSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, posix, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { fileError } from '@asmgold/host/files';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import type { Suite } from '../config/schema.js';
import * as layout from './layout.js';

export class NoFixturesError extends InputError {}

export const NOT_FIXTURES = ['**/node_modules/**', `${layout.GOLDEN_FOLDER}/**`, '**/*.{approved,received}.*'];

export function splitPatterns({ fixtures }: Suite): { include: string[]; exclude: string[] } {
  return {
    include: fixtures.filter((pattern) => !pattern.startsWith('!')),
    exclude: fixtures.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
  };
}

export function patternFolder(root: string, pattern: string): string {
  const { base, isGlob } = picomatch.scan(pattern, { unescape: true });
  return resolve(root, isGlob ? base : dirname(base));
}

/** Tests paths from the root. */
export function patternMatcher(root: string, include: string[], exclude: string[]): (path: string) => boolean {
  const fromRoot = (pattern: string) => posix.normalize(isAbsolute(pattern) ? layout.pathFrom(root, pattern) : pattern);
  const matches = picomatch(include.map(fromRoot), { ignore: exclude.map(fromRoot), nocase: true });
  return (path) => matches(path);
}

/** The folders that could not be listed and the links that lead nowhere, by path from the root, each with its fault. */
export type Unreadable = Map<string, unknown>;

/** A file system for the glob library, which passes over faults in silence. */
function noting(root: string, unreadable: Unreadable) {
  const noted = <Call extends (path: string, ...rest: never[]) => unknown>(call: Call) =>
    ((path, ...rest) => {
      try {
        return call(path, ...rest);
      } catch (error) {
        const name = layout.pathFrom(root, path);
        unreadable.set(name, fileError(error, name));
        throw error;
      }
    }) as Call;
  return { readdirSync: noted(readdirSync), realpathSync: noted(realpathSync) };
}

export const suiteLabel = ({ name }: Suite) => (name === undefined ? '' : `suite "${name}": `);

/** Each fixture, with the folder that its pattern names. */
export function findFixtures(root: string, suite: Suite, unreadable: Unreadable): Map<string, string> {
  const { include, exclude } = splitPatterns(suite);
  const golden = suite.goldenPath === undefined ? undefined : layout.templateMatcher(suite, suite.goldenPath);
  const options = {
    cwd: root,
    ignore: [...exclude, ...NOT_FIXTURES],
    caseSensitiveMatch: false,
    fs: noting(root, unreadable),
  };
  const folders = new Map<string, string>();
  for (const pattern of include) {
    const found = globSync(pattern, { ...options, expandDirectories: false });
    // A broken link with a fixture's name is a case, which then cannot be read.
    const broken = [...unreadable.keys()].filter(patternMatcher(root, [pattern], options.ignore));
    const fixtures = [...found, ...broken].filter((each) => !golden?.test(each));
    // A mistyped pattern would otherwise pass, and its goldens would be pruned.
    if (fixtures.length === 0) {
      throw new NoFixturesError(`${suiteLabel(suite)}no fixtures found: nothing in ${root} matches ${pattern}`);
    }
    const folder = patternFolder(root, pattern);
    for (const fixture of fixtures.sort()) folders.set(fixture, folder);
  }
  return folders;
}
