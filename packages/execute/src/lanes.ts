// A set of a warp's lanes is a 32-bit mask. Hot loops walk one as `for (rest = mask; rest !== 0; rest &= rest - 1)`.

export const LANES = 32;
export const ALL_LANES = -1;

export const firstLane = (mask: number): number => 31 - Math.clz32(mask & -mask);

export const lastLane = (mask: number): number => 31 - Math.clz32(mask);

/** The first `count` lanes. */
export const lanesBelow = (count: number): number => (count >= LANES ? ALL_LANES : ~(-1 << count));

export function countLanes(mask: number): number {
  const pairs = mask - ((mask >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function forEachLane(mask: number, visit: (lane: number) => void): void {
  for (let rest = mask; rest !== 0; rest &= rest - 1) visit(firstLane(rest));
}

export function lanesWhere(mask: number, holds: (lane: number) => boolean): number {
  let found = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) if (holds(firstLane(rest))) found |= rest & -rest;
  return found;
}

/** Splits the lanes into groups that have one key. */
export function groupLanes(mask: number, keyOf: (lane: number) => unknown): number[] {
  const groups: number[] = [];
  for (let rest = mask; rest !== 0; rest &= ~groups.at(-1)!) {
    const key = keyOf(firstLane(rest));
    groups.push(lanesWhere(rest, (lane) => keyOf(lane) === key));
  }
  return groups;
}
