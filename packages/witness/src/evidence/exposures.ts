// Some instructions shield others from what a run does not model. What a shield covered on the old side must be covered on
// the new one:
//
//   st.shared [tile], x;  fence.proxy.async;  cp.async.bulk [out], [tile]        covered
//   fence.proxy.async;  st.shared [tile], x;  cp.async.bulk [out], [tile]        the copy may read what was there before
import { type Both, both, SIDES } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import { codeOf, resizesRegisters } from '@asmgold/prove';
import { instructionsOf, type Subject, type Version } from '../subject.js';
import { leavesNoTrace } from './clocks.js';
import { ifModelled } from './paths.js';

type Test = (decoded: Decoded) => boolean;
type Blocks = Map<Block, Decoded[]>;

interface Hazard {
  /** What the new side does that the old did not. */
  doubt: string;
  isAtRisk: Test;
  isShield: Test;
  /** What the instructions at risk must be kept from: the start of the function before them, or something after them. */
  from: 'start' | 'end' | Test;
  /** The hazard arises only where some side has such an instruction. By default, a shield. */
  needs?: Test;
}

const spelled =
  (opcode: string, ...words: string[]): Test =>
  ({ semantics }) =>
    semantics.opcode === opcode && words.every((word) => semantics.words.includes(word));

const accessesIn =
  (...spaces: (string | undefined)[]): Test =>
  ({ semantics }) =>
    ['load', 'store', 'atomic', 'async-copy'].includes(semantics.category) &&
    semantics.spaces.concat(semantics.space ? [] : 'generic').some((it) => spaces.includes(it)) &&
    semantics.routine !== 'mbarrier' &&
    !semantics.words.some((word) => word.endsWith('_group') && word !== 'bulk_group');

const isBulkStore = spelled('cp', 'bulk', 'bulk_group');
const storesShared: Test = (it) =>
  it.semantics.category === 'store' && accessesIn('shared', 'shared::cta', 'generic')(it);
const readsThroughProxy: Test = (it) =>
  isBulkStore(it) || (it.semantics.asynchronous && it.semantics.entry.multiplies === true);
const mayReachPeer: Test = (it) =>
  it.semantics.category !== 'async-copy' && accessesIn('shared::cluster', 'generic')(it);
const PEER = { isAtRisk: mayReachPeer, isShield: spelled('barrier', 'cluster', 'wait'), needs: spelled('mapa') };

const HAZARDS: Hazard[] = [
  {
    doubt: 'more accesses come before griddepcontrol.wait',
    isAtRisk: accessesIn('global', 'generic'),
    isShield: spelled('griddepcontrol', 'wait'),
    from: 'start',
  },
  {
    doubt: 'more stores to shared memory reach an asynchronous reader with no proxy fence',
    isAtRisk: storesShared,
    isShield: spelled('fence', 'proxy', 'async'),
    from: readsThroughProxy,
    needs: readsThroughProxy,
  },
  {
    doubt: 'the block may end while a bulk copy still reads its shared memory',
    isAtRisk: isBulkStore,
    isShield: spelled('cp', 'bulk', 'wait_group'),
    from: 'end',
    needs: isBulkStore,
  },
  { doubt: "a block may reach into another's shared memory before that has started", ...PEER, from: 'start' },
  { doubt: "a block may reach into another's shared memory after that has ended", ...PEER, from: 'end' },
  {
    doubt: 'more barriers come before setmaxnreg, which may wait for the warps at them',
    isAtRisk: ({ semantics }) => semantics.routine === 'barrier' || isPoll({ semantics }),
    isShield: resizesRegisters,
    from: 'start',
  },
];

function isPoll({ semantics: { words } }: Pick<Decoded, 'semantics'>): boolean {
  return words.includes('try_wait') || words.includes('test_wait');
}

/** The instructions that some way joins to what they must be kept from, with no shield on it. */
function unshielded(blocks: Blocks, { isShield, from }: Pick<Hazard, 'isShield' | 'from'>): Set<Decoded> {
  const isForwards = from === 'start';
  const isOrigin = (block: Block) =>
    isForwards ? block.index === 0 : from === 'end' && (block.exit ? endsCleanly(block.exit.opcode) : !block.next);
  const open = new Set([...blocks.keys()].filter(isOrigin));
  const found = new Set<Decoded>();
  const pending = new Set(blocks.keys());
  for (const block of pending) {
    pending.delete(block);
    let isOpen = open.has(block);
    for (const decoded of isForwards ? blocks.get(block)! : blocks.get(block)!.toReversed()) {
      if (isOpen) found.add(decoded);
      isOpen = (typeof from === 'function' && from(decoded)) || (isOpen && !isShield(decoded));
    }
    for (const next of !isOpen ? [] : isForwards ? successorsOf(block) : block.predecessors) {
      if (!open.has(next)) pending.add(next);
      open.add(next);
    }
  }
  return found;
}

const endsCleanly = (opcode: string) => opcode === 'ret' || opcode === 'exit';

/** In bits, so that accesses may be split or joined. */
const weightOf = ({ semantics: { lanes, types, routine, shape, words } }: Decoded) =>
  routine === 'store matrix' && shape
    ? 32 * Number(words.find((word) => /^x\d$/.test(word))?.slice(1) ?? 1)
    : lanes * (types[0]?.width ?? 1);

function weigh({ reach }: Version, select: (blocks: Blocks) => Decoded[]): number {
  const all = reach.flatMap((fn) => ifModelled(() => select(codeOf(fn).blocks)) ?? []);
  return all.reduce((sum, decoded) => sum + weightOf(decoded), 0);
}

/** A run lets a wait block until it succeeds. A GPU may give up, and then the code must try again. */
function unrepeatedPolls(blocks: Blocks): Decoded[] {
  const repeated = unshielded(blocks, { isShield: (it) => !leavesNoTrace(it), from: isPoll });
  return [...blocks.values()].flat().filter((it) => isPoll(it) && !repeated.has(it));
}

/** What the new side leaves unshielded, if anything. */
export function newExposure(subject: Subject): string | undefined {
  const code = both((side) => instructionsOf(subject[side]));
  const grows = (select: (blocks: Blocks) => Decoded[]) => {
    const weights: Both<number> = both((side) => weigh(subject[side], select));
    return weights.new > weights.old;
  };
  if (code.new.some(isPoll) && grows(unrepeatedPolls)) return 'a wait for an mbarrier is not repeated if it fails';
  return HAZARDS.find(
    (hazard) =>
      SIDES.some((side) => code[side].some(hazard.needs ?? hazard.isShield)) &&
      grows((blocks) => [...unshielded(blocks, hazard)].filter(hazard.isAtRisk)),
  )?.doubt;
}
