// The part of a loop that steers it: the integer code that leads to its branches and to the values that it carries.
// Evaluating that alone is enough to count the loop's trips, at a small part of the cost.
import { append } from '@asmgold/base';
import type { Loop } from '@asmgold/ir';
import { isIntegerCode, turningPoints } from './loop-shapes.js';
import { carriedBy, type Program } from './program.js';
import { MEMORY } from './storage.js';

export interface Slice {
  /** The statements to evaluate. */
  positions: Set<number>;
  /** The slots that those may read. */
  slots: Set<number>;
  /** For each other statement that writes such slots, which. Memory is not followed. */
  unknowns: Map<number, number[]>;
}

export function sliceOf(program: Program, loop: Loop): Slice {
  const { body, footprints } = program;
  const carried = [loop.header, ...turningPoints(program, loop)].flatMap((block) => carriedBy(program, loop, block));
  const slice: Slice = { positions: new Set(), slots: new Set([...MEMORY, ...carried]), unknowns: new Map() };
  const follow = (position: number) => {
    slice.positions.add(position);
    for (const slot of footprints[position]!.reads) slice.slots.add(slot);
  };
  const writers = new Map<number, number[]>();
  for (const { start, end, exit } of loop.blocks) {
    if (exit) follow(end - 1);
    for (let position = start; position < end; position++) {
      for (const slot of footprints[position]!.writes) if (!MEMORY.includes(slot)) append(writers, slot, position);
    }
  }
  for (const slot of slice.slots) {
    for (const position of writers.get(slot) ?? []) {
      if (isIntegerCode(program, body[position]!)) follow(position);
      else append(slice.unknowns, position, slot);
    }
  }
  return slice;
}
