import { heap, LANE_WORDS } from '../core/heap.js';
import { firstLane } from '../lanes.js';
import { alignUp, originOf, STACK_START } from '../memory/addresses.js';
import { copySlot, getWord, setWord } from './slots.js';
import type { Compiled, Frame, Loaded, Machine, Passed, Warp } from './state.js';

export const STACK_ALIGNMENT = 128;

function load({ pool, loaded }: Machine, code: Compiled): Loaded {
  const records = pool.takeUnwritten(code.records.byteLength);
  heap.words.set(code.records, records / 4);
  loaded.set(code, { records, bases: [], spare: [] });
  return loaded.get(code)!;
}

function newBase({ pool }: Machine, { constants, frameBytes }: Compiled, { bases }: Loaded): number {
  const below = alignUp(constants.byteLength, 32);
  const base = pool.takeUnwritten(below + frameBytes) + below;
  heap.words.set(constants, base / 4 - constants.length);
  bases.push(base);
  return base;
}

export function enter(warp: Warp, code: Compiled, lanes: number, call?: Frame['call']): Frame {
  const { machine } = warp;
  const loaded = machine.loaded.get(code) ?? load(machine, code);
  const base = loaded.spare.pop() ?? newBase(machine, code, loaded);
  const stackStart = alignUp(call?.caller.stackEnd ?? STACK_START, STACK_ALIGNMENT);
  const depth = call ? call.caller.depth + 1 : 0;
  const frame = {
    code,
    base,
    records: loaded.records,
    stackStart,
    stackEnd: stackStart + code.stackBytes,
    depth,
    lanes,
    call,
  };
  for (const [at, bytes] of code.unsettled) heap.words.fill(machine.junk, (base + at) >>> 2, (base + at + bytes) >>> 2);
  for (const start of code.starts) start(warp, frame);
  return frame;
}

export function leave({ machine }: Warp, frame: Frame, lanes: number): void {
  frame.lanes &= ~lanes;
  if (frame.lanes === 0) machine.loaded.get(frame.code)!.spare.push(frame.base);
}

export function resume(warp: Warp, frame: Frame, next: number, mask: number): void {
  warp.paths.push({ frame, next, mask, wait: undefined, isEarly: false });
}

export function exit(warp: Warp, mask: number, innermost: Frame): void {
  for (let frame: Frame | undefined = innermost; frame; frame = frame.call?.caller) leave(warp, frame, mask);
  warp.order.live &= ~mask;
  warp.machine.access.noteChange();
}

function locateOnStack(warp: Warp, frame: Frame, offset: number, mask: number, site: number) {
  const request = { site, size: 4, isStrong: false, isGlobal: false };
  warp.stackEnd = frame.stackEnd;
  heap.addresses.fill(originOf('local') + frame.stackStart + offset);
  warp.machine.access.locate(warp, request, mask);
  return request;
}

/** A word of what is passed in several registers is in the first that does not end before it. */
function slotWith({ slots }: Extract<Passed, { slots: unknown }>, word: number) {
  const words = Math.max(slots[0]!.storage >> 5, 1);
  return [slots[Math.floor(word / words)], word % words] as const;
}

/** Puts one word of each lane's value in the first word of its `heap.data`. */
export function takeWord(warp: Warp, frame: Frame, from: Passed, word: number, mask: number, site: number): void {
  const { access } = warp.machine;
  const [slot, part] = 'slots' in from ? slotWith(from, word) : [];
  if ('offset' in from) locateOnStack(warp, frame, from.offset + 4 * word, mask, site);
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const lane = firstLane(rest);
    heap.data[LANE_WORDS * lane] =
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
    setWord(frame.base, slot!, firstLane(rest), heap.data[LANE_WORDS * firstLane(rest)]!, part);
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
