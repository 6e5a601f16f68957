import { append } from '@asmgold/base';
import { firstLane } from '../lanes.js';
import { LANE_WORDS } from '../memory/access.js';
import { alignUp, originOf, STACK_START } from '../memory/addresses.js';
import { makeRoom, registers } from '../wasm/host.js';
import { copySlot, getWord, setWord } from './slots.js';
import type { Compiled, Frame, Machine, Passed, Warp } from './state.js';

/** The start of the registers' memory is for steps that need room for a moment. */
export const SCRATCH_BYTES = 8192;
export const STACK_ALIGNMENT = 128;

function newBase(machine: Machine, { constants, frameBytes }: Compiled): number {
  const base = alignUp(machine.registersEnd + constants.byteLength, 64);
  machine.pool.charge(base + frameBytes - machine.registersEnd);
  machine.registersEnd = base + frameBytes;
  makeRoom(machine.registersEnd);
  registers.words.set(constants, (base >> 2) - constants.length);
  return base;
}

export function enter(warp: Warp, code: Compiled, lanes: number, call?: Frame['call']): Frame {
  const { machine } = warp;
  const base = machine.spareFrames.get(code)?.pop() ?? newBase(machine, code);
  const stackStart = alignUp(call?.caller.stackEnd ?? STACK_START, STACK_ALIGNMENT);
  const depth = call ? call.caller.depth + 1 : 0;
  const frame = { code, base, stackStart, stackEnd: stackStart + code.stackBytes, depth, lanes, call };
  for (const [at, bytes] of code.unsettled)
    registers.words.fill(machine.junk, (base + at) >> 2, (base + at + bytes) >> 2);
  for (const start of code.starts) start(warp, frame);
  return frame;
}

export function leave({ machine }: Warp, frame: Frame, lanes: number): void {
  frame.lanes &= ~lanes;
  if (frame.lanes === 0) append(machine.spareFrames, frame.code, frame.base);
}

export function resume(warp: Warp, frame: Frame, next: number, mask: number): void {
  warp.paths.push({ frame, next, mask, wait: undefined, isEarly: false });
}

export function exit(warp: Warp, mask: number, innermost: Frame): void {
  for (let frame: Frame | undefined = innermost; frame; frame = frame.call?.caller) leave(warp, frame, mask);
  warp.order.live &= ~mask;
  warp.machine.access.changes++;
}

function locateOnStack(warp: Warp, frame: Frame, offset: number, mask: number, site: number) {
  const request = { site, size: 4, isStrong: false, isGlobal: false };
  warp.stackEnd = frame.stackEnd;
  warp.machine.access.addresses.fill(originOf('local') + frame.stackStart + offset);
  warp.machine.access.locate(warp, request, mask);
  return request;
}

/** A word of what is passed in several registers is in the first that does not end before it. */
function slotWith({ slots }: Extract<Passed, { slots: unknown }>, word: number) {
  const words = Math.max(slots[0]!.storage >> 5, 1);
  return [slots[Math.floor(word / words)], word % words] as const;
}

/** Puts one word of each lane's value in the first word of its `access.data`. */
export function takeWord(warp: Warp, frame: Frame, from: Passed, word: number, mask: number, site: number): void {
  const { access } = warp.machine;
  const [slot, part] = 'slots' in from ? slotWith(from, word) : [];
  if ('offset' in from) locateOnStack(warp, frame, from.offset + 4 * word, mask, site);
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const lane = firstLane(rest);
    access.data[LANE_WORDS * lane] =
      'offset' in from ? access.word(lane, 0) : slot ? getWord(frame.base, slot, lane, part) : 0;
  }
}

export function putWord(warp: Warp, frame: Frame, to: Passed, word: number, mask: number, site: number): void {
  const { access } = warp.machine;
  if ('offset' in to) {
    access.write(warp, locateOnStack(warp, frame, to.offset + 4 * word, mask, site), mask);
    return;
  }
  const [slot, part] = slotWith(to, word);
  for (let rest = slot ? mask : 0; rest !== 0; rest &= rest - 1) {
    setWord(frame.base, slot!, firstLane(rest), access.data[LANE_WORDS * firstLane(rest)]!, part);
  }
}

export function pass(
  warp: Warp,
  [source, from]: [Frame, Passed],
  [target, to]: [Frame, Passed],
  mask: number,
  site: number,
): void {
  if ('slots' in from && 'slots' in to && from.slots.length === to.slots.length) {
    for (const [at, slot] of from.slots.entries()) copySlot(source.base, slot, target.base, to.slots[at]!, mask);
    return;
  }
  for (let word = 0; 4 * word < Math.min(from.size, to.size); word++) {
    takeWord(warp, source, from, word, mask, site);
    putWord(warp, target, to, word, mask, site);
  }
}
