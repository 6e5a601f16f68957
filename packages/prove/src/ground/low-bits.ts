// An unrolled loop tests its count as a whole, and then its remainder by the low bits. Where the loop has a stride, the
// count is some higher bits of a distance:
//
//   shr.u32 trips, distance, 8;  setp.lt.u32 p, distance, 3840;  and.b32 rest, trips, 15;  setp.eq.u32 q, rest, 0
//
// Here the tests are related only if each of the low twelve bits of the distance is a test of its own.
import { append } from '@asmgold/base';
import type { Decoded } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** Compilers unroll by up to 16. */
const UNROLL_BITS = 4;
/** Each bit costs a node in every test. */
const MOST_BITS = 16;

const PASSES_LOW_BITS = new Set(['add', 'sub', 'neg', 'not', 'mov', 'cvt', 'shr', 'and']);

const literalOf = (operand: Operand | undefined) => (operand?.kind === 'integer' ? Number(operand.value) : undefined);

function isRemainder({ sources }: Decoded): boolean {
  const mask = literalOf(sources[1]);
  return mask !== undefined && mask > 0 && mask < 2 ** UNROLL_BITS;
}

/** The instructions that lead to a test of a remainder, each with how many low bits of its result matter to that. */
export function findCounts(code: Code): Map<Instruction, number> {
  const counts = new Map<Instruction, number>();
  const remainders = code.select(({ opcode }) => opcode === 'and').filter(isRemainder);
  const comparisons = remainders.length === 0 ? [] : code.select(({ relation }) => relation);
  const compared = new Set(comparisons.flatMap(({ reads }) => reads));
  const tested = remainders.filter(({ writes }) => compared.has(writes[0]!));
  if (tested.length === 0) return counts;
  const writers = new Map<PtxSymbol, Decoded[]>();
  for (const decoded of code.instructions) for (const register of decoded.writes) append(writers, register, decoded);
  const pending = tested.map((decoded): [Decoded, number] => [decoded, UNROLL_BITS]);
  for (const [{ instruction, semantics, sources, reads }, bits] of pending) {
    if (bits > MOST_BITS || bits <= (counts.get(instruction) ?? 0)) continue;
    counts.set(instruction, bits);
    const shift = semantics.opcode === 'shr' ? literalOf(sources[1]) : 0;
    if (!PASSES_LOW_BITS.has(semantics.opcode) || shift === undefined) continue;
    for (const register of reads)
      for (const writer of writers.get(register) ?? []) pending.push([writer, bits + shift]);
  }
  return counts;
}
