// Vector clocks whose entries stand for whole blocks and warps where they can, which keeps them short.

/** For each key, the time up to which its accesses are known to have happened. Never changed once made. */
export type Clock = ReadonlyMap<number, number>;

export const EVERYONE = -1;
export const blockKey = (block: number): number => 4 * block;
export const warpKey = (warp: number): number => 4 * warp + 1;
export const threadKey = (warp: number, lane: number): number => 4 * (32 * warp + lane) + 2;
/** An agent finishes asynchronous work for threads: an mbarrier, or a warpgroup's tensor cores. */
export const agentKey = (agent: number): number => 4 * agent + 3;

/**
 * Thousands of blocks that take one lock would make every join as slow as that. A longer clock is replaced by one that
 * knows all that happened so far: a race may then be missed, and none is made up.
 */
const MOST_KEYS = 160;

export const covers = (clock: Clock, key: number, time: number): boolean => (clock.get(key) ?? 0) >= time;

function includes(whole: Clock, part: Clock): boolean {
  const floor = whole.get(EVERYONE) ?? 0;
  for (const [key, time] of part) if (time > floor && (whole.get(key) ?? 0) < time) return false;
  return true;
}

export function join(a: Clock | undefined, b: Clock | undefined): Clock | undefined {
  if (a === undefined || b === undefined || a === b) return a ?? b;
  if (includes(a, b)) return a;
  if (includes(b, a)) return b;
  const both = new Map(a);
  for (const [key, time] of b) if ((both.get(key) ?? 0) < time) both.set(key, time);
  return both.size > MOST_KEYS ? new Map([[EVERYONE, Math.max(...both.values())]]) : both;
}
