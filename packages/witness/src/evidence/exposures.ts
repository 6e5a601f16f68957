// Some instructions shield others from what a run does not model. What a shield covered on the old side must be covered on
// the new one:
//
//   st.shared [tile], x;  fence.proxy.async;  cp.async.bulk [out], [tile]        covered
//   fence.proxy.async;  st.shared [tile], x;  cp.async.bulk [out], [tile]        the copy may read what was there before
import { type Both, both, SIDES } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import { type Code, resizesRegisters } from '@asmgold/prove';
import { instructionsOf, type Subject } from '../subject.js';
import { leavesNoTrace, pollsBarrier } from './clocks.js';
import { endsCleanly, foundIn } from './paths.js';

type Test = (decoded: Decoded) => boolean;

interface Hazard {
  /** What the new side does that the old did not. */
  doubt: string;
  isAtRisk: Test;
  isShield: Test;
  /** What the instructions at risk must be kept from: the start of the function before them, or something after them. */
  from: 'start' | 'end' | Test;
  /** The hazard arises only where some side has such an instruction. By default, a shield. */
  needs?: Test;
  /** Only some addresses are safe, so any change to the unshielded code counts. */
  mindsAddresses?: boolean;
}

const spelled =
  (opcode: string, ...words: string[]): Test =>
  ({ semantics }) =>
    semantics.opcode === opcode && words.every((word) => semantics.words.includes(word));

const isIn = ({ semantics }: Decoded, ...spaces: string[]) =>
  (semantics.space ? semantics.spaces : ['generic']).some((space) => spaces.includes(space));

const accessesIn =
  (...spaces: string[]): Test =>
  (it) =>
    it.sources.some(({ kind }) => kind === 'address') && isIn(it, ...spaces);

const writesIn =
  (...spaces: string[]): Test =>
  (it) =>
    (it.semantics.category === 'store' || it.semantics.category === 'atomic') && isIn(it, ...spaces);

const isBulkCopy = (it: Decoded) => spelled('cp', 'bulk')(it) && it.semantics.spaces.length === 2;
const landsSmallCopies: Test = (it) =>
  !spelled('cp', 'bulk')(it) && (spelled('cp', 'wait_group')(it) || spelled('cp', 'wait_all')(it));
const readsSharedByProxy: Test = (it) =>
  isBulkCopy(it)
    ? it.semantics.spaces[1] !== 'global'
    : it.semantics.asynchronous && it.semantics.entry.multiplies === true;

const SHARED = ['shared', 'shared::cta', 'shared::cluster'];
const isProxyFence = spelled('fence', 'proxy', 'async');
/** A fence that names no space covers them all. */
const fencesProxyIn =
  (...spaces: string[]): Test =>
  (it) =>
    isProxyFence(it) && isIn(it, 'generic', ...spaces);

const isBulkStore = spelled('cp', 'bulk', 'bulk_group');
const isBulkLoad: Test = (it) => isBulkCopy(it) && !isBulkStore(it);
const copiesToPeer: Test = (it) => isBulkCopy(it) && !isIn(it, 'global');
// A run finds these too, but only on the ways that it takes.
const OUTLIVED = { doubt: 'a block may end while a bulk copy uses its shared memory', from: 'end' } as const;
const PEER = { isAtRisk: accessesIn('shared::cluster', 'generic'), needs: spelled('mapa') };
const AFTER_PEER = "a block may reach into another's shared memory after that has ended";

/** Counted twice, since the fence of another space excuses nothing, and yet may make a generic store seem exposed. */
const underProxyFences = (spaces: string[], hazard: Omit<Hazard, 'isShield'>): Hazard[] =>
  [isProxyFence, fencesProxyIn(...spaces)].map((isShield) => ({ ...hazard, isShield }));

