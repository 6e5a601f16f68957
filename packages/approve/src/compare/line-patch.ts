import { structuredPatch } from 'diff';
import type { Comparison } from '../result.js';
import { changed } from './verdict.js';

const CONTEXT = 3;
const MAX_SHOWN = 80;
/** Past this many edits the search for a shortest diff is given up. */
const MAX_EDITS = 1000;

export function shortened(lines: string[], most = MAX_SHOWN): string[] {
  const hidden = lines.length - most;
  return hidden > 1 ? [...lines.slice(0, most), `… ${hidden} more lines`] : lines;
}

function fromFirstDifference(old: string[], now: string[]): string[] {
  let start = 0;
  while (start < old.length && old[start] === now[start]) start++;
  const marked = (mark: string, lines: string[]) =>
    lines.slice(start, start + MAX_SHOWN / 2).map((line) => mark + line);
  return [`@@ -${start + 1} +${start + 1} @@`, ...marked('-', old), ...marked('+', now), '… and many more'];
}

/** The start of a unified diff of two texts that end in a newline. */
export function linePatch(old: string, now: string): string[] {
  const patch = structuredPatch('', '', old, now, '', '', { context: CONTEXT, maxEditLength: MAX_EDITS });
  if (!patch) return fromFirstDifference(old.split('\n'), now.split('\n'));
  return shortened(
    patch.hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]),
  );
}

/** The start of a text that has no golden yet. */
export function preview(text: string): string[] {
  const lines = text.trimEnd().split('\n');
  return shortened(lines.map((line) => `+${line}`));
}

export function compareExactly(output: string, golden: string | undefined): Comparison {
  if (golden === undefined) return { verdict: 'new', patch: preview(output) };
  return golden === output ? { verdict: 'identical' } : changed({ patch: linePatch(golden, output) });
}
