// Whether ptxas fuses a product was worked out from the text, where a guard counts as a branch unless it comes from
// literals. But a guard may never vary for a subtler reason, and then ptxas drops the branch only if it sees why:
//
//   mul.f32 t, x, y;  @p st [a], x;  add.f32 r, t, z       FFMA where p is n == n
//                                                          FMUL, FADD where p is (n & 240) + (n & 15) == (n & 255)
//
// To a proof those guards are one. So where such a constant could decide a fusion, nothing is proved. Nor is it where
// the sides' loops may be unrolled differently, and unrolling could bring a product to its sum.
import { type Both, SIDES, type Side } from '@asmgold/base';
import { decode } from '@asmgold/isa';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import { isConstant, type Term } from '@asmgold/terms';
import { strayPragmas } from './evaluate/loop-shapes.js';
import type { Program } from './evaluate/program.js';
import type { Trace } from './evaluate/trace.js';
import { codeOf } from './ground/code.js';
import { findFusions, mayFuse, productAcrossLoop, turnsOnConstants } from './ground/fusion.js';
import type { Parting } from './parting.js';

/** The registers that some instruction, each time that it ran, found to hold one constant. */
function constantRegisters({ body }: Program, { guards, computations }: Trace): Set<PtxSymbol> {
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
    if (!turnsOnConstants(decode(instruction).semantics)) continue;
    note(
      instruction,
      operands.map((value) => (isConstant(value) ? value : undefined)),
    );
  }
  for (const [instruction, values] of readings) {
    for (const [at, source] of decode(instruction).sources.entries())
      if (values[at] !== undefined && source.kind === 'name') registers.add(source.symbol);
  }
  return registers;
}

function byConstants(program: Program, trace: Trace, side: Side): Parting | undefined {
  const code = codeOf(program.fn);
  const constants = mayFuse(code) ? constantRegisters(program, trace) : undefined;
  if (!constants?.size) return undefined;
  const [assumed, possible] = [program.storage.fusions, findFusions(code, constants)];
  const doubtful = [...assumed.keys(), ...possible.keys()].find((it) => assumed.get(it) !== possible.get(it));
  const detail = 'whether ptxas fuses a product depends on whether it sees that a value never varies';
  return doubtful && { detail, [`${side}Line`]: doubtful.line };
}

/** ptxas unrolls a loop that ends in `@p bra L`, and not one that ends in `@!p bra E; bra L`. */
function formOfLoops(program: Program): string {
  const forms = program.loops.map(({ latches }) => latches.map(({ exit }) => Number(!exit?.guard)).sort());
  return `${forms.sort().join(' ')} ${strayPragmas(program)}`;
}

function byUnrolling({ fn }: Program, side: Side): Parting | undefined {
  const product = productAcrossLoop(codeOf(fn));
  return (
    product && {
      detail: 'whether ptxas fuses a product depends on how a loop is unrolled',
      [`${side}Line`]: product.line,
    }
  );
}

/** For two sides that are otherwise proved. */
export function doubtfulFusion(programs: Both<Program>, traces: Both<Trace>): Parting | undefined {
  const loopsDiffer =
    SIDES.some((side) => traces[side].tuning.length > 0) || formOfLoops(programs.old) !== formOfLoops(programs.new);
  for (const side of SIDES) {
    const doubt = byConstants(programs[side], traces[side], side) ?? (loopsDiffer && byUnrolling(programs[side], side));
    if (doubt) return doubt;
  }
  return undefined;
}
