// Instructions that pass values between lanes. Those with `.sync` also order the lanes' accesses: the ISA does not
// promise that, but the lanes have met, and programs rely on it.
import type { Operand } from '@asmgold/ptx';
import { heap } from '../core/heap.js';
import { ALL_LANES, firstLane, forEachLane, groupLanes, LANES } from '../lanes.js';
import { fillWord, getWord, lanesSet, type Slot, setLanes, setWord } from '../machine/slots.js';
import type { Meeting } from '../machine/state.js';
import {
  allowOnly,
  B32,
  has,
  type Lower,
  type Lowering,
  type Plan,
  PRED,
  required,
  spellingOf,
  wordSlots,
} from './lowering.js';
import { combine, combinerOf } from './pure.js';

/** `d` or `d|p`; what is missing goes nowhere. */
function resultsOf({ operands, destination }: Lowering, type = B32): Slot[] {
  const sink: Operand = { kind: 'sink' };
  const [value, predicate = sink] = destination?.kind === 'pair' ? destination.items : [destination];
  return [operands.one(operands.writable(value), type), operands.one(operands.writable(predicate), PRED)];
}

/** `act` gets the member mask, then `reads`, then `writes`. Without `.sync` the lanes that are there take part. */
function together(lowering: Lowering, reads: Slot[], writes: Slot[], act: Meeting['act']): Plan {
  const { operands, sources, instruction } = lowering;
  if (!has(lowering, 'sync')) {
    const slots = [operands.constant(ALL_LANES, 32), ...reads, ...writes];
    return { act: (warp, mask, base) => act(warp, mask, base, slots) };
  }
  const members = operands.one(sources.at(-1));
  const synced: Meeting['act'] = (warp, mask, base, slots) => {
    warp.order.sync(mask);
    act(warp, mask, base, slots);
  };
  return { meeting: { key: spellingOf(instruction), members, reads: [members, ...reads], writes, act: synced } };
}

/** The lanes that act as one, by the member mask that they give. */
const teams = (mask: number, base: number, members: Slot) => groupLanes(mask, (lane) => getWord(base, members, lane));

const received = new Int32Array(LANES);

export const shuffle: Lower = (lowering) => {
  allowOnly(lowering, 'sync up down bfly idx');
  const mode = required(['up', 'down', 'bfly', 'idx'].find((word) => has(lowering, word)));
  const reads = [0, 1, 2].map((at) => lowering.operands.one(lowering.sources[at]));
  const results = resultsOf(lowering);
  wordSlots([...reads, results[0]!]);
  const [isUp, isDown, isButterfly] = ['up', 'down', 'bfly'].map((word) => word === mode);
  return together(lowering, reads, results, ({ machine }, mask, base, slots) => {
    const { words } = heap;
    const [value, selector, bounds] = [
      (base + slots[1]!.at) >>> 2,
      (base + slots[2]!.at) >>> 2,
      (base + slots[3]!.at) >>> 2,
    ];
    let valid = 0;
    for (let lane = 0; lane < LANES; lane++) {
      const b = words[selector + lane]! & 31;
      const segment = (words[bounds + lane]! >> 8) & 31;
      const bound = (lane & segment) | (words[bounds + lane]! & 31 & ~segment);
      let from = isButterfly ? lane ^ b : isDown ? lane + b : isUp ? lane - b : (lane & segment) | (b & ~segment);
      if (isUp ? from >= bound : from <= bound) valid |= 1 << lane;
      else from = lane;
      received[lane] = (mask >>> from) & 1 ? words[value + from]! : machine.junk;
    }
    const result = (base + slots[4]!.at) >>> 2;
    for (let lane = 0; lane < LANES; lane++) if ((mask >>> lane) & 1) words[result + lane] = received[lane]!;
    setLanes(base, slots[5]!, mask, valid);
  });
};

export const vote: Lower = (lowering) => {
  allowOnly(lowering, 'sync all any uni ballot');
  const [isBallot, isAny, isAll] = ['ballot', 'any', 'all'].map((word) => has(lowering, word));
  const reads = [lowering.operands.one(lowering.sources[0], PRED)];
  return together(
    lowering,
    reads,
    resultsOf(lowering, isBallot ? B32 : PRED),
    (_, mask, base, [members, opinion, result]) => {
      const opinions = lanesSet(base, opinion!);
      for (const team of teams(mask, base, members!)) {
        const ayes = opinions & team;
        if (isBallot) fillWord(base, result!, team, ayes);
        else setLanes(base, result!, team, -Number(isAny ? ayes !== 0 : ayes === team || (!isAll && ayes === 0)));
      }
    },
  );
};

export const match: Lower = (lowering) => {
  allowOnly(lowering, 'sync all any');
  const type = required(lowering.semantics.types[0]);
  const reads = [lowering.operands.one(lowering.sources[0], type)];
  const isAll = has(lowering, 'all');
  return together(lowering, reads, resultsOf(lowering), (_, mask, base, [members, value, result, isAgreed]) => {
    const keyOf = (lane: number) =>
      type.width === 64
        ? `${getWord(base, value!, lane)} ${getWord(base, value!, lane, 1)}`
        : getWord(base, value!, lane);
    for (const team of teams(mask, base, members!)) {
      for (const alike of groupLanes(team, keyOf)) {
        fillWord(base, result!, alike, isAll && alike !== team ? 0 : alike);
        setLanes(base, isAgreed!, alike, -Number(alike === team));
      }
    }
  });
};

export const reduce: Lower = (lowering) => {
  allowOnly(lowering, 'sync add min max and or xor NaN');
  const combiner = combinerOf(lowering, 1);
  const reads = [lowering.operands.one(lowering.sources[0], lowering.semantics.types[0])];
  return together(lowering, reads, resultsOf(lowering), (_, mask, base, [members, value, result]) => {
    for (const team of teams(mask, base, members!)) {
      let total = getWord(base, value!, firstLane(team));
      forEachLane(team & (team - 1), (lane) => {
        setWord(0, combiner.old, 0, total);
        setWord(0, combiner.sources[0]!, 0, getWord(base, value!, lane));
        combine(combiner, 1);
        total = getWord(0, combiner.result, 0);
      });
      fillWord(base, result!, team, total);
    }
  });
};

export const elect: Lower = (lowering) =>
  together(lowering, [], resultsOf(lowering), (_, mask, base, [members, leader, isLeader]) => {
    for (const team of teams(mask, base, members!)) {
      fillWord(base, leader!, team, firstLane(team));
      setLanes(base, isLeader!, team, team & -team);
    }
  });

export const activeMask: Lower = (lowering) => {
  const [result] = resultsOf(lowering);
  return { act: (_, mask, base) => fillWord(base, result!, mask, mask) };
};
