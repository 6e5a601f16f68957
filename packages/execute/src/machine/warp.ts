// Runs a warp's paths. The core does the steps that have routines; this does the others.
import { heap, longAt, RECORD, STATE, wordAt } from '../core/heap.js';
import { resume } from './frames.js';
import { checkInFlight } from './in-flight.js';
import { awaited, completeMeeting } from './meetings.js';
import type { Outcome, Path, Wait, Warp } from './state.js';

/** A loop that has read a flag this often may be waiting for it, so others get a turn. */
const POLLS_IN_TURN = 16;
export const NEXT_TURN: Wait = { isOver: () => true };

export const mustPause = (): boolean => longAt(STATE.instructions) > longAt(STATE.pauseAt);

const canRun = (path: Path) => path.wait === undefined && !path.isEarly;

/** Takes the path that is furthest behind out of the list, with any that have come to the same place. */
function takePath({ paths }: Warp): Path | undefined {
  let best: Path | undefined;
  for (const path of paths) {
    if (!canRun(path)) continue;
    if (!best || path.frame.depth > best.frame.depth || (path.frame === best.frame && path.next < best.next))
      best = path;
  }
  if (best === undefined) return undefined;
  let kept = 0;
  for (const path of paths) {
    if (canRun(path) && path.frame === best.frame && path.next === best.next) best.mask |= path.mask;
    else paths[kept++] = path;
  }
  while (paths.length > kept) paths.pop();
  return best;
}

function activeAt(record: number, base: number, mask: number): number {
  const { words } = heap;
  return mask & (words[(base + words[(record + RECORD.guard) >>> 2]!) >>> 2]! ^ words[(record + RECORD.flip) >>> 2]!);
}

/** Runs until the lanes part, wait, or catch up with others. It then puts them back in the list. */
function runPath(warp: Warp, path: Path): void {
  const { access, core } = warp.machine;
  const { frame, mask } = path;
  const { base, records } = frame;
  const { steps } = frame.code;
  let others = steps.length;
  for (const other of warp.paths) if (other.frame === frame && canRun(other)) others = Math.min(others, other.next);
  warp.stackEnd = frame.stackEnd;

  while (path.next < others) {
    const isSingle = warp.inFlight !== undefined;
    const end = isSingle ? path.next + 1 : others;
    if (isSingle) checkInFlight(warp, steps[path.next]!.site, activeAt(records + path.next * RECORD.bytes, base, mask));
    access.enter(warp);
    heap.words[STATE.givesWay >> 2] = warp.polls >= POLLS_IN_TURN ? 1 : 0;
    const at = core.runSteps(records, path.next, end, base, mask, isSingle ? 1 : 0);
    path.next = at;
    if (at >= end) continue;

    const step = steps[path.next++]!;
    const record = records + at * RECORD.bytes;
    const active = activeAt(record, base, mask);
    let wait: Outcome;
    if (step.act) wait = step.act(warp, active, base);
    else if (step.meeting) {
      path.isEarly = (awaited(warp, step.meeting, active, base) & ~active) !== 0;
      if (path.isEarly) path.next = at;
      else wait = step.meeting.act(warp, active, base, step.slots);
    } else if (step.transfer === undefined) {
      path.next = wordAt(record + RECORD.operands);
      if (path.next <= at && warp.polls >= POLLS_IN_TURN) [wait, warp.polls] = [NEXT_TURN, 0];
    }
    if (wait === undefined && (step.act || (step.meeting && !path.isEarly))) continue;

    if (active !== mask) resume(warp, frame, at + 1, mask & ~active);
    if (step.transfer) {
      step.transfer(warp, active, frame, at + 1);
      return;
    }
    path.mask = active;
    path.wait = wait ?? undefined;
    break;
  }
  warp.paths.push(path);
}

export function wake({ paths }: Warp): void {
  for (const path of paths) if (path.wait?.isOver()) path.wait = undefined;
}

/** Runs a warp until all its lanes wait or have exited. False means that it could do nothing. */
export function runWarp(warp: Warp): boolean {
  let hasRun = false;
  while (!mustPause()) {
    const path = takePath(warp);
    if (path) runPath(warp, path);
    else if (warp.paths.length === 0 || !completeMeeting(warp)) break;
    hasRun = true;
  }
  return hasRun;
}
