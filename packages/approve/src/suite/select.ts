import { resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import picomatch from 'picomatch';
import { pathFrom } from './layout.js';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

interface Named {
  name: string;
  fixture: string;
}

/** From the closest reading of a pattern to the loosest, so that `a.s` does not also take `data.s`. */
function readings(pattern: string, asPath: string): ((path: string) => boolean)[] {
  const glob = picomatch([pattern, `**/${pattern}`]);
  return [
    (path) => `${path}/`.startsWith(`${asPath}/`),
    (path) => `/${path}/`.includes(`/${pattern}/`),
    (path) => path.includes(pattern),
    (path) => glob(path),
  ];
}

export function selectByPatterns<T extends Named>(items: T[], patterns: string[], root: string, cwd = '.'): T[] {
  if (patterns.length === 0) return items;
  const chosen = new Set<T>();
  for (const pattern of patterns) {
    if (pattern === '') throw new InputError('a pattern must not be empty');
    const asPath = pathFrom(root, resolve(cwd, pattern));
    const matched = readings(pattern, asPath)
      .map((matches) => items.filter(({ name, fixture }) => asPath === '' || matches(name) || matches(fixture)))
      .find((found) => found.length > 0);
    if (!matched) throw new InputError(`no case matches "${pattern}"`);
    for (const item of matched) chosen.add(item);
  }
  return items.filter((item) => chosen.has(item));
}

export function selectShard<T>(items: T[], shard: Shard | undefined): T[] {
  if (!shard) return items;
  const { index, count } = shard;
  if (![index, count].every(Number.isInteger) || index < 1 || index > count) {
    throw new InputError(`there is no shard ${index}/${count}; give i/n, with i from 1 to n`);
  }
  return items.filter((_, position) => position % count === index - 1);
}
