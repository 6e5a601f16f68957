// Sets edits aside, so that what comes after one is compared as if it had not been made. This proves nothing: it only
// tells a review which later statements are mere churn.
//
//   old: add.s32 x, a, 1;  shl.b32 y, x, 3        new: add.s32 x, a, 2;  mul.lo.s32 y, x, 8
//
// The new `add` computes what no old statement does, and is one operand away from one that has no equal either. So it
// keeps its own value number, but `x` goes on with the old side's value, and the `mul` gets the number of the `shl`.
import { append, type Both, both } from '@asmgold/base';
import type { Instruction } from '@asmgold/ptx';
import { isConstant, type Memory, type Term } from '@asmgold/terms';
import type { Program } from './evaluate/program.js';
import type { Computation } from './evaluate/trace.js';

/** How many of the statements that share an operand are looked at, on each side of the last match. */
const REACH = 4;

interface Candidate {
  computation: Computation;
  /** Among all the old side's. */
  place: number;
  isClaimed: boolean;
}

/** The first place in `candidates` that is not before `place`. */
function firstFrom(candidates: readonly Candidate[], place: number): number {
  let [low, high] = [0, candidates.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (candidates[middle]!.place < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Edits {
  /** By position: 1 for the statements that were set aside, and for those that they were taken for. */
  readonly flags: Both<Uint8Array>;
  private readonly byResult = new Map<Term, Candidate>();
  /** By each operand that is no constant; by opcode where there is none. */
  private readonly byOperand = new Map<Term | string, Candidate[]>();
  private count = 0;
  /** Just after the old statement that was last matched. */
  private cursor = 0;

  constructor(
    private readonly memory: Memory,
    private readonly programs: Both<Program>,
  ) {
    this.flags = both((side) => new Uint8Array(programs[side].fn.body!.length));
  }

  noteOld(computation: Computation): undefined {
    const [result] = computation.results;
    if (result === undefined || this.isCopy(computation)) return;
    const candidate = { computation, place: this.count++, isClaimed: false };
    this.byResult.set(result, candidate);
    for (const key of this.keysOf(computation, this.programs.old)) append(this.byOperand, key, candidate);
  }

  /** The results to go on with, where the statement looks like an edit of an old one. */
  amendNew(computation: Computation): readonly Term[] | undefined {
    const [result] = computation.results;
    if (result === undefined || this.isCopy(computation)) return undefined;
    const equal = this.byResult.get(result);
    const original = equal ?? this.originalOf(computation);
    if (original === undefined) return undefined;
    if (!original.isClaimed) this.cursor = original.place + 1;
    original.isClaimed = true;
    if (equal) return undefined;
    this.flags.old[original.computation.position] = 1;
    this.flags.new[computation.position] = 1;
    return original.computation.results;
  }

  private isCopy({ operands, results: [result] }: Computation): boolean {
    return isConstant(result!) || operands.includes(result!);
  }

  /** An address counts as its base, so that another offset is no more than another constant. */
  private keysOf({ operands, access, position }: Computation, { body }: Program): Set<Term | string> {
    const terms = access ? [...operands, this.memory.locate(access).base] : operands;
    const keys = terms.filter((term) => !isConstant(term));
    return new Set<Term | string>(keys.length > 0 ? keys : [(body[position] as Instruction).opcode]);
  }

  private originalOf(computation: Computation): Candidate | undefined {
    let nearest: Candidate | undefined;
    const distance = ({ place }: Candidate) => Math.abs(place - this.cursor);
    for (const key of this.keysOf(computation, this.programs.new)) {
      const candidates = this.byOperand.get(key) ?? [];
      const middle = firstFrom(candidates, this.cursor);
      for (const candidate of candidates.slice(Math.max(0, middle - REACH), middle + REACH)) {
        if (candidate.isClaimed || (nearest && distance(nearest) <= distance(candidate))) continue;
        if (this.isOneEditAway(candidate.computation, computation)) nearest = candidate;
      }
    }
    return nearest;
  }

  /** In its opcode, or in one operand. The types that a statement is spelt with are too often churn to count. */
  private isOneEditAway(old: Computation, fresh: Computation): boolean {
    const fits = (result: Term, index: number) => result.width === fresh.results[index]!.width;
    if (old.results.length !== fresh.results.length || !old.results.every(fits)) return false;
    if (old.operands.length !== fresh.operands.length || old.loop !== fresh.loop) return false;
    const opcodeOf = ({ position }: Computation, { body }: Program) => (body[position] as Instruction).opcode;
    const others = old.operands.filter((operand) => !fresh.operands.includes(operand)).length;
    return others + (opcodeOf(old, this.programs.old) === opcodeOf(fresh, this.programs.new) ? 0 : 1) <= 1;
  }
}
