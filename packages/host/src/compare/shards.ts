// Splits a comparison among machines, and puts their results together again.
import { groupBy, InputError, listed } from '@asmgold/base';
import { type DiffResult, type DiffShare, diffResult, type FileDiff, mergeShares, type Skipped } from '@asmgold/diff';
import { blobId } from './source.js';

/** One of `count` parts, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** A shard's part in the file at `place` in the whole report: all of it, or a share of its functions. */
export type Part = { place: number; skipped?: Skipped[] } & ({ files: FileDiff[] } | { shares: DiffShare[] });

/** What `mergeShards` reads. A report's JSON has only the text of its rows, from which no other report could be made. */
export interface ShardData extends Shard {
  /** The same for all shards of one comparison. */
  comparison: string;
  data: string;
}

export type ShardResult = DiffResult & { shard?: ShardData };

const zlib = () => process.getBuiltinModule('zlib');
const NOT_FINITE = 'asmgold:number';

/** The shard of each piece of work, such that the shards' sizes come out even. */
export function dealOut(sizes: number[], { index, count }: Shard): number[] {
  if (!(Number.isInteger(index) && index >= 1 && index <= count)) {
    throw new InputError(`there is no shard ${index} of ${count}; they are numbered from 1`);
  }
  const loads = new Array<number>(Math.min(count, sizes.length)).fill(0);
  const owners = new Array<number>(sizes.length);
  for (const [piece, size] of [...sizes.entries()].sort((a, b) => b[1] - a[1])) {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest]! += size + 1;
    owners[piece] = lightest + 1;
  }
  return owners;
}

function filesOf(parts: Part[]): FileDiff[] {
  const places = groupBy(parts, ({ place }) => place);
  // A shard that could not read its share of a file gives the whole file's result.
  return [...places.values()].flatMap(
    (group) =>
      group.find((part) => 'files' in part)?.files ??
      mergeShares(group.flatMap((part) => ('shares' in part ? part.shares : []))),
  );
}

/** `identity` is whatever all the shards must agree on for their parts to make a whole. */
export function shardResult(parts: Part[], skipped: Skipped[], shard?: Shard, identity?: unknown): ShardResult {
  const inOrder = parts.toSorted((a, b) => a.place - b.place);
  const result = diffResult(filesOf(inOrder), skipped.concat(inOrder.flatMap((part) => part.skipped ?? [])));
  if (!shard) return result;
  const json = JSON.stringify({ parts, skipped }, (_, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? { [NOT_FINITE]: String(value) } : value,
  );
  const comparison = blobId(shard.count, [Buffer.from(JSON.stringify(identity))]);
  const { index, count } = shard;
  return { ...result, shard: { index, count, comparison, data: zlib().gzipSync(json).toString('base64') } };
}

function unpack({ data, index }: ShardData): { parts: Part[]; skipped: Skipped[] } {
  try {
    const json = zlib().gunzipSync(Buffer.from(data, 'base64')).toString();
    return JSON.parse(json, (_, value) => (value?.[NOT_FINITE] === undefined ? value : Number(value[NOT_FINITE])));
  } catch {
    throw new InputError(`the data of shard ${index} is damaged`);
  }
}

/** The result that one machine would have given. It takes every shard once: a result, or its JSON report parsed. */
export function mergeShards(results: readonly { shard?: ShardData }[]): DiffResult {
  const shards = results.flatMap((result) => result?.shard ?? []).sort((a, b) => a.index - b.index);
  const [first] = shards;
  if (!first || shards.length < results.length) throw new InputError('only the results of --shard can be merged');
  if (shards.some(({ comparison }) => comparison !== first.comparison)) {
    throw new InputError('the shards are not of one comparison: their files or their number differ');
  }
  const indexes = new Set(shards.map(({ index }) => index));
  if (indexes.size < shards.length) throw new InputError('a shard is given twice');
  const missing = Array.from({ length: first.count }, (_, at) => at + 1).filter((index) => !indexes.has(index));
  if (missing.length > 0)
    throw new InputError(`of ${first.count} shards, ${listed(missing.map(String), 8)} did not come`);

  const contents = shards.map(unpack);
  // A source that one shard did not compile, another may have.
  const counts = groupBy(
    contents.flatMap(({ skipped }) => skipped),
    ({ file }) => file,
  );
  const skipped = contents[0]!.skipped.filter(({ file }) => counts.get(file)!.length >= shards.length);
  return shardResult(
    contents.flatMap(({ parts }) => parts),
    skipped,
  );
}
