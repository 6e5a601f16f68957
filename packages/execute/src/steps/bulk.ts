// Hopper's bulk and tensor copies, and the stores that signal an mbarrier.
import { cached } from '@asmgold/base';
import { decode } from '@asmgold/isa';
import { heap, LANE_WORDS } from '../core/heap.js';
import { linkRoutines } from '../core/instance.js';
import { firstLane, forEachLane } from '../lanes.js';
import { bytesOfType, floatBytes, isFloatType } from '../launch/elements.js';
import { MOST_SHARED_BYTES } from '../launch/shape.js';
import { readTensorMap, swizzled, TENSOR_MAP_BYTES, TENSOR_MAP_FIELDS, type Tensor } from '../launch/tensor-map.js';
import { getWord, type Slot, setWord } from '../machine/slots.js';
import type { Warp } from '../machine/state.js';
import { originOf, ownPart, RANK_SHIFT, WINDOW, WINDOW_BYTES } from '../memory/addresses.js';
import { bytesOf } from '../memory/region.js';
import { stageLane } from './accesses.js';
import { addressAt, addressFrom } from './addressing.js';
import { Groups, grouping } from './copies.js';
import {
  actorAt,
  allowOnly,
  constantOperand,
  has,
  illegal,
  type Lower,
  type Lowering,
  NOTHING,
  required,
} from './lowering.js';
import { barrierAt } from './mbarrier.js';
import { type Combiner, combine, combinerOf } from './pure.js';
import {
  consecutive,
  forEachBatch,
  plainRequest,
  readBytes,
  readUnits,
  type Units,
  writeBytes,
  writeUnits,
} from './units.js';

const REDUCTIONS = ['add', 'min', 'max', 'inc', 'dec', 'and', 'or', 'xor'];
const KNOWN = [
  'async bulk reduce tensor tile 1d 2d 3d 4d 5d noftz',
  'bulk_group mbarrier::complete_tx::bytes multicast::cluster cta_group::1',
  ...REDUCTIONS,
].join(' ');

class BulkCopies extends Groups {}

/** Units of `size` bytes at both ends. What has no source is zero, or else `filler`. */
interface Route {
  size: number;
  from: number[];
  to: number[];
  filler?: Uint8Array | undefined;
  /** Of the elements, for a reduction. */
  type?: string | undefined;
}

const reducers = new Map<string, Combiner | undefined>();

/** A tensor's type is in its map, so this may be wanted only once the kernel runs. */
function reducer(operation: string, type: string): Combiner | undefined {
  return cached(reducers, `${operation} ${type}`, () => {
    const decoded = decode({
      kind: 'instruction',
      line: 0,
      opcode: 'red',
      modifiers: ['shared', operation, type],
      operands: [],
    });
    const combiner = decoded.combine && combinerOf(decoded, 1);
    linkRoutines();
    return combiner;
  });
}

/** The units are single elements. */
function reduceUnits(warp: Warp, units: Units, bytes: Uint8Array, combiner: Combiner): void {
  const { access } = warp.machine;
  const { size } = units.request;
  const request = { ...units.request, isStrong: true };
  forEachBatch(warp, units, (mask, first) => {
    forEachLane(mask, (at) => {
      bytesOf(heap.data).set(bytes.subarray((first + at) * size, (first + at + 1) * size), 4 * LANE_WORDS * at);
      for (let word = 0; 4 * word < size; word++) {
        setWord(0, combiner.old, at, access.word(at, 4 * word), word);
        setWord(0, combiner.sources[0]!, at, heap.data[LANE_WORDS * at + word]!, word);
      }
    });
    combine(combiner, mask);
    forEachLane(mask, (at) => stageLane(0, size, 0, combiner.result, at));
    access.write(warp, request, mask, units.segment, units.lane);
  });
}

/** The box's rows lie one after another in shared memory, each as long as the swizzle if there is one. */
function boxUnits(tensor: Tensor, corner: readonly number[], shared: number, byElement: boolean) {
  const element = bytesOfType(tensor.type);
  const isRagged = (tensor.sizes[0]! * element) % 16 !== 0 && corner[0]! + tensor.box[0]! > tensor.sizes[0]!;
  const size = byElement || isRagged ? element : 16;
  const isInside = (dimension: number, at: number) => at >= 0 && at < tensor.sizes[dimension]!;
  let rows = [tensor.address];
  for (let dimension = 1; dimension < corner.length; dimension++) {
    const step = tensor.elementStrides[dimension]!;
    const inner = rows;
    rows = consecutive(corner[dimension]!, Math.ceil(tensor.box[dimension]! / step), step).flatMap((at) =>
      inner.map((row) => (isInside(dimension, at) ? row + at * tensor.strides[dimension]! : Number.NaN)),
    );
  }
  const rowBytes = tensor.box[0]! * element;
  const [inTensor, inShared]: [number[], number[]] = [[], []];
  const own = ownPart(shared);
  for (const [index, row] of rows.entries()) {
    for (let byte = 0; byte < rowBytes; byte += size) {
      const column = corner[0]! + byte / element;
      inTensor.push(isInside(0, column) ? row + column * element : Number.NaN);
      inShared.push(shared - own + swizzled(own + index * (tensor.swizzle || rowBytes) + byte, tensor.swizzle));
    }
  }
  return { size, inTensor, inShared };
}

