// Which of a function's hunks to read first, and which to show where there is room for only some.
import type { Hunk, Row } from '@asmgold/align';
import { both } from '@asmgold/base';
import type { ItemDiff } from '@asmgold/diff';
import { markedRows } from './items.js';

const CONTEXT = 3;
/** Less room than this is not worth a part of a hunk. */
const FEWEST_ROWS = 10;

const FEEDS = ['value', 'place', undefined] as const;

/** The closest part that a hunk has in a difference. */
export const feedOf = ({ rows }: Hunk): Row['feeds'] => FEEDS.find((feed) => rows.some((row) => row.feeds === feed));

/** Lower for a row that matters more. */
type Interest = (row: Row) => number;

const byFeed: Interest = ({ feeds }) => FEEDS.indexOf(feeds);

/** What leads to a difference matters most, or else what no launch reached. */
function interestIn({ behaviour }: ItemDiff): Interest {
  const unreached = behaviour?.kind === 'unknown' ? behaviour.unreached : undefined;
  if (!unreached) return byFeed;
  const lines = both((side) => new Set(unreached[side]));
  return ({ mark, oldLine, newLine }) =>
    (mark === '-' ? lines.old.has(oldLine!) : mark === '+' && lines.new.has(newLine!)) ? 0 : 1;
}

const bestIn = ({ rows }: Hunk, interest: Interest) =>
  rows.reduce((best, row) => Math.min(best, interest(row)), Infinity);

/** Among equals, those with a title come first. Otherwise the order of the file stands, as a difference starts upstream. */
function byInterest(hunks: readonly Hunk[], interest: Interest): Hunk[] {
  const ranked = hunks.map((hunk) => ({ hunk, rank: 2 * bestIn(hunk, interest) + (hunk.changes.length > 0 ? 0 : 1) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ hunk }) => hunk);
}

/** As in the file, unless a difference was traced to some. */
export const inReadingOrder = (hunks: Hunk[]): Hunk[] => (hunks.some(feedOf) ? byInterest(hunks, byFeed) : hunks);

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

/** The part that fits, from just above the first row that matters most. */
function cut(hunk: Hunk, room: number, interest: Interest): Hunk {
  const best = bestIn(hunk, interest);
  const first = hunk.rows.findIndex((row) => interest(row) === best);
  const rows = hunk.rows.slice(Math.max(0, first - CONTEXT));
  let left = room;
  const end = rows.findIndex((row) => {
    left -= heightOf(row);
    return left < 0;
  });
  return { ...hunk, rows: end === -1 ? rows : rows.slice(0, end) };
}

/** The most telling hunks in about `mostLines`, and how many marked rows that leaves out. */
export function excerptOf(item: ItemDiff, hunks: Hunk[], mostLines: number): { shown: Hunk[]; hiddenRows: number } {
  const interest = interestIn(item);
  const parts = new Map<Hunk, Hunk>();
  let room = mostLines;
  // Where not all fit, no one hunk may take all the room.
  const share =
    hunks.length > 1 && heightOfAll(hunks.flatMap(({ rows }) => rows)) > mostLines ? (2 * mostLines) / 3 : mostLines;
  for (const hunk of byInterest(hunks, interest)) {
    const allowed = Math.min(room, share);
    const isWhole = heightOfAll(hunk.rows) <= allowed;
    if (!isWhole && allowed < FEWEST_ROWS) break;
    parts.set(hunk, isWhole ? hunk : cut(hunk, allowed, interest));
    room -= heightOfAll(parts.get(hunk)!.rows);
  }
  const shown = inReadingOrder(hunks).flatMap((hunk) => parts.get(hunk) ?? []);
  return { shown, hiddenRows: markedRows(hunks).length - markedRows(shown).length };
}
