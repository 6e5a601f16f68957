import type { Hunk, Row } from '@asmgold/align';
import { align, reviewHunks } from '@asmgold/align';
import type { Item } from '@asmgold/languages';
import { detectLanguage, type Line, readFragment } from '@asmgold/languages';
import type { FileDiff } from './result.js';

/** A hunk of a unified diff. Each line starts with its mark: a blank, `-`, `+`, or the `\` of a remark. */
export interface PatchHunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

const UNPROVED = 'only the hunks of a patch were seen, so nothing could be proved';

/** One side's lines. Each hunk starts with a line numbered 0 that both sides share, which keeps the hunks apart. */
function sideOf(hunks: PatchHunk[], start: 'oldStart' | 'newStart', mark: '-' | '+'): Line[] {
  return hunks.flatMap((hunk, index) => {
    const own = hunk.lines.filter((line) => line === '' || line[0] === ' ' || line[0] === mark);
    const lines = own.map((line, nth) => ({ number: hunk[start] + nth, text: line.slice(1) }));
    return [{ number: 0, text: `@@hunk${index}` }].concat(lines);
  });
}

function splitAtGaps({ rows, changes }: Hunk): Hunk[] {
  const parts: Row[][] = [[]];
  for (const row of rows) {
    if ((row.oldLine ?? row.newLine) === 0) parts.push([]);
    else parts.at(-1)!.push(row);
  }
  const startOf = (part: Row[], side: 'oldLine' | 'newLine') => part.find((row) => row[side])?.[side] ?? 0;
  return parts
    .filter((part) => part.some(({ mark }) => mark !== ' '))
    .map((part) => ({ oldStart: startOf(part, 'oldLine'), newStart: startOf(part, 'newLine'), rows: part, changes }));
}

/** De-noises the hunks of a patch whose files are not at hand. The verdict is always `changed`. */
export function diffHunks(oldFile: string | null, newFile: string | null, hunks: PatchHunk[]): FileDiff {
  const sides = [sideOf(hunks, 'oldStart', '-'), sideOf(hunks, 'newStart', '+')];
  const language = detectLanguage('', newFile ?? oldFile ?? undefined) ?? 'text';
  const name = '(hunks)';
  const [old, now] = sides.map(
    (lines): Item => ({ kind: 'function', name, header: [], body: readFragment(lines, language), lines: [0, 0] }),
  );
  const keyOf = (key: string) => key;
  const shown = reviewHunks(align({ old: old!, new: now! }, { language: {}, keyOf }), keyOf, {}).flatMap(splitAtGaps);
  const reasons = [{ kind: 'code' as const, detail: 'its lines differ in more than names' }];
  return {
    old: oldFile,
    new: newFile,
    language,
    verdict: 'changed',
    notes: [shown.length > 0 ? UNPROVED : `${UNPROVED}; they differ only in names, comments and spacing`],
    functions:
      shown.length > 0 ? [{ name, kind: 'fragment', verdict: 'changed', reasons, rules: [], hunks: shown }] : [],
    items: [],
  };
}
