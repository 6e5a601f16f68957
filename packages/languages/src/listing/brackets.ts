import { InputError } from '@asmgold/base';
import type { SplitLine } from './split.js';

const CLOSERS = new Map(['()', '[]', '{}'].map((pair) => [pair[0]!, pair[1]!]));

export const depthChange = (piece: string) =>
  CLOSERS.has(piece) ? 1 : piece === ')' || piece === ']' || piece === '}' ? -1 : 0;

/** Where the bracket at `open` is closed, or -1. */
export function closerOf(pieces: string[], open: number): number {
  let depth = 0;
  for (let at = open; at < pieces.length; at++) {
    depth += depthChange(pieces[at]!);
    if (depth === 0) return at;
  }
  return -1;
}

/** Parts lines into runs, each of which ends where its brackets are closed. */
export function balancedRuns(lines: SplitLine[], file: string | undefined): SplitLine[][] {
  const runs: SplitLine[][] = [];
  const open: { piece: string; line: number }[] = [];
  for (const each of lines) {
    const { line, pieces } = each;
    if (open.length === 0) runs.push([]);
    runs.at(-1)!.push(each);
    for (const piece of pieces) {
      const change = depthChange(piece);
      if (change > 0) open.push({ piece, line });
      else if (change < 0 && CLOSERS.get(open.pop()?.piece ?? '') !== piece) {
        throw new InputError(`this '${piece}' closes nothing`, { file, line });
      }
    }
  }
  const unclosed = open.at(-1);
  if (unclosed)
    throw new InputError(`this '${unclosed.piece}' is never closed: is the file truncated?`, {
      file,
      line: unclosed.line,
    });
  return runs;
}
