// Instructions that are functions of their operands.
import { compute, type Decoded, isInteger } from '@asmgold/isa';
import { alternativesOf, isConstant, type Term } from '@asmgold/terms';
import { runOpaque } from './opaque.js';
import { noteUntyped, readAs, writeTo } from './operands.js';
import { assumeExact } from './overflow.js';
import type { Thread } from './thread.js';

/** Conditions are tests of terms, so the sides' conditions meet only where the compared terms are one. */
function shareCompared(thread: Thread, { instruction }: Decoded, values: Term[]): void {
  for (const at of [0, 1]) if (!isConstant(values[at]!)) values[at] = thread.context.reuse(values[at]!, thread.active);
  if (thread.program.switchTests.has(instruction)) thread.graph.conditions.markSelector(values[0]!);
}

/**
 * ptxas negates 16 bits in 32, and some instructions that read the result as signed see the 17th bit. So neither such a
 * negation nor its signed readers are looked into.
 */
const overlong = new WeakSet<Term>();

function negatesHalfWord({ semantics: { opcode }, types }: Decoded, values: readonly Term[]): boolean {
  if (types[0]?.width !== 16 || !isInteger(types[0])) return false;
  const isFromZero = opcode === 'sub' && values[0]?.kind === 'constant' && values[0].constant === 0n;
  return opcode === 'neg' || opcode === 'abs' || isFromZero;
}

const readsOverlong = ({ types }: Decoded, values: readonly Term[]) =>
  types[1]?.name === 's16' && values.some((value) => alternativesOf(value).some(([, each]) => overlong.has(each)));

function runSealed(thread: Thread, decoded: Decoded, values: readonly Term[]): void {
  thread.step.operands.length = 0;
  runOpaque(thread, decoded);
  const result = thread.step.results[0];
  if (result && (negatesHalfWord(decoded, values) || readsOverlong(decoded, values))) overlong.add(result);
}

export function runPure(thread: Thread, decoded: Decoded): void {
  const { instruction, meaning, semantics, destination, sources, types } = decoded;
  if (!meaning || meaning.isSealed) {
    runSealed(thread, decoded, []);
    return;
  }
  const { opcode, relation } = semantics;
  if (opcode === 'mov' || opcode === 'selp') noteUntyped(thread, semantics);
  const values = sources.map((source, at) => readAs(thread, source, types[at + 1]));
  if (negatesHalfWord(decoded, values) || readsOverlong(decoded, values)) {
    runSealed(thread, decoded, values);
    return;
  }
  if (relation) shareCompared(thread, decoded, values);
  const { builder } = thread;
  const { noOverflow } = thread.context.ground;
  builder.fusion = thread.program.storage.fusions.get(instruction);
  builder.extendsIndex = noOverflow?.extensions.has(instruction) === true;
  const results = compute(meaning, builder, values);
  builder.extendsIndex = false;
  if (noOverflow?.exact.has(instruction)) assumeExact(thread, decoded, values, results[0]!);
  // Only a conversion may write a register that is wider than its type.
  const isSigned = opcode === 'cvt' && types[0]?.kind === 'signed';
  if (results.length === 1) writeTo(thread, destination!, results[0]!, isSigned);
  else {
    const destinations = destination!.kind === 'pair' && results.length === 2 ? destination!.items : [destination!];
    for (const [at, result] of results.entries()) writeTo(thread, destinations[at]!, result, isSigned);
  }
}