type Router = (warp: Warp, lane: number, base: number) => Route;

function tensorRouter(lowering: Lowering, reduces: boolean): Router {
  const { operands, sources, semantics, site } = lowering;
  const isLoad = semantics.space !== 'global';
  const [tensorOperand, sharedOperand] = isLoad ? [sources[1], sources[0]] : [sources[0], sources[1]];
  const [map, shared] = [
    addressFrom(lowering, tensorOperand, undefined),
    addressFrom(lowering, sharedOperand, 'shared'),
  ];
  const coordinates = required(tensorOperand?.kind === 'address' && tensorOperand).rest.flatMap((item) =>
    operands.all(item),
  );
  return (warp, lane, base) => {
    const refuse = (why: string) => illegal(warp, 1 << lane, site, why);
    const place = addressAt(map, base, lane);
    if ([WINDOW.local, WINDOW.shared].includes(Math.floor(place / WINDOW_BYTES)))
      refuse('a tensor map must be in global or constant memory, or in a parameter of the kernel');
    const tensor = readTensorMap(readBytes(warp, lane, site, place, TENSOR_MAP_BYTES, 16));
    if (typeof tensor === 'string') return refuse(`the operand ${tensor}`);
    const corner = coordinates.map((slot) => getWord(base, slot, lane));
    const start = addressAt(shared, base, lane);
    const element = bytesOfType(tensor.type);
    if (corner.length !== tensor.sizes.length) refuse(`the tensor map has ${tensor.sizes.length} dimensions`);
    if (start % 128 !== 0) refuse('a box in shared memory must be aligned to 128 bytes');
    if ((corner[0]! * element) % 16 !== 0) refuse('a box must start at a multiple of 16 bytes in its row');
    if (tensor.box.reduce((bytes, size) => bytes * size, element) > MOST_SHARED_BYTES)
      refuse('the box is larger than shared memory');
    const { size, inTensor, inShared } = boxUnits(tensor, corner, start, reduces || tensor.fillsWithNaN);
    const filler = tensor.fillsWithNaN && isFloatType(tensor.type) ? floatBytes(tensor.type, Number.NaN) : undefined;
    return isLoad
      ? { size, from: inTensor, to: inShared, filler }
      : { size, from: inShared, to: inTensor, type: tensor.type };
  };
}

function flatRouter(lowering: Lowering, reduces: boolean): Router {
  const { operands, sources, semantics, site } = lowering;
  const [to, from] = [0, 1].map((at) => addressFrom(lowering, sources[at], required(semantics.spaces[at])));
  const length = operands.one(sources[2]);
  const type = reduces ? required(semantics.types[0]) : undefined;
  const size = type ? type.width / 8 : 16;
  return (warp, lane, base) => {
    const bytes = getWord(base, length, lane) >>> 0;
    if (bytes % 16 !== 0 || bytes > MOST_SHARED_BYTES)
      illegal(warp, 1 << lane, site, `a bulk copy cannot move ${bytes} bytes`);
    const units = (start: number) =>
      start % 16 === 0 || size === 16
        ? consecutive(start, bytes / size, size)
        : illegal(warp, 1 << lane, site, 'a bulk reduction needs addresses that are multiples of 16');
    return { size, from: units(addressAt(from!, base, lane)), to: units(addressAt(to!, base, lane)), type: type?.name };
  };
}

const inBlock = (address: number, rank: number) => originOf('shared') + ((rank + 1) << RANK_SHIFT) + ownPart(address);

const copy: Lower = (lowering) => {
  const { operands, sources, site } = lowering;
  allowOnly(lowering, KNOWN);
  const operation = REDUCTIONS.find((word) => has(lowering, word));
  const isTensor = has(lowering, 'tensor');
  const route = (isTensor ? tensorRouter : flatRouter)(lowering, operation !== undefined);
  const [barrierOperand, ranksOperand] = sources.slice(isTensor ? 2 : 3);
  const barrier = has(lowering, 'bulk_group') ? undefined : addressFrom(lowering, barrierOperand, 'shared');
  const ranks = has(lowering, 'multicast::cluster') ? operands.one(ranksOperand) : undefined;

  function move(
    warp: Warp,
    lane: number,
    { size, from, to, filler, type }: Route,
    reading: number,
    writing: number,
  ): number {
    const request = plainRequest(site, size);
    warp.block.cluster.openCopies.set(reading, actorAt(warp, 1 << lane, site));
    const bytes = readUnits(warp, { request, addresses: from, lane, segment: reading });
    if (filler) for (const [at, address] of from.entries()) if (Number.isNaN(address)) bytes.set(filler, at * size);
    const units = { request, addresses: to, lane, segment: writing };
    if (operation === undefined) writeUnits(warp, units, bytes);
    else
      reduceUnits(
        warp,
        units,
        bytes,
        reducer(operation, type!) ?? illegal(warp, 1 << lane, site, `${type} has no ${operation}`),
      );
    return bytes.length;
  }

  function signal(warp: Warp, lane: number, way: Route, address: number): void {
    const target = barrierAt(warp, lane, site, address);
    const segment = warp.machine.timeline.beginInFlight(warp.order.id);
    target.receive(segment, move(warp, lane, way, segment, segment));
  }

  return {
    act(warp, mask, base) {
      forEachLane(mask, (lane) => {
        const way = route(warp, lane, base);
        if (barrier === undefined) {
          const groups = warp.state.get(BulkCopies);
          move(warp, lane, way, groups.issue(warp, 1 << lane, true), groups.issue(warp, 1 << lane));
        } else if (ranks === undefined) signal(warp, lane, way, addressAt(barrier, base, lane));
        else {
          forEachLane(getWord(base, ranks, lane) & 0xffff, (rank) => {
            const to = way.to.map((address) => inBlock(address, rank));
            signal(warp, lane, { ...way, to }, inBlock(addressAt(barrier, base, lane), rank));
          });
        }
      });
    },
  };
};

