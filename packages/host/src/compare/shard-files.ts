import { InputError } from '@asmgold/base';
import { parseJson } from '@asmgold/base/schema';
import type { DiffResult } from '@asmgold/diff';
import type { ReadOptions } from '../files.js';
import { filesUnder } from './folders.js';
import { mergeShards, type ShardData } from './shards.js';
import { diskSource, follow, type Source, textOf } from './source.js';

const shardIn = (source: Source) => (parseJson(textOf(source), source.file) as { shard?: ShardData } | null)?.shard;

/** Merges the JSON reports of shards. A folder stands for the reports at any depth in it, as CI downloads them. */
export function mergeShardFiles(paths: string[], options: ReadOptions = {}): DiffResult {
  const shards = paths.flatMap((path) => {
    const isFolder = follow(path)?.isDirectory();
    const sources = isFolder
      ? [...filesUnder(path, options).values()].filter(({ file }) => file.endsWith('.json'))
      : [diskSource(path, options)];
    const found = sources.flatMap((source) => shardIn(source) ?? []);
    if (found.length > 0) return found;
    throw new InputError(`${isFolder ? 'holds no' : 'is not a'} JSON report of diff --shard`, { file: path });
  });
  return mergeShards(shards.map((shard) => ({ shard })));
}
