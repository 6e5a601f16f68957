import { type Both, both } from '@asmgold/base';
import type { DiffOptions, FileDiff, Verdict } from '@asmgold/diff';
import type { BinaryOptions } from '../binaries/options.js';
import type { CostOptions } from '../cost/options.js';
import type { FileKind } from './kinds.js';
import type { OptionChanges } from './option-changes.js';
import type { Shard } from './shards.js';
import { ifReadable, type Source } from './source.js';

export interface CompareOptions extends BinaryOptions, CostOptions, Omit<DiffOptions, 'onProgress' | 'beforeAnalysis'> {
  /** The most threads to use; one for each core by default. The result is the same for any number. */
  jobs?: number;
  /** Do only this part, and give the result a `shard` for `mergeShards`. */
  shard?: Shard;
  /** A folder in which to save the launches that show a difference. */
  witnesses?: string;
  /** Called often, with a line that says how far the work has come. */
  onStatus?: (status: string, length?: number) => void;
}

/** One side is `null` where the file was added or removed. */
export interface Pair extends Both<Source | null> {
  /** What it holds, where that is not for its name and content to say. */
  kind?: FileKind;
  /** How the options that its sides were compiled with differ. */
  optionChanges?: OptionChanges;
  /** Its result, where that is known without reading it. */
  known?: FileDiff;
}

export const sourcesOf = (pair: Pair): Source[] => [pair.old, pair.new].filter((source) => source !== null);

export const nameOf = (pair: Pair): string => (pair.new ?? pair.old)!.file;

export const sizeOf = (pair: Pair): number =>
  sourcesOf(pair).reduce((sum, source) => sum + (ifReadable(source.size) ?? 0), 0);

export function hasSameBytes({ old, new: now }: Pair): boolean {
  return ifReadable(() => old && now && old.size() === now.size() && old.digest() === now.digest()) === true;
}

/** A result with no functions to list. */
export function wholeFileDiff(pair: Pair, language: string, verdict: Verdict, notes: string[] = []): FileDiff {
  return { ...both((side) => pair[side]?.file ?? null), language, verdict, notes, functions: [], items: [] };
}

/** Code that differs and that nothing could read must not pass. */
export function notCompared(pair: Pair, language: string, reason: string): FileDiff {
  return wholeFileDiff(pair, language, 'changed', [`not compared: ${reason}`]);
}