export const bulkCopy: Lower = (lowering) => {
  if (has(lowering, 'prefetch')) return NOTHING;
  return lowering.sources.length < 2 ? grouping(BulkCopies)(lowering) : copy(lowering);
};

function bytesIn(base: number, slots: readonly Slot[], size: number, lane: number): Uint8Array {
  return bytesOf(
    Int32Array.from(
      slots.flatMap((slot) => consecutive(0, size / 4, 1).map((word) => getWord(base, slot, lane, word))),
    ),
  );
}

/** `st.async` and `red.async`. */
export const signallingStore: Lower = (lowering) => {
  const { operands, sources, semantics, site } = lowering;
  allowOnly(lowering, KNOWN);
  const type = required(semantics.types[0]);
  required(type.width >= 32 && type.width * semantics.lanes <= 256);
  const [to, barrier] = [0, 2].map((at) => addressFrom(lowering, sources[at], semantics.space));
  const values = operands.exactly(semantics.lanes, sources[1], type);
  const operation = REDUCTIONS.find((word) => has(lowering, word));
  const combiner = operation === undefined ? undefined : required(reducer(operation, type.name));
  return {
    act(warp, mask, base) {
      forEachLane(mask, (lane) => {
        const target = barrierAt(warp, lane, site, addressAt(barrier!, base, lane));
        const bytes = bytesIn(base, values, type.width / 8, lane);
        const segment = warp.machine.timeline.beginInFlight(warp.order.id);
        const units = {
          request: plainRequest(site, bytes.length),
          addresses: [addressAt(to!, base, lane)],
          lane,
          segment,
        };
        if (combiner) reduceUnits(warp, units, bytes, combiner);
        else writeUnits(warp, units, bytes);
        target.learn(warp.order.release(1 << lane));
        target.receive(segment, bytes.length);
      });
    },
  };
};

/** `st.bulk`, which writes zeros. */
export const clear: Lower = (lowering) => {
  const { operands, sources, semantics, site } = lowering;
  const [to, length] = [addressFrom(lowering, sources[0], semantics.space), operands.one(sources[1])];
  return {
    act(warp, mask, base) {
      forEachLane(mask, (lane) => {
        const bytes = getWord(base, length, lane) >>> 0;
        if (bytes % 8 !== 0 || bytes > MOST_SHARED_BYTES)
          illegal(warp, 1 << lane, site, `it cannot clear ${bytes} bytes`);
        writeBytes(warp, lane, site, addressAt(to, base, lane), new Uint8Array(bytes), 8);
      });
    },
  };
};

export const tensorMap: Lower = (lowering) => {
  const { operands, sources, semantics, site } = lowering;
  const map = addressFrom(lowering, sources[0], semantics.space);
  if (has(lowering, 'cp_fenceproxy')) {
    const from = addressFrom(lowering, sources[1], 'shared');
    const act = (warp: Warp, mask: number, base: number) => {
      const lane = firstLane(mask);
      warp.order.sync(mask);
      const bytes = readBytes(warp, lane, site, addressAt(from, base, lane), TENSOR_MAP_BYTES, 16);
      writeBytes(warp, lane, site, addressAt(map, base, lane), bytes, 16);
      warp.order.sync(mask);
    };
    return { meeting: { act } };
  }
  const [, field] = required(Object.entries(TENSOR_MAP_FIELDS).find(([name]) => has(lowering, name)));
  const type = required(semantics.types[0]);
  const size = type.width / 8;
  const offset = field + (sources.length > 2 ? size * constantOperand(lowering, 1) : 0);
  const value = operands.one(sources.at(-1), type);
  return {
    act(warp, mask, base) {
      forEachLane(mask, (lane) =>
        writeBytes(warp, lane, site, addressAt(map, base, lane) + offset, bytesIn(base, [value], size, lane)),
      );
    },
  };
};
