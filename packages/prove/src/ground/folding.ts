// ptxas works out an approximation of a constant itself, and need not get the bits that the hardware would:
//
//   mov.f32 s, 3;  rsqrt.approx.f32 r, s                      a literal
//   mov.f32 s, 3;  div.approx.f32 r, x, s                     FMUL by a literal
//   L:  cvt.rn.f32.s32 s, i;  rsqrt.approx.f32 r, s;  …       MUFU.RSQ, or literals if it unrolls the loop
import { cached } from '@asmgold/base';
import type { Loop } from '@asmgold/ir';
import { isApproximate, type Semantics } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import type { Fusion } from '@asmgold/terms';
import type { Code } from './code.js';
import { findFusions } from './fusion.js';
import { calculates } from './settled.js';

export const isApproximation = ({ rounding }: Semantics): boolean => isApproximate(rounding);

/** Each approximation that ptxas may work out, with the loops that it would have to unroll for that. */
type Foldings = Map<Instruction, Loop[]>;

const NEVER_VARIES = Number.POSITIVE_INFINITY;

function rewrittenRegisters({ instructions }: Code): Set<PtxSymbol> {
  const [written, rewritten] = [new Set<PtxSymbol>(), new Set<PtxSymbol>()];
  for (const { writes } of instructions) for (const it of writes) (written.has(it) ? rewritten : written).add(it);
  return rewritten;
}

/** Goes through the code as its first trips do. */
function survey(code: Code, constants?: ReadonlySet<PtxSymbol>): Foldings {
  const foldings: Foldings = new Map();
  if (!code.has(isApproximation)) return foldings;
  const rewritten = rewrittenRegisters(code);
  /** The registers that come from literals so far, each with the index of the block from which on it may vary. */
  const known = new Map<PtxSymbol, number>();
  const isKnown = (register: PtxSymbol) => known.has(register);
  const variesFrom = (operand: Operand) =>
    operand.kind !== 'name' || constants?.has(operand.symbol) ? NEVER_VARIES : known.get(operand.symbol);

  code.blocks.forEach((instructions, { index }) => {
    for (const decoded of instructions) {
      const { instruction, semantics, sources, reads, writes } = decoded;
      const from = isApproximation(semantics) ? variesFrom(sources.at(-1)!) : undefined;
      if (from !== undefined && from >= index) foldings.set(instruction, []);
      else if (from !== undefined) {
        const loops = new Set(code.loopTree.innermost.slice(from, index + 1).flatMap((loop) => loop ?? []));
        if (loops.size > 0) foldings.set(instruction, [...loops]);
      }
      if (reads.every(isKnown) && calculates(decoded)) {
        const first = Math.min(...reads.map((it) => known.get(it)!));
        for (const it of writes) known.set(it, rewritten.has(it) ? Math.min(first, index) : first);
      } else for (const it of writes) known.delete(it);
    }
  });
  return foldings;
}

const surveys = new WeakMap<Code, Foldings>();

export const findFoldings = (code: Code): Foldings => cached(surveys, code, () => survey(code));

/**
 * The instructions whose last bit depends on what ptxas makes of them. Each matches only one with the same note.
 * ptxas may know the `constants`, besides what comes from literals.
 */
export function findFusionsAndFoldings(code: Code, constants?: ReadonlySet<PtxSymbol>): Map<Instruction, Fusion> {
  const notes = findFusions(code, constants);
  for (const [instruction, loops] of constants ? survey(code, constants) : findFoldings(code)) {
    const argument = loops.length > 0 ? 'counter' : 'constant';
    notes.set(instruction, `unclear of a ${argument}, ${notes.get(instruction) ?? 'rounded'}`);
  }
  return notes;
}
