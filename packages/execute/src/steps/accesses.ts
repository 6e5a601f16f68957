// Loads, stores, atomics and fences.
import { hash } from '../hash.js';
import { ALL_LANES, firstLane, LANES } from '../lanes.js';
import { copySlot, getWord, type Slot, setWord } from '../machine/slots.js';
import type { Warp } from '../machine/state.js';
import { type Access, LANE_WORDS, type Request } from '../memory/access.js';
import { registers } from '../wasm/host.js';
import { addressFrom, fillAddresses, isUniform } from './addressing.js';
import { allowOnly, has, type Lower, type Lowering, NOTHING, required } from './lowering.js';
import { combine, combinerOf } from './pure.js';

/** The ends of a warp stand for all of it where every lane reads one address. */
const END_LANES = 0x80000001 | 0;

/** With the size of one element. */
function requestOf({ semantics, site }: Lowering): [Request, bytes: number] {
  const { types, lanes, order = 'weak', space, category } = semantics;
  const bytes = required(types.length === 1 && types[0]!.width >= 8 && types[0]).width / 8;
  required([1, 2, 4, 8, 16, 32].includes(bytes * lanes));
  return [
    { site, size: bytes * lanes, isStrong: category === 'atomic' || order !== 'weak', isGlobal: space === 'global' },
    bytes,
  ];
}

/** A strong read learns what the writers knew. A relaxed one needs a fence too, which old code often does without. */
function observe(warp: Warp, mask: number): void {
  warp.order.acquire(mask, warp.machine.access.released(mask));
}

export function poll(warp: Warp): void {
  warp.polls++;
  warp.machine.polls++;
}

function publisher({ semantics: { order } }: Lowering) {
  const releases = order === 'release' || order === 'acq_rel';
  return (warp: Warp, mask: number) =>
    warp.machine.access.release(mask, releases ? warp.order.release(mask) : warp.order.fencedBy(mask));
}

/** From the located element at `at` to a lane of a register, which may be wider. */
function loadLane(
  access: Access,
  at: number,
  bytes: number,
  isSigned: boolean,
  base: number,
  slot: Slot,
  lane: number,
): void {
  const spare = Math.max(32 - 8 * bytes, 0);
  const first = isSigned ? (access.word(lane, at) << spare) >> spare : (access.word(lane, at) << spare) >>> spare;
  setWord(base, slot, lane, first);
  for (let word = 1; 32 * word < slot.storage; word++) {
    setWord(base, slot, lane, 4 * word < bytes ? access.word(lane, at + 4 * word) : isSigned ? first >> 31 : 0, word);
  }
}

/** From a lane of a register to the element at `at` in what will be stored. Elements must come in order. */
export function stageLane({ data }: Access, at: number, bytes: number, base: number, slot: Slot, lane: number): void {
  const index = LANE_WORDS * lane + (at >> 2);
  data[index] = (data[index]! & ~(-1 << (at << 3))) | (getWord(base, slot, lane) << (at << 3));
  for (let word = 1; 4 * word < bytes; word++) data[index + word] = getWord(base, slot, lane, word);
}

function spreadFirstLane(base: number, { at, storage }: Slot): void {
  const { words } = registers;
  const first = (base + at) >> 2;
  const stride = storage >> 5;
  for (let word = 0; word < stride; word++) {
    const value = words[first + word]!;
    for (let index = first + word; index < first + stride * LANES; index += stride) words[index] = value;
  }
}

