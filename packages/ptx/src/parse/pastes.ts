// Pasted statements may be only a part of a function. The rest then knows their registers by name, and may
// jump to their labels.
import { decode, forEachName, semanticsOf } from '@asmgold/isa';
import type { PtxSymbol, Statement } from '../syntax.js';

const DEBUG_LABEL = /(?:tmp|func_begin|func_end|info_string)\d+$/;

const isCodeLabel = (statement: Statement): statement is Extract<Statement, { kind: 'label' }> =>
  statement.kind === 'label' && !DEBUG_LABEL.test(statement.symbol.name);

/** Whether it takes a value from other code, jumps to other code, or runs off its end. */
export function isPartOfFunction(body: Statement[]): boolean {
  const written = new Set<PtxSymbol>();
  let runsOn = false;
  for (const statement of body) {
    runsOn ||= isCodeLabel(statement);
    if (statement.kind !== 'instruction') continue;
    const { opcode, guard, operands } = statement;
    const results = decode(statement).writes;
    const inputs = decode(statement).reads.filter(
      (it) => semanticsOf(statement).writes !== 'any' || it === guard?.symbol,
    );
    if (inputs.some((it) => !it.declaration && !written.has(it))) return true;
    if (opcode === 'bra' && operands.some((it) => it.kind === 'name' && it.symbol.kind !== 'label')) return true;
    for (const register of results) written.add(register);
    runsOn = guard !== undefined || semanticsOf(statement).effect !== 'control';
  }
  return runsOn;
}

/** Fixes the names of the registers that are declared elsewhere. */
export function keepRegisterNames(body: Statement[]): void {
  const keep = ({ symbol }: { symbol: PtxSymbol }) => {
    if (symbol.kind === 'register' && !symbol.declaration) symbol.keepsName = true;
  };
  for (const statement of body) {
    if (statement.kind !== 'instruction') continue;
    if (statement.guard) keep(statement.guard);
    for (const operand of statement.operands) forEachName(operand, keep);
  }
}

/** The labels at which other code could come in, past the first instruction. */
export function sideEntries(body: Statement[]): PtxSymbol[] {
  return body
    .slice(body.findIndex(({ kind }) => kind === 'instruction'))
    .filter(isCodeLabel)
    .map(({ symbol }) => symbol);
}
