// A call's arguments and results are `.param` variables, which lie on the stack. Most are one number that is only ever
// read and written whole, and those are kept like registers: a debug build makes little else than calls.
import { decode, forEachName } from '@asmgold/isa';
import type { Instruction, Operand, PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { sizeOf } from './layout.js';

/** The variable at the start of which a plain `ld.param` or `st.param` moves a register's worth. */
export function parameterMovedBy(instruction: Instruction): { symbol: PtxSymbol; value: Operand } | undefined {
  const { opcode, operands, modifiers } = instruction;
  if ((opcode !== 'ld' && opcode !== 'st') || modifiers.length !== 2 || operands.length !== 2) return undefined;
  const { space, types } = decode(instruction).semantics;
  const [place, value] = (opcode === 'st' ? operands : operands.toReversed()) as [Operand, Operand];
  if (space !== 'param' || place.kind !== 'address' || place.offset !== 0n || place.base?.kind !== 'name')
    return undefined;
  const { symbol } = place.base;
  const width = symbol.declaration?.space === 'param' ? 8 * sizeOf(symbol) : 0;
  if ((width !== 32 && width !== 64) || types[0]?.width !== width) return undefined;
  const isRegister = value.kind === 'name' && value.symbol.kind === 'register' && value.selector === undefined;
  const fits = isRegister
    ? value.symbol.declaration && 8 * sizeOf(value.symbol) === width
    : value.kind === 'integer' || value.kind === 'float';
  return fits ? { symbol, value } : undefined;
}

export function findScalarParameters({ entry, parameters, results, body }: PtxFunction): Set<PtxSymbol> {
  const declared = body!.flatMap((statement) => (statement.kind === 'variable' ? statement.symbol : []));
  const scalars = new Set(
    (entry ? declared : [...parameters, ...results, ...declared]).filter(
      (symbol) => symbol.declaration?.space === 'param' && [4, 8].includes(sizeOf(symbol)),
    ),
  );
  for (const statement of scalars.size > 0 ? body! : []) {
    if (statement.kind !== 'instruction' || statement.opcode === 'call' || parameterMovedBy(statement)) continue;
    for (const operand of statement.operands) forEachName(operand, ({ symbol }) => scalars.delete(symbol));
  }
  return scalars;
}
