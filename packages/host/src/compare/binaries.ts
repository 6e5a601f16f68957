import type { FileDiff } from '@asmgold/diff';
import { type CompareOptions, hasSameBytes, notCompared, type Pair, wholeFileDiff } from './pair.js';

/** For a pair of which a side holds machine code. */
export function compareBinaries(pair: Pair, _options: CompareOptions): FileDiff[] {
  if (hasSameBytes(pair)) return [wholeFileDiff(pair, 'binary', 'identical')];
  return [notCompared(pair, 'binary', 'it is a binary that holds code')];
}