const HAZARDS: Hazard[] = [
  {
    doubt: 'other accesses come before griddepcontrol.wait',
    isAtRisk: accessesIn('global', 'generic'),
    isShield: spelled('griddepcontrol', 'wait'),
    from: 'start',
    mindsAddresses: true,
  },
  ...underProxyFences(SHARED, {
    doubt: 'more stores to shared memory reach an asynchronous reader with no proxy fence',
    isAtRisk: (it) => writesIn('shared', 'shared::cta', 'generic')(it) || landsSmallCopies(it),
    from: readsSharedByProxy,
    needs: readsSharedByProxy,
  }),
  ...underProxyFences(['global'], {
    doubt: 'more stores to global memory reach a bulk copy with no proxy fence',
    isAtRisk: writesIn('global', 'generic'),
    from: (it) => isBulkCopy(it) && it.semantics.spaces[1] === 'global',
    needs: isProxyFence,
  }),
  { ...OUTLIVED, isAtRisk: isBulkStore, isShield: spelled('cp', 'bulk', 'wait_group'), needs: isBulkStore },
  { ...OUTLIVED, isAtRisk: isBulkLoad, isShield: pollsBarrier, needs: isBulkLoad },
  // Only the receiver's wait sees the copy done, so the sender must hear from it after that.
  { ...OUTLIVED, isAtRisk: pollsBarrier, isShield: spelled('barrier', 'cluster', 'arrive'), needs: copiesToPeer },
  {
    doubt: "a block may reach into another's shared memory before that has started",
    ...PEER,
    isShield: spelled('barrier', 'cluster', 'wait'),
    from: 'start',
  },
  // The other block must be kept waiting until the access is done, and so must this one.
  { doubt: AFTER_PEER, ...PEER, isShield: spelled('barrier', 'cluster', 'arrive'), from: 'end' },
  { doubt: AFTER_PEER, ...PEER, isShield: spelled('barrier', 'cluster', 'wait'), from: 'end' },
  {
    doubt: 'more barriers come before setmaxnreg, which may wait for the warps at them',
    isAtRisk: (it) => it.semantics.routine === 'barrier' || pollsBarrier(it),
    isShield: resizesRegisters,
    from: 'start',
  },
];

/** The instructions that some way joins to what they must be kept from, with no shield on it. */
function unshielded(blocks: Code['blocks'], { isShield, from }: Pick<Hazard, 'isShield' | 'from'>): Set<Decoded> {
  const isForwards = from === 'start';
  const isOrigin = (block: Block) => (isForwards ? block.index === 0 : from === 'end' && endsCleanly(block));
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

/** In bits, so that accesses may be split or joined. */
const weightOf = ({ semantics: { lanes, types, routine, shape, words } }: Decoded) =>
  routine === 'store matrix' && shape
    ? 32 * Number(words.find((word) => /^x\d$/.test(word))?.slice(1) ?? 1)
    : lanes * (types[0]?.width ?? 1);

const weighsMore = (all: Both<Decoded[]>): boolean => {
  const weights = both((side) => all[side].reduce((sum, decoded) => sum + weightOf(decoded), 0));
  return weights.new > weights.old;
};

/** A run lets a wait block until it succeeds. A GPU may give up, and then the code must try again. */
function unrepeatedPolls({ blocks }: Code): Decoded[] {
  const repeated = unshielded(blocks, { isShield: (it) => !leavesNoTrace(it), from: pollsBarrier });
  return [...blocks.values()].flat().filter((it) => pollsBarrier(it) && !repeated.has(it));
}

/** What the new side leaves unshielded, if anything. */
export function newExposure(subject: Subject): string | undefined {
  const code = both((side) => instructionsOf(subject[side]));
  if (code.new.some(pollsBarrier) && weighsMore(both((side) => foundIn(subject[side], unrepeatedPolls))))
    return 'a wait for an mbarrier is not repeated if it fails';
  return HAZARDS.find((hazard) => {
    if (!SIDES.some((side) => code[side].some(hazard.needs ?? hazard.isShield))) return false;
    const open = both((side) => foundIn(subject[side], ({ blocks }) => unshielded(blocks, hazard)));
    const atRisk = both((side) => open[side].filter(hazard.isAtRisk));
    const isEdited = () => SIDES.some((side) => open[side].some((it) => subject[side].marked.has(it.instruction.line)));
    return weighsMore(atRisk) || (hazard.mindsAddresses && atRisk.new.length > 0 && isEdited());
  })?.doubt;
}