export const load: Lower = (lowering) => {
  const { operands, semantics, destination, sources } = lowering;
  allowOnly(lowering, 'mmio');
  const [request, bytes] = requestOf(lowering);
  const type = semantics.types[0]!;
  const isSigned = type.kind === 'signed';
  const source = sources[0]?.kind === 'other' && sources[0].text === '{}.unified' ? sources[0].items[0] : sources[0];
  const address = addressFrom(lowering, source, semantics.space);
  const slots = operands.exactly(semantics.lanes, operands.writable(destination), type);
  const mayBroadcast = !request.isStrong && semantics.space !== 'local' && slots.every(({ storage }) => storage <= 64);
  const isWords = bytes === 4 && slots.every(({ storage }) => storage === 32);
  // A call copies a struct's padding with it, which is no fault of the program's.
  const isChecked = !semantics.space?.startsWith('param');

  function broadcast(warp: Warp, base: number): boolean {
    const { access } = warp.machine;
    fillAddresses(access.addresses, address, base, END_LANES);
    access.locate(warp, request, END_LANES);
    if (access.pages[0]!.region.space === 'local') return false;
    if (isChecked) access.read(warp, request, END_LANES);
    access.count(request, 1);
    for (let element = 0; element < slots.length; element++) {
      loadLane(access, element * bytes, bytes, isSigned, base, slots[element]!, 0);
      spreadFirstLane(base, slots[element]!);
    }
    return true;
  }

  return {
    act(warp, mask, base) {
      if (mask === ALL_LANES && mayBroadcast && isUniform(address, base) && broadcast(warp, base)) return;
      const { access } = warp.machine;
      fillAddresses(access.addresses, address, base, mask);
      access.locate(warp, request, mask);
      if (request.isStrong) {
        observe(warp, mask);
        poll(warp);
      }
      if (isChecked) access.read(warp, request, mask);
      access.count(request, mask);
      const { words } = registers;
      for (let element = 0; element < slots.length; element++) {
        const slot = slots[element]!;
        const first = (base + slot.at) >> 2;
        for (let rest = mask; rest !== 0; rest &= rest - 1) {
          const lane = firstLane(rest);
          if (isWords) words[first + lane] = access.word(lane, 4 * element);
          else loadLane(access, element * bytes, bytes, isSigned, base, slot, lane);
        }
      }
    },
  };
};

export const store: Lower = (lowering) => {
  const { operands, semantics, sources } = lowering;
  allowOnly(lowering, 'mmio');
  const [request, bytes] = requestOf(lowering);
  const address = addressFrom(lowering, sources[0], semantics.space);
  required(sources[1]?.kind !== 'vector' || sources[1].items.every(({ kind }) => kind !== 'sink'));
  const slots = operands.exactly(semantics.lanes, sources[1], semantics.types[0]);
  const publish = publisher(lowering);
  return {
    act(warp, mask, base) {
      const { access } = warp.machine;
      fillAddresses(access.addresses, address, base, mask);
      access.locate(warp, request, mask);
      for (let element = 0; element < slots.length; element++) {
        for (let rest = mask; rest !== 0; rest &= rest - 1) {
          stageLane(access, element * bytes, bytes, base, slots[element]!, firstLane(rest));
        }
      }
      access.write(warp, request, mask);
      access.count(request, mask);
      if (request.isStrong) publish(warp, mask);
    },
  };
};

export const atomic: Lower = (lowering) => {
  const { operands, semantics, destination, sources } = lowering;
  allowOnly(lowering, 'and or xor cas exch add inc dec min max noftz');
  const [request, bytes] = requestOf(lowering);
  const [type, { lanes }] = [semantics.types[0], semantics];
  const address = addressFrom(lowering, sources[0], semantics.space);
  const values = (has(lowering, 'cas') ? [1, 2] : [1]).map((at) => operands.exactly(lanes, sources[at], type));
  const isKept = destination !== undefined && destination.kind !== 'sink';
  const results = isKept ? operands.exactly(lanes, operands.writable(destination), type) : [];
  const combiner = combinerOf(lowering, values.length);
  const publish = publisher(lowering);

  function update(warp: Warp, base: number, lane: number): void {
    const { access } = warp.machine;
    for (let element = 0; element < lanes; element++) {
      loadLane(access, element * bytes, bytes, false, 0, combiner.old, lane);
      for (let at = 0; at < values.length; at++)
        copySlot(base, values[at]![element]!, 0, combiner.sources[at]!, 1 << lane);
      combine(combiner, 1 << lane);
      stageLane(access, element * bytes, bytes, 0, combiner.result, lane);
    }
    for (let element = 0; element < results.length; element++) {
      loadLane(access, element * bytes, bytes, false, base, results[element]!, lane);
    }
    access.write(warp, request, 1 << lane);
  }

  return {
    act(warp, mask, base) {
      const { access, noise } = warp.machine;
      fillAddresses(access.addresses, address, base, mask);
      access.locate(warp, request, mask);
      observe(warp, mask);
      if (isKept) poll(warp);
      access.read(warp, request, mask);
      const turn = noise === 0 ? 0 : hash(noise, warp.order.id) & 31;
      for (let at = 0; at < LANES; at++) if ((mask >>> (at ^ turn)) & 1) update(warp, base, at ^ turn);
      access.count(request, mask);
      publish(warp, mask);
    },
  };
};

export const fence: Lower = (lowering) =>
  has(lowering, 'proxy') || lowering.semantics.order === 'acquire'
    ? NOTHING
    : { act: (warp, mask) => warp.order.fence(mask) };
