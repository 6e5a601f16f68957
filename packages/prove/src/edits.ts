// Makes the edits in the old side too, so that what comes after one is compared on the new values. This proves nothing:
// it only tells a review which later statements are mere churn.
//
//   old: add.s32 x, a, 1;  shl.b32 y, x, 3        new: add.s32 x, a, 2;  mul.lo.s32 y, x, 8
//
// The old `add` computes what no new statement does, and is one operand away from one that has no equal either. So it
// hands on that one's value, and the `shl` gets the number of the `mul`. A hunk that shows the new `add` above the old
// `shl` then computes just what was evaluated here.
import { append, type Both } from '@asmgold/base';
import type { Instruction } from '@asmgold/ptx';
import { isConstant, type Memory, type Term } from '@asmgold/terms';
import type { Program } from './evaluate/program.js';
import type { Computation } from './evaluate/trace.js';

/** How many of the statements that share an operand are looked at, on each side of the last match. */
const REACH = 4;

interface Candidate {
  computation: Computation;
  /** Among all the new side's. */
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
  /** For the old side's edits, the result that each went on with. */
  readonly handedOn = new Map<Computation, Term>();
  private readonly byResult = new Map<Term, Candidate>();
  /** By each operand that is no constant; by opcode where there is none. */
  private readonly byOperand = new Map<Term | string, Candidate[]>();
  private count = 0;
  /** Just after the new statement that was last matched. */
  private cursor = 0;

  /** The old statements at the `spared` positions keep their values. */
  constructor(
    private readonly memory: Memory,
    private readonly programs: Both<Program>,
    private readonly spared: ReadonlySet<number>,
  ) {}

  noteNew(computation: Computation): undefined {
    const [result] = computation.results;
    if (result === undefined || this.isCopy(computation)) return;
    const candidate = { computation, place: this.count++, isClaimed: false };
    this.byResult.set(result, candidate);
    for (const key of this.keysOf(computation, this.programs.new)) append(this.byOperand, key, candidate);
  }

  /** The results to go on with, where the statement looks edited into a new one. */
  amendOld(computation: Computation): readonly Term[] | undefined {
    const [result] = computation.results;
    if (result === undefined || this.isCopy(computation)) return undefined;
    const equal = this.byResult.get(result);
    const successor = equal ?? (this.spared.has(computation.position) ? undefined : this.successorOf(computation));
    if (successor === undefined) return undefined;
    if (!successor.isClaimed) this.cursor = successor.place + 1;
    successor.isClaimed = true;
    if (equal) return undefined;
    this.handedOn.set(computation, successor.computation.results[0]!);
    return successor.computation.results;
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

  private successorOf(computation: Computation): Candidate | undefined {
    let nearest: Candidate | undefined;
    const distance = ({ place }: Candidate) => Math.abs(place - this.cursor);
    for (const key of this.keysOf(computation, this.programs.old)) {
      const candidates = this.byOperand.get(key) ?? [];
      const middle = firstFrom(candidates, this.cursor);
      for (const candidate of candidates.slice(Math.max(0, middle - REACH), middle + REACH)) {
        if (candidate.isClaimed || (nearest && distance(nearest) <= distance(candidate))) continue;
        if (this.isOneEditAway(computation, candidate.computation)) nearest = candidate;
      }
    }
    return nearest;
  }

  /** In its opcode, or in one operand. The types that a statement is spelt with are too often churn to count. */
  private isOneEditAway(old: Computation, now: Computation): boolean {
    const fits = (result: Term, index: number) => result.width === now.results[index]!.width;
    if (old.results.length !== now.results.length || !old.results.every(fits)) return false;
    if (old.operands.length !== now.operands.length || old.loop !== now.loop) return false;
    const opcodeOf = ({ position }: Computation, { body }: Program) => (body[position] as Instruction).opcode;
    const others = old.operands.filter((operand) => !now.operands.includes(operand)).length;
    return others + (opcodeOf(old, this.programs.old) === opcodeOf(now, this.programs.new) ? 0 : 1) <= 1;
  }
}
