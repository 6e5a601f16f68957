// A paste from a filtered view has no `.reg` lines, so widths and inner scopes are unknown.
// We go on only where every valid set of declarations would give the same answer.

import { Unsupported } from '@asmgold/base';
import { decode, forEachName, operandType, semanticsOf } from '@asmgold/isa';
import type { Instruction, PtxSymbol, Statement } from '@asmgold/ptx';

/** These accept a register wider than their type. */
const RELAXED = new Set(['ld', 'ldu', 'st', 'cvt']);

const isUndeclared = (symbol: PtxSymbol) => symbol.kind === 'register' && symbol.declaration === undefined;

/** Refuses a register whose value would depend on whether an inner scope declared it again. */
function checkScopes(body: readonly Statement[]): void {
  const scopes = [0];
  const writers = new Map<PtxSymbol, Set<number>>();
  const crossing = new Map<PtxSymbol, number>();
  for (const [position, statement] of body.entries()) {
    if (statement.kind === 'open') scopes.push(position + 1);
    if (statement.kind === 'close') scopes.pop();
    if (statement.kind !== 'instruction') continue;
    const scope = scopes.at(-1) ?? 0;
    for (const symbol of decode(statement).reads.filter(isUndeclared)) {
      if (scopes.length !== 2 || !writers.get(symbol)?.has(scope)) crossing.set(symbol, statement.line);
    }
    for (const symbol of decode(statement).writes.filter(isUndeclared)) {
      if (statement.guard && !writers.get(symbol)?.has(scope)) crossing.set(symbol, statement.line);
      writers.set(symbol, (writers.get(symbol) ?? new Set<number>()).add(scope));
    }
  }
  for (const [symbol, line] of crossing) {
    if ((writers.get(symbol)?.size ?? 0) > 1) {
      throw new Unsupported(`with no .reg lines, an inner scope may or may not have its own ${symbol.name}`, line);
    }
  }
}

/**
 * The width of each undeclared register that some instruction fixes. The others are taken for 64 bits:
 * typed reads then see what they would at any width.
 */
export function assumedWidths(body: readonly Statement[]): Map<PtxSymbol, number> {
  const widths = new Map<PtxSymbol, number>();
  const signExtended = new Set<PtxSymbol>();
  const readWhole = new Map<PtxSymbol, Instruction>();
  let any = false;
  for (const instruction of body) {
    if (instruction.kind !== 'instruction') continue;
    if (instruction.guard && isUndeclared(instruction.guard.symbol)) widths.set(instruction.guard.symbol, 1);
    for (const [index, operand] of instruction.operands.entries()) {
      forEachName(operand, ({ symbol, selector }) => {
        if (!isUndeclared(symbol)) return;
        any = true;
        const type = operand.kind === 'address' ? undefined : operandType(instruction, index);
        const isWhole = selector === undefined && (semanticsOf(instruction).lanes === 1 || operand.kind !== 'name');
        if (!isWhole)
          throw new Unsupported(`with no .reg lines, the shape of ${symbol.name} is unknown`, instruction.line);
        if (type === undefined) readWhole.set(symbol, instruction);
        else if (operand.kind === 'pair' && operand.items[0]?.kind === 'name' && operand.items[0].symbol !== symbol)
          widths.set(symbol, 1);
        else if (!RELAXED.has(instruction.opcode) || type.width >= 64)
          widths.set(symbol, Math.max(type.width, widths.get(symbol) ?? 0));
        else if (index === 0 && decode(instruction).destination !== undefined && type.kind === 'signed')
          signExtended.add(symbol);
      });
    }
  }
  for (const [symbol, { line }] of readWhole) {
    if (signExtended.has(symbol) && !widths.has(symbol)) {
      throw new Unsupported(`with no .reg lines, the width of ${symbol.name} is unknown`, line);
    }
  }
  if (any) checkScopes(body);
  return widths;
}
