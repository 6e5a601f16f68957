// What ptxas may know of an instruction's operands.
import { floatValue } from '@asmgold/isa';
import type { Operand, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';
import type { LiveCode } from './live-code.js';
import { findConstants, findSettled, type IsSettled } from './settled.js';

const MOST_COPIES = 4;
/** ptxas drops a factor of one, and applies the others as it makes the product. */
const SCALES = new Set([1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8]);
/** As f16 and bf16, whose literals are integers. */
const NARROW_ONES = [0x3c00n, 0x3f80n];

export class KnownOperands {
  readonly isSettled: IsSettled;
  private readonly isConstant: (register: PtxSymbol) => boolean;

  /** It may know the `constants`, besides what comes from literals. */
  constructor(
    code: Code,
    private readonly live: LiveCode,
    constants?: ReadonlySet<PtxSymbol>,
  ) {
    const [isSettled, isConstant] = [findSettled(code), findConstants(code)];
    this.isSettled = (register) => constants?.has(register) || isSettled(register);
    this.isConstant = (register) => constants?.has(register) || isConstant(register);
  }

  has(operand: Operand | undefined): boolean {
    return operand?.kind === 'name' ? this.isSettled(operand.symbol) : operand?.kind !== 'special';
  }

  /** Past any copies. Absent for an operand that is no constant. */
  makerOf(operand: Operand | undefined, copies = MOST_COPIES): string | undefined {
    if (operand?.kind !== 'name') return operand && 'a literal';
    const writer = this.live.writerOf(operand.symbol);
    // It does not work out a quotient.
    if (this.isSettled(operand.symbol) && writer?.semantics.category !== 'division') return 'a literal';
    if (!this.isConstant(operand.symbol)) return undefined;
    const opcode = writer?.semantics.opcode ?? 'a choice';
    return (opcode === 'mov' && copies > 0 && this.makerOf(writer!.sources[0], copies - 1)) || opcode;
  }

  mayBeScale(operand: Operand | undefined, copies = MOST_COPIES): boolean {
    if (operand?.kind === 'name') {
      const writer = this.live.writerOf(operand.symbol);
      const isCopied = writer?.semantics.opcode === 'mov' && copies > 0;
      return isCopied ? this.mayBeScale(writer.sources[0], copies - 1) : this.isSettled(operand.symbol);
    }
    if (operand?.kind === 'float') return SCALES.has(Math.abs(floatValue(operand.bits, operand.width)));
    if (operand?.kind !== 'integer') return false;
    const bits = BigInt.asUintN(64, operand.value);
    const value = bits >> 32n ? floatValue(bits, 64) : floatValue(bits, 32);
    return SCALES.has(Math.abs(value)) || NARROW_ONES.includes(bits & 0x7fffn);
  }
}
