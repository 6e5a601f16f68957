// Instructions that are functions of their operands.
import { compute, type Decoded } from '@asmgold/isa';
import { isConstant, type Term } from '@asmgold/terms';
import { runOpaque } from './opaque.js';
import { readAs, writeTo } from './operands.js';
import type { Thread } from './thread.js';

/** Conditions are tests of terms, so the sides' conditions meet only where the compared terms are one. */
function shareCompared(thread: Thread, { instruction }: Decoded, values: Term[]): void {
  for (const at of [0, 1]) if (!isConstant(values[at]!)) values[at] = thread.context.reuse(values[at]!, thread.active);
  if (thread.program.switchTests.has(instruction)) thread.graph.conditions.markSelector(values[0]!);
}

export function runPure(thread: Thread, decoded: Decoded): void {
  const { meaning, semantics, destination, sources, types } = decoded;
  if (!meaning || meaning.isSealed) {
    runOpaque(thread, decoded);
    return;
  }
  const { opcode, relation } = semantics;
  if (opcode === 'mov' || opcode === 'selp')
    thread.graph.onUse?.('bits, not types', `${opcode}.${semantics.types[0]!.name}`);
  const values = sources.map((source, at) => readAs(thread, source, types[at + 1]));
  if (relation) shareCompared(thread, decoded, values);
  const results = compute(meaning, thread.builder, values);
  const destinations = destination!.kind === 'pair' && results.length === 2 ? destination!.items : [destination!];
  // Only a conversion may write a register that is wider than its type.
  const isSigned = opcode === 'cvt' && types[0]?.kind === 'signed';
  for (const [at, result] of results.entries()) writeTo(thread, destinations[at]!, result, isSigned);
}
