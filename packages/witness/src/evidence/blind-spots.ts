// What a run cannot show. The executor gives every thread one view of memory and a clock that counts instructions, so
// weaker ordering and work that moves across a clock read leave its results as they were.
import { type Both, both, groupBy, SIDES, type Side } from '@asmgold/base';
import { type Decoded, departureOf } from '@asmgold/isa';
import type { Signature } from '../roles/signature.js';
import { instructionsOf, isSmallEdit, markedIn, type Subject } from '../subject.js';
import { readsClock } from './clocks.js';
import { newExposure } from './exposures.js';
import { epochsOf, isAccess, promisesOf, synchronizes, weakensBarriers } from './ordering.js';
import { countUnwritten } from './paths.js';
import { doubtOfResources } from './resources.js';
import { Tally } from './tally.js';

/** Whether it extends a 32-bit integer to 64 bits, as `signed` or `unsigned`. */
function extensionOf({ semantics: { opcode, words, types } }: Decoded): string | undefined {
  const source = types.at(-1);
  const widens = words.includes('wide') || (opcode === 'cvt' && types[0]!.width === 64 && !types[0]!.format);
  return widens && source?.width === 32 && !source.format ? source.kind : undefined;
}

/** How many registers are written in one place alone, under a guard. Where that is false, they hold anything. */
function countHalfWritten(code: readonly Decoded[]): number {
  const writers = groupBy(
    code.flatMap(({ writes, instruction }) => writes.map((register) => ({ register, instruction }))),
    ({ register }) => register,
  );
  return [...writers.values()].filter(([first, second]) => first!.instruction.guard && !second).length;
}

/** The member masks that are numbers, and leave out some lane. A run lets such a lane take part. */
function partialMasksIn(code: readonly Decoded[]): bigint[] {
  const constants = new Map(
    code.flatMap(({ instruction, writes, sources }) =>
      instruction.opcode === 'mov' && sources[0]?.kind === 'integer' ? [[writes[0], sources[0]] as const] : [],
    ),
  );
  return code.flatMap(({ semantics: { opcode }, instruction: { operands, modifiers } }) => {
    const last = operands.at(-1);
    const hasMask =
      (['shfl', 'vote', 'match', 'redux'].includes(opcode) || (opcode === 'bar' && modifiers.includes('warp'))) &&
      modifiers.includes('sync');
    const mask = last?.kind === 'name' ? constants.get(last.symbol) : last;
    return hasMask && mask?.kind === 'integer' && BigInt.asIntN(32, mask.value) !== -1n
      ? BigInt.asIntN(32, mask.value)
      : [];
  });
}

const isUniformBranch = ({ instruction: { opcode, guard, modifiers } }: Decoded) =>
  opcode === 'bra' && guard !== undefined && modifiers.includes('uni');

export class BlindSpots {
  readonly tally: Tally;
  private readonly code: Both<readonly Decoded[]>;

  constructor(
    private readonly subject: Subject,
    private readonly signature: Signature,
  ) {
    this.code = both((side) => instructionsOf(subject[side]));
    const promises = both((side) => this.code[side].map((decoded) => [decoded, promisesOf(decoded)] as const));
    this.tally = new Tally(both((side) => new Map(promises[side].filter(([, all]) => all.length > 0))));
  }

  /** Why runs that agree are not enough, if they are not. */
  get doubt(): string | undefined {
    const { code, tally, subject } = this;
    if (readsClock(subject)) return 'it reads a clock, and a run cannot show what moved between the reads';
    const lost = [...tally.counts.old.keys()].findLast(
      (promise) => !tally.counts.new.has(promise) || tally.growthOf(promise) < 0,
    );
    if (lost) return `a run cannot show the effect of weaker ordering: the new side has less of "${lost}"`;

    if (weakensBarriers(code))
      return 'a run cannot show the effect of weaker ordering: a barrier is relaxed, or has a narrower scope';
    const exposure = newExposure(subject);
    if (exposure) return `${exposure}, and a run cannot show the effect`;
    const ofResources = doubtOfResources(subject);
    if (ofResources) return ofResources;

    const table = subject.changedTables?.find((name) => this.signature.loaded.has(subject.keyOf(name, 'old')));
    if (table) return `the contents of ${table} changed, and no launch showed the effect`;

    const markedOn = both((side) => markedIn(subject[side]));
    const extensions = both((side) => [...new Set(markedOn[side].flatMap((it) => extensionOf(it) ?? []))].join());
    if (extensions.old === 'unsigned' && extensions.new === 'signed')
      return 'an index that was unsigned is now signed, and no launch had the 2^31 threads that it may take to show that';

    const masks = partialMasksIn(code.old);
    if (partialMasksIn(code.new).some((mask) => !masks.includes(mask)))
      return 'a member mask now leaves out lanes, and a run cannot show what happens if they take part';
    const promises = both((side) => code[side].filter(isUniformBranch).length);
    if (promises.new > promises.old) return 'a branch gains .uni, and a run cannot show what happens if its lanes part';
    const isGuarded = ({ instruction, writes }: Decoded) => instruction.guard && writes.length > 0;
    if (markedOn.new.some(isGuarded) && countHalfWritten(code.old) === 0 && countHalfWritten(code.new) > 0)
      return 'the new side writes a register only under a guard, and a run cannot show all that it may hold otherwise';
    const unwrittenOn = (side: Side) => subject[side].reach.reduce((count, fn) => count + countUnwritten(fn), 0);
    if (isSmallEdit(subject) && unwrittenOn('new') > unwrittenOn('old'))
      return 'the new side may read a register before it writes it, and a run cannot show all that it may hold';

    const marked = [...markedOn.old, ...markedOn.new];
    if (markedOn.new.some(({ semantics }) => semantics.opcode === 'discard'))
      return 'a discard changed, and a run cannot show what it leaves in memory';
    const departure = marked.map(departureOf).find(Boolean);
    if (departure) return `ptxas departs from the manual where ${departure}, and a run follows the manual`;
    const hasMoved = marked.some((it) => isAccess(it) || synchronizes(it)) || epochsOf(code.old) !== epochsOf(code.new);
    if (hasMoved && code.old.some(synchronizes))
      return 'a run cannot show whether an access crossed a fence, an acquire or a release';
    const isPolled = (it: Decoded) =>
      it.semantics.category !== 'atomic' && promisesOf(it).some((promise) => promise.endsWith('gpu scope'));
    if (marked.some(isPolled) && SIDES.some((side) => code[side].filter(isPolled).length > 1))
      return 'a run cannot show the order of volatile or relaxed accesses';
    const isStale = [...this.signature.buffers.keys()].some(
      ({ isWritten, isReadOnly }) => isWritten && isReadOnly.new && !isReadOnly.old,
    );
    return isStale ? 'the new side reads with .nc what it also writes, and a run cannot show a stale read' : undefined;
  }
}
