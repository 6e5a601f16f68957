// Whether ptxas fuses a product was worked out from the text, where a guard counts as a branch unless it comes from
// literals. But a guard may never vary for a subtler reason, and then ptxas drops the branch only if it sees why:
//
//   mul.f32 t, x, y;  @p st [a], x;  add.f32 r, t, z       FFMA where p is n == n
//                                                          FMUL, FADD where p is (n & 240) + (n & 15) == (n & 255)
//
// To a proof those guards are one. So where such a constant could decide a fusion, nothing is proved. Nor is it where
// the sides' loops may be unrolled differently, and unrolling could bring a product to its sum.
// The same holds for an approximation that ptxas could work out itself.
import { type Both, both, type Side } from '@asmgold/base';
import { decode } from '@asmgold/isa';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import { isConstant, type Term } from '@asmgold/terms';
import { isParameterWord } from './evaluate/inputs.js';
import type { Program } from './evaluate/program.js';
import type { Trace } from './evaluate/trace.js';
import { codeOf } from './ground/code.js';
import { findFusionsAndFoldings, isApproximation } from './ground/folding.js';
import { mayFuse, turnsOnConstants } from './ground/fusion.js';
import { findConstants } from './ground/settled.js';
import type { Parting } from './parting.js';
import { unrollingOf } from './unrolling.js';

/** The registers that some instruction, each time that it ran, found to hold one constant or, unexpectedly, one parameter. */
function constantRegisters({ fn, body }: Program, { guards, computations }: Trace): Set<PtxSymbol> {
  const readings = new Map<Instruction, (Term | boolean | undefined)[]>();
  const note = (instruction: Instruction, values: (Term | boolean | undefined)[]) => {
    const earlier = readings.get(instruction) ?? values;
    readings.set(
      instruction,
      values.map((value, at) => (value === earlier[at] ? value : undefined)),
    );
  };
  const registers = new Set<PtxSymbol>();
  for (const { instruction, holds } of guards) note(instruction, [holds]);
  for (const [{ guard }, [holds]] of readings) if (holds !== undefined) registers.add(guard!.symbol);

  readings.clear();
  for (const { position, operands } of computations) {
    const instruction = body[position] as Instruction;
    const { semantics } = decode(instruction);
    if (!turnsOnConstants(semantics) && !isApproximation(semantics)) continue;
    note(
      instruction,
      operands.map((value) => (isConstant(value) || isParameterWord(value) ? value : undefined)),
    );
  }
  const isPlainly = findConstants(codeOf(fn));
  for (const [instruction, values] of readings) {
    for (const [at, source] of decode(instruction).sources.entries()) {
      const value = values[at] as Term | undefined;
      if (value && source.kind === 'name' && (isConstant(value) || !isPlainly(source.symbol)))
        registers.add(source.symbol);
    }
  }
  return registers;
}

function byConstants(program: Program, trace: Trace, side: Side): Parting | undefined {
  const code = codeOf(program.fn);
  const constants = mayFuse(code) || code.has(isApproximation) ? constantRegisters(program, trace) : undefined;
  if (!constants?.size) return undefined;
  const [assumed, possible] = [program.storage.fusions, findFusionsAndFoldings(code, constants)];
  const doubtful = [...assumed.keys(), ...possible.keys()].find((it) => assumed.get(it) !== possible.get(it));
  const detail = 'how ptxas rounds a result depends on whether it sees that a value never varies';
  return doubtful && { detail, [`${side}Line`]: doubtful.line };
}

function byUnrolling(programs: Both<Program>): Parting | undefined {
  const { old, new: now } = both((side) => unrollingOf(codeOf(programs[side].fn)));
  if (old?.form === now?.form) return undefined;
  const detail = 'how ptxas rounds a result depends on how a loop is unrolled';
  return { detail, oldLine: old?.first.line, newLine: now?.first.line };
}

/** For two sides that are otherwise proved. */
export function doubtfulFusion(programs: Both<Program>, traces: Both<Trace>): Parting | undefined {
  const onSide = (side: Side) => byConstants(programs[side], traces[side], side);
  return onSide('old') ?? onSide('new') ?? byUnrolling(programs);
}
