import { floatBits, floatValue } from './floats.js';
import type { Operand } from './instruction.js';
import { type DataType, isInteger } from './types.js';

function narrowToSingle(bits: bigint): bigint | undefined {
  const value = floatValue(bits, 64);
  return Number.isNaN(value) ? undefined : floatBits(value, 32);
}

/** The bits that a literal stands for at a type. Absent for other operands, and where PTX does not say. */
export function literalBits(operand: Operand, type: DataType | undefined): bigint | undefined {
  if (type === undefined) return undefined;
  if (operand.kind === 'integer') {
    if (type.kind === 'predicate') return operand.value === 0n ? 0n : 1n;
    return isInteger(type) ? BigInt.asUintN(type.width, operand.value) : undefined;
  }
  if (operand.kind !== 'float') return undefined;
  if (operand.width === type.width && (type.kind === 'float' || type.kind === 'bits')) return operand.bits;
  return type.name === 'f32' ? narrowToSingle(operand.bits) : undefined;
}
