// An unrolled loop tests its count as a whole, and then its remainder by the low bits. Where the loop has a stride, the
// count is some higher bits of a distance:
//
//   shr.u32 trips, distance, 8;  setp.lt.u32 p, distance, 3840;  and.b32 rest, trips, 15
//
// Here the tests are related only if each of the low twelve bits of the distance is a test of its own.
import type { PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** Compilers unroll by up to 16. */
const UNROLL_BITS = 4;
/** Each bit costs a node in every test. */
const MOST_BITS = 16;

/** How many low bits of a compared value it pays to test one by one. */
export function lowBitsOf({ instructions }: Code): number {
  const withLiteral = (opcode: string) =>
    instructions.flatMap(({ semantics, sources: [x, y] }): [PtxSymbol, bigint][] =>
      semantics.opcode === opcode && x?.kind === 'name' && y?.kind === 'integer' ? [[x.symbol, y.value]] : [],
    );
  const shifts = new Map(withLiteral('shr'));
  let bits = UNROLL_BITS;
  for (const [register, bound] of withLiteral('setp')) {
    const shift = Number(shifts.get(register) ?? 0);
    const strides = (Number(bound) + 1) / 2 ** shift;
    if (strides >= 1 && strides <= 2 ** UNROLL_BITS && shift + UNROLL_BITS <= MOST_BITS)
      bits = Math.max(bits, shift + UNROLL_BITS);
  }
  return bits;
}
