// Lanes that came to a meeting by different paths.

import { heap } from '../core/heap.js';
import { bytesFor } from '../generate/storage.js';
import { ALL_LANES, firstLane } from '../lanes.js';
import { copySlot, type Slot } from './slots.js';
import type { Meeting, Outcome, Path, Warp } from './state.js';

/** The lanes that must be there before those of `mask` can go on. */
export function awaited(warp: Warp, { members }: Meeting, mask: number, base: number): number {
  if (members === undefined) return warp.order.live;
  const { words } = heap;
  const first = (base + members.at) >>> 2;
  let all = 0;
  for (let rest = mask; rest !== 0 && all !== ALL_LANES; rest &= rest - 1) {
    all |= words[first + firstLane(rest) * (members.storage >> 5)]!;
  }
  return all & warp.order.live;
}

const stepOf = ({ frame, next }: Path) => frame.code.steps[next]!;

function canMeet(a: Path, b: Path): boolean {
  const { key } = stepOf(a).meeting!;
  return key === undefined ? a.frame === b.frame && a.next === b.next : key === stepOf(b).meeting!.key;
}

/** Gathers each path's operands in one place, acts there, and hands the results back. */
function actApart(warp: Warp, group: readonly Path[], mask: number): Outcome {
  const { meeting, slots } = stepOf(group[0]!);
  const firstWritten = meeting!.reads?.length ?? 0;
  const standIns = slots.map((slot, index): Slot => ({ ...slot, at: index * bytesFor(128), isNegated: false }));
  for (const path of group) {
    for (const [index, slot] of stepOf(path).slots.slice(0, firstWritten).entries()) {
      copySlot(path.frame.base, slot, 0, standIns[index]!, path.mask);
    }
  }
  const wait = meeting!.act(warp, mask, 0, standIns);
  for (const path of group) {
    for (const [index, slot] of stepOf(path).slots.entries()) {
      if (index >= firstWritten) copySlot(0, standIns[index]!, path.frame.base, slot, path.mask);
    }
  }
  return wait;
}

function reportDivergence(warp: Warp, group: readonly Path[]): void {
  const { problems } = warp.machine;
  const [first, ...others] = group.map((path) => ({
    warp: warp.order.id,
    lane: firstLane(path.mask),
    site: stepOf(path).site,
  }));
  const other = others.find(({ site }) => site !== first!.site);
  if (other === undefined || problems.repeats('divergent-barrier', first!.site, other.site)) return;
  problems.add('divergent-barrier', 'lanes of one warp meet at different barrier statements', [first!, other]);
}

/** Lets one group of waiting paths go on, if any is complete. */
export function completeMeeting(warp: Warp): boolean {
  const early = warp.paths.filter((path) => path.isEarly);
  for (const first of early) {
    const candidates = early.filter((path) => canMeet(first, path));
    const group = new Set([first]);
    let [present, needed] = [0, 0];
    for (const path of group) {
      present |= path.mask;
      needed |= awaited(warp, stepOf(path).meeting!, path.mask, path.frame.base);
      for (const other of candidates) if ((other.mask & needed) !== 0) group.add(other);
    }
    if ((needed & ~present) !== 0) continue;

    const paths = [...group];
    const { meeting, slots } = stepOf(first);
    const isTogether = paths.every(({ frame, next }) => frame === first.frame && next === first.next);
    if (!isTogether && meeting!.isAligned) reportDivergence(warp, paths);
    warp.stackEnd = first.frame.stackEnd;
    const wait = isTogether ? meeting!.act(warp, present, first.frame.base, slots) : actApart(warp, paths, present);
    for (const path of paths) Object.assign(path, { next: path.next + 1, isEarly: false, wait });
    return true;
  }
  return false;
}
