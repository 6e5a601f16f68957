// Which registers ptxas may know, or may keep in no register.
import { append } from '@asmgold/base';
import type { Decoded } from '@asmgold/isa';
import type { Operand, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** Whether a register is worked out from literals alone, so that ptxas may know its value. */
export type IsSettled = (register: PtxSymbol) => boolean;

const isLiteralOrRegister = (operand: Operand): boolean =>
  operand.kind === 'vector'
    ? operand.items.every(isLiteralOrRegister)
    : operand.kind === 'name'
      ? operand.symbol.kind === 'register'
      : operand.kind === 'integer' || operand.kind === 'float';

export const calculates = ({ semantics, sources }: Decoded): boolean =>
  semantics.effect === 'none' && sources.every(isLiteralOrRegister);

/** The registers that only instructions which pass the test lead to. */
function findDerived({ instructions }: Code, test: (decoded: Decoded) => boolean): (register: PtxSymbol) => boolean {
  const readers = new Map<PtxSymbol, Decoded[]>();
  const written = new Set<PtxSymbol>();
  const tainted = new Set<PtxSymbol>();
  const isTainted = (register: PtxSymbol) => tainted.has(register);
  const taint = (register: PtxSymbol) => tainted.add(register);
  instructions.forEach((decoded) => {
    // Most have an operand that is known by now to fail.
    if (decoded.reads.some(isTainted) || !test(decoded)) decoded.writes.forEach(taint);
    else {
      for (const register of decoded.reads) append(readers, register, decoded);
      for (const register of decoded.writes) written.add(register);
    }
  });
  for (const register of readers.keys()) if (!written.has(register)) tainted.add(register);
  tainted.forEach((register) => void readers.get(register)?.forEach(({ writes }) => void writes.forEach(taint)));
  return (register) => written.has(register) && !tainted.has(register);
}

export const findSettled = (code: Code): IsSettled => findDerived(code, calculates);

/** Whether ptxas may have no need of a register for it, as it comes from literals, parameters and constants alone. */
export function findConstants(code: Code): (register: PtxSymbol) => boolean {
  const loadsConstant = ({ semantics: { effect, space } }: Decoded) =>
    effect === 'load' && (space === 'const' || space?.startsWith('param') === true);
  const takesAddress = ({ semantics, sources }: Decoded) => semantics.opcode === 'mov' && sources[0]?.kind === 'name';
  return findDerived(code, (decoded) => calculates(decoded) || loadsConstant(decoded) || takesAddress(decoded));
}
