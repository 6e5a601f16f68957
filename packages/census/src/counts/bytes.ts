import { dataType, forEachName } from '@asmgold/isa';
import { sizeOf } from '@asmgold/prove';
import type { Declaration, Operand, PtxFunction, PtxSymbol } from '@asmgold/ptx';
import type { Census } from './census.js';

/** Laid out in order, each at its alignment. */
function extent(declarations: Declaration[]): number {
  let end = 0;
  for (const declaration of declarations) {
    const { type, lanes, align = ((dataType(type)?.width ?? 8) / 8) * lanes } = declaration;
    end = Math.ceil(end / Math.max(align, 1)) * Math.max(align, 1) + (sizeOf(declaration) ?? 0);
  }
  return end;
}

/** The function's own variables, and those of the module that it names. */
export function countBytes({ body = [], parameters }: PtxFunction, notes: string[]): Partial<Census> {
  const variables = new Set<PtxSymbol>();
  const collect = ({ symbol }: { symbol: PtxSymbol }) => {
    if (symbol.kind === 'variable') variables.add(symbol);
  };
  const collectIn = (operand: Operand) => forEachName(operand, collect);
  body.forEach((statement) => {
    if (statement.kind === 'variable') collect(statement);
    else if (statement.kind === 'instruction') statement.operands.forEach(collectIn);
  });
  const declared = [...variables].flatMap(({ declaration }) => declaration ?? []);
  const shared = declared.filter(({ space }) => space === 'shared');
  const fixed = shared.filter((declaration) => sizeOf(declaration) !== undefined);
  if (fixed.length < shared.length) notes.push('it also uses dynamic shared memory, whose size the launch sets');
  return {
    sharedBytes: extent(fixed),
    localBytes: extent(declared.filter(({ space }) => space === 'local')),
    parameterBytes: extent(parameters.flatMap(({ declaration }) => declaration ?? [])),
  };
}
