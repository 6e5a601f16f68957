// Hints, which change nothing here, and the few instructions on addresses that are not pure.
import { firstLane, forEachLane, groupLanes } from '../lanes.js';
import { resume } from '../machine/frames.js';
import { fillWord, getNumber, getWord, setNumber } from '../machine/slots.js';
import { alignUp, MOST_STACK_BYTES, ownPart, RANK_SHIFT } from '../memory/addresses.js';
import { poll } from './accesses.js';
import { illegal, type Lower, NOTHING } from './lowering.js';

export const hint: Lower = () => NOTHING;

export const sleep: Lower = () => ({ act: poll });

export const createPolicy: Lower = ({ operands, destination }) => {
  const policy = operands.one(operands.writable(destination));
  return { act: (_, mask, base) => fillWord(base, policy, mask, 0) };
};

export const mapAddress: Lower = ({ operands, destination, sources, semantics, site }) => {
  const [type] = semantics.types;
  const [result, address, rank] = [
    operands.one(operands.writable(destination), type),
    operands.one(sources[0], type),
    operands.one(sources[1]),
  ];
  return {
    act(warp, mask, base) {
      forEachLane(mask, (lane) => {
        const target = getWord(base, rank, lane) >>> 0;
        if (target >= warp.block.cluster.blocks.length)
          illegal(warp, 1 << lane, site, `the cluster has no block ${target}`);
        const window = getWord(base, address, lane, 1) * 2 ** 32;
        setNumber(base, result, lane, window + ((target + 1) << RANK_SHIFT) + ownPart(getWord(base, address, lane)));
      });
    },
  };
};

export const getRank: Lower = ({ operands, destination, sources, semantics }) => {
  const [result, address] = [
    operands.one(operands.writable(destination)),
    operands.one(sources[0], semantics.types[0]),
  ];
  return {
    act({ block }, mask, base) {
      forEachLane(mask, (lane) =>
        setNumber(base, result, lane, (getWord(base, address, lane) >>> RANK_SHIFT || block.rank + 1) - 1),
      );
    },
  };
};

/** The lanes of a frame share its end, so it moves by the most that any asks for. */
export const allocateOnStack: Lower = ({ operands, destination, sources, semantics }) => {
  const [type] = semantics.types;
  const [result, size] = [operands.one(operands.writable(destination), type), operands.one(sources[0], type)];
  const alignment = sources[1]?.kind === 'integer' ? Math.max(Number(sources[1].value), 8) : 8;
  return {
    transfer(warp, mask, frame, next) {
      const start = alignUp(frame.stackEnd, alignment);
      forEachLane(mask, (lane) => {
        frame.stackEnd = Math.max(
          frame.stackEnd,
          Math.min(start + getNumber(frame.base, size, lane), MOST_STACK_BYTES),
        );
      });
      fillWord(frame.base, result, mask, start);
      resume(warp, frame, next, mask);
    },
  };
};

export const saveStack: Lower = ({ operands, destination }) => {
  const result = operands.one(operands.writable(destination));
  return { act: (warp, mask, base) => fillWord(base, result, mask, warp.stackEnd) };
};

export const restoreStack: Lower = ({ operands, sources }) => {
  const saved = operands.one(sources[0]);
  return {
    transfer(warp, mask, frame, next) {
      const endOf = (lane: number) => getNumber(frame.base, saved, lane);
      if (groupLanes(mask, endOf)[0] === frame.lanes) frame.stackEnd = Math.min(frame.stackEnd, endOf(firstLane(mask)));
      resume(warp, frame, next, mask);
    },
  };
};
