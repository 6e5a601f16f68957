// Loads, stores, atomics and fences.

import { parameterMovedBy } from '../compile/scalar-parameters.js';
import { heap, LANE_WORDS } from '../core/heap.js';
import { routineFor } from '../core/instance.js';
import { type AccessForm, loading, storing } from '../generate/accesses.js';
import { computing } from '../generate/routines.js';
import { hash } from '../hash.js';
import { firstLane, forEachLane, LANES } from '../lanes.js';
import { copySlot, getWord, type Slot, setWord } from '../machine/slots.js';
import type { Warp } from '../machine/state.js';
import type { Access, Request } from '../memory/access.js';
import { RANK_SHIFT } from '../memory/addresses.js';
import { type Address, addressFrom, fillAddresses } from './addressing.js';
import { allowOnly, has, type Lower, type Lowering, NOTHING, type Plan, required } from './lowering.js';
import { combine, combinerOf } from './pure.js';

/** With the size of one element. */
function requestOf({ semantics, site }: Lowering): [Request, bytes: number] {
  const { types, lanes, order = 'weak', space, category } = semantics;
  const bytes = required(types.length === 1 && types[0]!.width >= 8 && types[0]).width / 8;
  required(lanes <= 8 && [1, 2, 4, 8, 16, 32].includes(bytes * lanes));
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
export function stageLane(at: number, bytes: number, base: number, slot: Slot, lane: number): void {
  const { data } = heap;
  const index = LANE_WORDS * lane + (at >> 2);
  data[index] = (data[index]! & ~(-1 << (at << 3))) | (getWord(base, slot, lane) << (at << 3));
  for (let word = 1; 4 * word < bytes; word++) data[index + word] = getWord(base, slot, lane, word);
}

/** A plain access is all in generated code. */
function plain(lowering: Lowering, generate: typeof loading, address: Address, slots: Slot[], bytes: number): Plan {
  const { space, types, opcode } = lowering.semantics;
  required(address.offset === (address.offset | 0), 'its offset has over 32 bits');
  const form: AccessForm = {
    address: address.slot.storage,
    origin: address.origin,
    isGlobal: space === 'global',
    bytes,
    isSigned: types[0]!.kind === 'signed' && generate === loading,
    registers: slots.map(({ storage }) => storage),
    // A call copies a struct's padding with it, which is no fault of the program's.
    isChecked: generate === storing || !space?.startsWith('param'),
  };
  const key = `${opcode} ${form.address} ${form.origin} ${form.isGlobal} ${bytes} ${form.isSigned} ${form.registers} ${form.isChecked}`;
  return {
    routine: routineFor(key, () => generate(form)),
    operands: [address.slot.at, address.offset, ...slots.map(({ at }) => at)],
  };
}

/** An access to a parameter that is kept like a register is a copy. */
function parameterCopy({ operands, instruction, semantics }: Lowering): Plan | undefined {
  const moved = parameterMovedBy(instruction);
  const parameter = moved && operands.parameter(moved.symbol);
  if (!parameter) return undefined;
  const isLoad = instruction.opcode === 'ld';
  const value = operands.one(isLoad ? operands.writable(moved.value) : moved.value, semantics.types[0]);
  const only = [parameter.storage];
  const routine = routineFor(`copy ${only}`, () =>
    computing({ reads: only, writes: only, compute: (_, values) => values }),
  );
  return { routine, operands: isLoad ? [parameter.at, value.at] : [value.at, parameter.at] };
}

export const load: Lower = (lowering) => {
  const copy = parameterCopy(lowering);
  if (copy) return copy;
  const { operands, semantics, destination, sources } = lowering;
  allowOnly(lowering, 'mmio');
  const [request, bytes] = requestOf(lowering);
  const type = semantics.types[0]!;
  const source = sources[0]?.kind === 'other' && sources[0].text === '{}.unified' ? sources[0].items[0] : sources[0];
  const address = addressFrom(lowering, source, semantics.space);
  const slots = operands.exactly(semantics.lanes, operands.writable(destination), type);
  if (!request.isStrong) return plain(lowering, loading, address, slots, bytes);
  return {
    act(warp, mask, base) {
      const { access } = warp.machine;
      fillAddresses(address, base, mask);
      access.locate(warp, request, mask);
      observe(warp, mask);
      poll(warp);
      access.read(warp, request, mask);
      access.count(request, mask);
      for (const [element, slot] of slots.entries()) {
        forEachLane(mask, (lane) => loadLane(access, element * bytes, bytes, type.kind === 'signed', base, slot, lane));
      }
    },
  };
};

export const store: Lower = (lowering) => {
  const copy = parameterCopy(lowering);
  if (copy) return copy;
  const { operands, semantics, sources } = lowering;
  allowOnly(lowering, 'mmio');
  const [request, bytes] = requestOf(lowering);
  const address = addressFrom(lowering, sources[0], semantics.space);
  required(sources[1]?.kind !== 'vector' || sources[1].items.every(({ kind }) => kind !== 'sink'));
  const slots = operands.exactly(semantics.lanes, sources[1], semantics.types[0]);
  if (!request.isStrong) return plain(lowering, storing, address, slots, bytes);
  const publish = publisher(lowering);
  return {
    act(warp, mask, base) {
      const { access } = warp.machine;
      fillAddresses(address, base, mask);
      access.locate(warp, request, mask);
      for (const [element, slot] of slots.entries())
        forEachLane(mask, (lane) => stageLane(element * bytes, bytes, base, slot, lane));
      access.write(warp, request, mask);
      access.count(request, mask);
      publish(warp, mask);
    },
  };
};

/** And lie close together, since shared memory has a second address for its cluster. */
function addressesAscend(mask: number): boolean {
  const { addresses } = heap;
  let last = -1;
  for (let lane = 0; lane < LANES; lane++) {
    if (((mask >>> lane) & 1) === 0) continue;
    if (addresses[lane]! <= last) return false;
    last = addresses[lane]!;
  }
  return last - addresses[firstLane(mask)]! < 2 ** (RANK_SHIFT - 1);
}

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

  /** No two of the lanes have one address. */
  function update(warp: Warp, base: number, mask: number): void {
    const { access } = warp.machine;
    for (let element = 0; element < lanes; element++) {
      forEachLane(mask, (lane) => loadLane(access, element * bytes, bytes, false, 0, combiner.old, lane));
      for (let at = 0; at < values.length; at++) copySlot(base, values[at]![element]!, 0, combiner.sources[at]!, mask);
      combine(combiner, mask);
      forEachLane(mask, (lane) => stageLane(element * bytes, bytes, 0, combiner.result, lane));
    }
    for (let element = 0; element < results.length; element++)
      forEachLane(mask, (lane) => loadLane(access, element * bytes, bytes, false, base, results[element]!, lane));
    access.write(warp, request, mask);
  }

  return {
    act(warp, mask, base) {
      const { access, noise } = warp.machine;
      fillAddresses(address, base, mask);
      access.locate(warp, request, mask);
      observe(warp, mask);
      if (isKept) poll(warp);
      access.read(warp, request, mask);
      const turn = noise === 0 ? 0 : hash(noise, warp.order.id) & 31;
      if (addressesAscend(mask)) update(warp, base, mask);
      else for (let at = 0; at < LANES; at++) if ((mask >>> (at ^ turn)) & 1) update(warp, base, 1 << (at ^ turn));
      access.count(request, mask);
      publish(warp, mask);
    },
  };
};

export const fence: Lower = (lowering) =>
  has(lowering, 'proxy') || lowering.semantics.order === 'acquire'
    ? NOTHING
    : { act: (warp, mask) => warp.order.fence(mask) };
