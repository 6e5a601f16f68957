// Whether the sides round in the same ways. Where they do not, equal bits on the CPU do not promise equal bits on a GPU.
import { type Both, both, groupBy, SIDES } from '@asmgold/base';
import type { Decoded } from '@asmgold/isa';
import { findFoldings, findFusions, findUnclearSums, unrollingOf } from '@asmgold/prove';
import type { Instruction } from '@asmgold/ptx';
import { instructionsOf, type Subject, type Version } from '../subject.js';
import { foundIn } from './paths.js';
import { Tally } from './tally.js';

const SAME_AS = new Map(Object.entries({ sub: 'add', mad: 'fma', red: 'atom' }));
/** These give one of their sources, or change only its sign, unless they flush. */
const EXACT = new Set(['min', 'max', 'neg', 'abs', 'setp', 'set', 'slct']);

/** The kinds whose error shows in a 16-bit float. */
const COARSE = /f16|tf32|e\dm\d|^tanh/;

/** `fma.rn.ftz.f32`, whatever the packing. Absent for an instruction that loses nothing. */
function kindOf({ semantics, meaning }: Decoded): string | undefined {
  const { opcode, category, rounding, roundsToInteger, words, types } = semantics;
  const formats = types.flatMap(({ format }) => format ?? []);
  const flushes = words.includes('ftz');
  if (formats.length === 0) return undefined;
  if (category === 'tensor')
    return opcode === 'wmma' && !words.includes('mma') ? undefined : `mma.${[...new Set(formats)].join('.')}`;
  if (category === 'atomic') return words.includes('add') ? `atom.add.${formats[0]}` : undefined;
  if (!meaning || category === 'move' || ['selp', 'copysign', 'testp'].includes(opcode)) return undefined;
  const isExact = EXACT.has(opcode) || (opcode === 'cvt' && (rounding === undefined || roundsToInteger));
  if (isExact && !flushes) return undefined;
  // An unrounded sum or product that is not fused rounds to nearest.
  return [SAME_AS.get(opcode) ?? opcode, isExact ? [] : (rounding ?? 'rn'), flushes ? 'ftz' : [], formats]
    .flat()
    .join('.');
}

type Fusions = ReturnType<typeof findFusions>;

const unrollingIn = (version: Version): string =>
  String(foundIn(version, (code) => [unrollingOf(code)?.form ?? []].flat()).sort());

/** What it depends on whether ptxas fuses, where that is unclear. */
const doubtsOf = (fusions: Fusions) => String([...new Set(fusions.values())].filter((it) => it !== 'fused').sort());

function kindsIn(version: Version, fusions: Fusions): Map<Decoded, string[]> {
  const folded = new Map(foundIn(version, findFoldings));
  const unclearSums = new Set(foundIn(version, findUnclearSums));
  const noteOn = (instruction: Instruction) =>
    (folded.has(instruction) ? ' of a constant' : '') +
    (fusions.has(instruction) || unclearSums.has(instruction) ? ' that ptxas may fuse' : '');
  return new Map(
    instructionsOf(version).flatMap((decoded) => {
      const kind = kindOf(decoded);
      return kind ? [[decoded, [kind + noteOn(decoded.instruction)]] as const] : [];
    }),
  );
}

/** The kinds that can take each other's place. */
const familyOf = (kind: string) =>
  kind
    .split('.')[0]!
    .replace(/^(?:add|mul)$/, 'fma')
    .replace(/^rcp$/, 'div');

/** Of two products in one sum, ptxas fuses the first. A run does not show which that is. */
function hasRivalProducts(version: Version, fusions: Fusions): boolean {
  const products = new Set(
    instructionsOf(version).flatMap(({ instruction, writes }) => (fusions.has(instruction) ? writes : [])),
  );
  return instructionsOf(version).some(
    ({ semantics: { opcode, rounding, types }, reads }) =>
      (opcode === 'add' || opcode === 'sub') &&
      (!rounding || types[0]?.name === 'f32x2') &&
      reads.filter((it) => products.has(it)).length > 1,
  );
}

export class Inexactness {
  readonly tally: Tally;
  private readonly mayFuseOtherwise: boolean;

  constructor(subject: Subject) {
    const fusions = both((side) => new Map(foundIn(subject[side], findFusions)));
    const kinds = both((side) => kindsIn(subject[side], fusions[side]));
    this.tally = new Tally(kinds);
    this.mayFuseOtherwise =
      subject.mayRoundOtherwise ||
      doubtsOf(fusions.old) !== doubtsOf(fusions.new) ||
      unrollingIn(subject.old) !== unrollingIn(subject.new) ||
      SIDES.some((side) => hasRivalProducts(subject[side], fusions[side]));
  }

  get isAbsent(): boolean {
    return this.tally.counts.old.size + this.tally.counts.new.size === 0;
  }

  /**
   * The kinds that one side lacks, and those that it ran less often while it ran a relative more often. A count that
   * merely grew or shrank is work that was repeated or shared.
   */
  get differences(): Both<string[]> {
    const { counts } = this.tally;
    const all = [...new Set([...counts.old.keys(), ...counts.new.keys()])].sort();
    const traded = [...groupBy(all, familyOf).values()]
      .filter((family) => [-1, 1].every((sign) => family.some((kind) => sign * this.tally.growthOf(kind) > 0)))
      .flat();
    return both((side) => {
      const [other, sign] = side === 'old' ? (['new', -1] as const) : (['old', 1] as const);
      return all.filter(
        (kind) =>
          (counts[side].has(kind) && !counts[other].has(kind)) ||
          (traded.includes(kind) && sign * this.tally.growthOf(kind) > 0),
      );
    });
  }

  /** Neither side computes in less than 32 bits, and both convert to narrow floats alike and as often. */
  get narrowsAlike(): boolean {
    const { counts } = this.tally;
    return [...counts.old.keys(), ...counts.new.keys()]
      .filter((kind) => COARSE.test(kind))
      .every((kind) => /^(?:cvt|mma|tanh)/.test(kind) && this.tally.growthOf(kind) === 0);
  }

  get mayDiffer(): boolean {
    const { old, new: now } = this.differences;
    return this.mayFuseOtherwise || old.length + now.length > 0;
  }
}
