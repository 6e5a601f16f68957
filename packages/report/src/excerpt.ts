// Which of a function's hunks to read first, and which to show where there is room for only some.
import type { Hunk, Row } from '@asmgold/align';
import type { ItemDiff } from '@asmgold/diff';
import { markedRows } from './items.js';

const CONTEXT = 3;
/** Less room than this is not worth a part of a hunk. */
const FEWEST_ROWS = 10;
/** The nearest statement that only decides a place counts as further than any that makes the value. */
const PLACE_DISTANCE = 1e7;

const distanceOf = ({ feeds }: Row) =>
  feeds ? feeds.distance + (feeds.role === 'place' ? PLACE_DISTANCE : 0) : Infinity;
const nearest = ({ rows }: Hunk) => rows.reduce((least, row) => Math.min(least, distanceOf(row)), Infinity);
const isTraced = (hunks: readonly Hunk[]) => hunks.some(({ rows }) => rows.some(({ feeds }) => feeds));

/** Those that feed a differing value, then those that decide its place; among them the named, and then the nearest. */
function byInterest(hunks: readonly Hunk[]): Hunk[] {
  const ranked = hunks.map((hunk) => {
    const distance = Math.min(nearest(hunk), 2 * PLACE_DISTANCE);
    return { hunk, distance, tier: 2 * Math.floor(distance / PLACE_DISTANCE) + (hunk.changes.length > 0 ? 0 : 1) };
  });
  return ranked.sort((a, b) => a.tier - b.tier || a.distance - b.distance).map(({ hunk }) => hunk);
}

/** As in the file, unless a difference was traced to some. */
export const inReadingOrder = (hunks: Hunk[]): Hunk[] => (isTraced(hunks) ? byInterest(hunks) : hunks);

/** A sentence has said how the interface changed, so its lines would only put off those of the body. */
export function withoutInterface({ hunks, reasons }: ItemDiff): Hunk[] {
  const inBody = hunks.filter((hunk) => markedRows([hunk]).some(({ inHeader }) => !inHeader));
  return inBody.length > 0 && reasons.some(({ kind }) => kind === 'interface') ? inBody : hunks;
}

/** An edited statement takes a further line, for its carets. */
const heightOf = ({ mark, segments }: Row) => (mark !== ' ' && segments.some(({ differs }) => differs) ? 2 : 1);
const heightOfAll = (rows: Row[]) => rows.reduce((sum, row) => sum + heightOf(row), 1);

/** The part that fits, from just above the first row that leads to a difference. */
function cut(hunk: Hunk, room: number): Hunk {
  const tier = Math.floor(nearest(hunk) / PLACE_DISTANCE);
  const first = hunk.rows.findIndex((row) => row.feeds && Math.floor(distanceOf(row) / PLACE_DISTANCE) === tier);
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
