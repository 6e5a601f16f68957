// The inner loop.
import { countLanes } from '../lanes.js';
import { COUNTERS } from '../memory/traffic.js';
import { registers } from '../wasm/host.js';
import { resume } from './frames.js';
import { checkInFlight } from './in-flight.js';
import { awaited, completeMeeting } from './meetings.js';
import { type Outcome, type Path, STEP, type Wait, type Warp } from './state.js';

/** A loop that has read a flag this often may be waiting for it, so others get a turn. */
const POLLS_IN_TURN = 16;
export const NEXT_TURN: Wait = { isOver: () => true };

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

/** Runs until the lanes part, wait, or catch up with others. It then puts them back in the list. */
function runPath(warp: Warp, path: Path): void {
  const { machine } = warp;
  const { counters } = machine;
  const { frame, mask } = path;
  const { base } = frame;
  const { steps } = frame.code;
  const lanes = countLanes(mask);
  let others = steps.length;
  for (const other of warp.paths) if (other.frame === frame && canRun(other)) others = Math.min(others, other.next);
  warp.stackEnd = frame.stackEnd;

  let { next } = path;
  let taken = 0;
  let wait: Outcome;
  let isEarly = false;
  while (next < others) {
    const step = steps[next++]!;
    taken += step.cost;
    const active = step.isGuarded ? mask & (registers.words[(base + step.guard) >> 2]! ^ step.guardFlip) : mask;
    if (active === 0) continue;
    counters[COUNTERS * step.site]! += step.cost * (active === mask ? lanes : countLanes(active));
    if (warp.inFlight !== undefined) checkInFlight(warp, step.site, active);

    if (step.kind === STEP.routine) {
      const at = step.operands;
      step.routine!(base, active, at[0]!, at[1]!, at[2]!, at[3]!, at[4]!, at[5]!, at[6]!);
      continue;
    }
    machine.instructions += taken * lanes;
    taken = 0;
    if (step.kind === STEP.act) {
      wait = step.act!(warp, active, base);
      if (wait === undefined) continue;
    } else if (step.kind === STEP.branch) {
      const givesWay = step.target < next && warp.polls >= POLLS_IN_TURN;
      if (active === mask && !givesWay && machine.instructions <= machine.pauseAt) {
        next = step.target;
        continue;
      }
      if (active !== mask) resume(warp, frame, next, mask & ~active);
      if (givesWay) warp.polls = 0;
      path.next = step.target;
      path.mask = active;
      path.wait = givesWay ? NEXT_TURN : undefined;
      warp.paths.push(path);
      return;
    } else if (step.kind === STEP.meeting) {
      isEarly = (awaited(warp, step.meeting!, active, base) & ~active) !== 0;
      if (!isEarly) wait = step.meeting!.act(warp, active, base, step.slots);
      if (!isEarly && wait === undefined) continue;
    } else {
      if (active !== mask) resume(warp, frame, next, mask & ~active);
      step.transfer!(warp, active, frame, next);
      return;
    }
    if (active !== mask) resume(warp, frame, next, mask & ~active);
    path.next = isEarly ? next - 1 : next;
    path.mask = active;
    path.wait = wait ?? undefined;
    path.isEarly = isEarly;
    warp.paths.push(path);
    return;
  }
  machine.instructions += taken * lanes;
  path.next = next;
  warp.paths.push(path);
}

export function wake({ paths }: Warp): void {
  for (const path of paths) if (path.wait?.isOver()) path.wait = undefined;
}

/** Runs a warp until all its lanes wait or have exited. False means that it could do nothing. */
export function runWarp(warp: Warp): boolean {
  const { machine } = warp;
  let hasRun = false;
  while (machine.instructions <= machine.pauseAt) {
    const path = takePath(warp);
    if (path) runPath(warp, path);
    else if (warp.paths.length === 0 || !completeMeeting(warp)) break;
    hasRun = true;
  }
  return hasRun;
}
