// Which of a function's hunks to read first, and which to show where there is room for only some.
import type { Hunk, Row } from '@asmgold/align';
import type { ItemDiff } from '@asmgold/diff';
import { markedRows } from './items.js';

const CONTEXT = 3;
/** Less room than this is not worth a part of a hunk. */
const FEWEST_ROWS = 10;

const FEEDS = ['value', 'place', undefined] as const;

/** The closest part that a hunk has in a difference. */
export const feedOf = ({ rows }: Hunk): Row['feeds'] => FEEDS.find((feed) => rows.some((row) => row.feeds === feed));

/**
 * Those that feed a differing value, then those that decide its place, and among each those with a title. Otherwise the
 * order of the file stands, since a difference starts upstream.
 */
function byInterest(hunks: readonly Hunk[]): Hunk[] {
  const ranked = hunks.map((hunk) => ({
    hunk,
    rank: 2 * FEEDS.indexOf(feedOf(hunk)) + (hunk.changes.length > 0 ? 0 : 1),
  }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ hunk }) => hunk);
}

/** As in the file, unless a difference was traced to some. */
export const inReadingOrder = (hunks: Hunk[]): Hunk[] => (hunks.some(feedOf) ? byInterest(hunks) : hunks);

/** A sentence has said how the interface changed, so its lines would only put off those of the body. */
export function withoutInterface({ hunks, reasons }: ItemDiff): Hunk[] {
  if (!reasons.some(({ kind }) => kind === 'interface')) return hunks;
  const isInBody = ({ mark, inHeader }: Row) => mark !== ' ' && !inHeader;
  const inBody = hunks
    .filter(({ rows }) => rows.some(isInBody))
    .map((hunk) => {
      const start = hunk.rows.findLastIndex(({ inHeader }) => inHeader) + 1;
      const first = hunk.rows.findIndex(isInBody);
      return start === 0 ? hunk : { ...hunk, rows: hunk.rows.slice(Math.min(first, Math.max(start, first - CONTEXT))) };
    });
  return inBody.length > 0 ? inBody : hunks;
}

/** An edited statement takes a further line, for its carets. */
const heightOf = ({ mark, segments }: Row) => (mark !== ' ' && segments.some(({ differs }) => differs) ? 2 : 1);
const heightOfAll = (rows: Row[]) => rows.reduce((sum, row) => sum + heightOf(row), 1);

/** The part that fits, from just above the first row that leads to a difference. */
function cut(hunk: Hunk, room: number): Hunk {
  const feed = feedOf(hunk);
  const first = hunk.rows.findIndex((row) => row.feeds === feed);
  const rows = hunk.rows.slice(Math.max(0, first - CONTEXT));
  let left = room;
  const end = rows.findIndex((row) => {
    left -= heightOf(row);
    return left < 0;
  });
  return { ...hunk, rows: end === -1 ? rows : rows.slice(0, end) };
}

/** The most telling hunks in about `mostLines`, and how many marked rows that leaves out. */
export function excerptOf(hunks: Hunk[], mostLines: number): { shown: Hunk[]; hiddenRows: number } {
  const parts = new Map<Hunk, Hunk>();
  let room = mostLines;
  // Where not all fit, no one hunk may take all the room.
  const share =
    hunks.length > 1 && heightOfAll(hunks.flatMap(({ rows }) => rows)) > mostLines ? (2 * mostLines) / 3 : mostLines;
  for (const hunk of byInterest(hunks)) {
    const allowed = Math.min(room, share);
    const isWhole = heightOfAll(hunk.rows) <= allowed;
    if (!isWhole && allowed < FEWEST_ROWS) break;
    parts.set(hunk, isWhole ? hunk : cut(hunk, allowed));
    room -= heightOfAll(parts.get(hunk)!.rows);
  }
  const shown = inReadingOrder(hunks).flatMap((hunk) => parts.get(hunk) ?? []);
  return { shown, hiddenRows: markedRows(hunks).length - markedRows(shown).length };
}
