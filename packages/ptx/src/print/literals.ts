import { type DataType, floatValue, literalBits } from '@asmgold/isa';
import type { Operand } from '../syntax.js';
import type { Token } from './tokens.js';

/**
 * Where a literal stands. Its spelling follows from that and its bits alone.
 * - `data`: an initializer, which is unsigned unless its type is signed.
 * - `moved`: a value that an instruction only copies; if it is untyped, it is as likely a float.
 */
export interface LiteralPlace {
  type: DataType | undefined;
  use?: 'data' | 'moved';
}

const BYTES = Array.from({ length: 256 }, (_, value): Token => ({ kind: 'literal', text: String(value) }));

export function integerToken(value: bigint): Token {
  return value >= 0n && value < 256n ? BYTES[Number(value)]! : { kind: 'literal', text: String(value) };
}

function floatToken(width: 32 | 64, bits: bigint): Token {
  const digits = bits.toString(16).toUpperCase();
  return {
    kind: 'literal',
    text: (width === 32 ? '0f' : '0d') + digits.padStart(width / 4, '0'),
    float: { width, bits },
  };
}

function looksLikeFloat(bits: bigint, width: 32 | 64): boolean {
  const magnitude = Math.abs(floatValue(bits, width));
  return magnitude >= 2 ** -24 && magnitude <= 2 ** 24;
}

export function literalToken(literal: Extract<Operand, { kind: 'integer' | 'float' }>, place: LiteralPlace): Token {
  const { type, use } = place;
  const bits = literalBits(literal, type);
  if (type === undefined || bits === undefined) {
    return literal.kind === 'integer' ? integerToken(literal.value) : floatToken(literal.width, literal.bits);
  }
  const { kind, width } = type;
  if (width === 32 || width === 64) {
    if (kind === 'float' || (kind === 'bits' && use === 'moved' && looksLikeFloat(bits, width))) {
      return floatToken(width, bits);
    }
  }
  // Compilers write masks and steps as negative numbers, whatever the instruction's type.
  const signed = kind === 'signed' || (use !== 'data' && width > 8);
  return integerToken(signed ? BigInt.asIntN(width, bits) : bits);
}
