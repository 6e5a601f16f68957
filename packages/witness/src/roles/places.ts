// How far an address lies from its pointer, as a constant plus any multiple of a stride.
//
//   ld.param.u64 %rd1, [p0];          0
//   mul.wide.s32 %rd2, %r1, 24;       24 k
//   add.s64 %rd3, %rd1, %rd2;         24 k
//   ld.global.f32 %f1, [%rd3+8];      8 + 24 k: a member of an array of 24-byte structs
import { type Decoded, decode, type Operand, type PtxSymbol } from '@asmgold/isa';
import type { PtxFunction } from '@asmgold/ptx';

export interface Place {
  offset: number;
  /** 0 where the offset is all there is. */
  stride: number;
}

const START: Place = { offset: 0, stride: 0 };
const ANYWHERE: Place = { offset: 0, stride: 1 };
/** The second takes in what loops add. */
const PASSES = 2;

export function gcd(a: number, b: number): number {
  while (b !== 0) [a, b] = [b, a % b];
  return Math.abs(a);
}

const sum = (a: Place, b: Place): Place => ({ offset: a.offset + b.offset, stride: gcd(a.stride, b.stride) });

const either = (a: Place, b: Place): Place => ({
  offset: Math.min(a.offset, b.offset),
  stride: gcd(gcd(a.stride, b.stride), a.offset - b.offset),
});

const constantOf = (operand: Operand | undefined) =>
  operand?.kind === 'integer' ? Number(BigInt.asIntN(32, operand.value)) : undefined;

/** The places of one function's 64-bit registers. Whatever is loaded is taken for a pointer until it is scaled. */
export class Places {
  private readonly known = new Map<PtxSymbol, Place>();

  constructor({ body }: PtxFunction) {
    const wide = body!
      .filter((it) => it.kind === 'instruction')
      .map((it) => decode(it))
      .filter(({ writes }) => writes[0]?.declaration?.type.endsWith('64'));
    for (let pass = 0; pass < PASSES; pass++) {
      for (const decoded of wide) {
        const place = this.resultOf(decoded);
        for (const register of decoded.writes)
          this.known.set(register, either(this.known.get(register) ?? place, place));
      }
    }
  }

  of(operand: Operand | undefined): Place {
    if (operand?.kind === 'name') return this.known.get(operand.symbol) ?? START;
    if (operand?.kind === 'address' || operand?.kind === 'offset')
      return sum(this.of(operand.base), { offset: Number(operand.offset), stride: 0 });
    return { offset: constantOf(operand) ?? 0, stride: 0 };
  }

  private resultOf({ semantics: { opcode }, sources: [first, second, third] }: Decoded): Place {
    const constant = constantOf(second);
    const product = { offset: 0, stride: Math.abs(constant ?? 1) };
    switch (opcode) {
      case 'ld':
        return START;
      case 'mov':
      case 'cvta':
        return first?.kind === 'vector' ? ANYWHERE : this.of(first);
      case 'add':
        return sum(this.of(first), this.of(second));
      case 'selp':
        return either(this.of(first), this.of(second));
      case 'mul':
        return product;
      case 'mad':
        return sum(product, this.of(third));
      case 'shl':
        return { offset: 0, stride: 2 ** ((constant ?? 0) & 31) };
      default:
        return ANYWHERE;
    }
  }
}
