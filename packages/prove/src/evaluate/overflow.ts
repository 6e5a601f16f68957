import { compute, type Decoded } from '@asmgold/isa';
import { isConstant, overflowOf, type Term } from '@asmgold/terms';
import type { Thread } from './thread.js';

/** Records that the result of an instruction, extended, is what it gives on its extended sources. */
export function assumeExact(thread: Thread, { meaning, semantics }: Decoded, sources: Term[], result: Term): void {
  const { graph, builder, active } = thread;
  const overflow = overflowOf(graph);
  const isSum = semantics.opcode === 'or';
  if (isConstant(result) || (isSum && result !== graph.apply('add', result.width, sources))) return;
  const isAmount = (at: number) => semantics.opcode === 'shl' && at === 1;
  const extended = sources.map((source, at) => (isAmount(at) ? source : overflow.signExtend(source, active)));
  const wide = isSum ? builder.integer('add', extended[0]!, extended[1]!) : compute(meaning!, builder, extended)[0]!;
  overflow.assume(result, wide, active);
}
