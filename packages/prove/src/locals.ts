// The variables that a function declares for itself, paired across the sides.
import { type Both, both, groupBy, type Side } from '@asmgold/base';
import {
  declarationText,
  isPrivate,
  type PtxFunction,
  type PtxSymbol,
  printStatement,
  type Variable,
} from '@asmgold/ptx';
import { codeOf } from './ground/code.js';
import type { Parting } from './parting.js';

export interface Locals {
  keys: Both<Map<PtxSymbol, string>>;
  /** Present when a variable has no partner of the same space, size, alignment and contents. */
  parting: Parting | undefined;
}

const variablesOf = (fn: PtxFunction) => codeOf(fn).variables;

/** Any one-to-one pairing of like variables is sound; names, then order, are the likeliest to work. */
export function pairLocals(functions: Both<PtxFunction>, keyOf: (symbol: PtxSymbol, side: Side) => string): Locals {
  const keys = both((side) => {
    const { parameters, results } = functions[side];
    const arguments_ = variablesOf(functions[side]).filter(({ declaration }) => declaration.space === 'param');
    return new Map<PtxSymbol, string>([
      ...[...results, ...parameters].map((symbol, index) => [symbol, `parameter ${index}`] as const),
      ...arguments_.map(
        ({ symbol, declaration }, index) => [symbol, `argument ${index} ${declarationText(declaration)}`] as const,
      ),
    ]);
  });
  const shapeOf = (variable: Variable, side: Side) =>
    printStatement(variable)
      .map((token) =>
        token.kind !== 'symbol'
          ? token.text
          : token.symbol === variable.symbol && isPrivate(token.symbol)
            ? ''
            : (keys[side].get(token.symbol) ?? keyOf(token.symbol, side)),
      )
      .join('');
  const unpaired = (side: Side) => variablesOf(functions[side]).filter(({ symbol }) => !keys[side].has(symbol));

  for (const byName of [true, false]) {
    const label = (variable: Variable, side: Side) =>
      `${byName ? variable.symbol.name : ''} ${shapeOf(variable, side)}`;
    const waiting = groupBy(unpaired('old').reverse(), (variable) => label(variable, 'old'));
    for (const variable of unpaired('new')) {
      const partner = waiting.get(label(variable, 'new'))?.pop();
      if (partner === undefined) continue;
      keys.old.set(partner.symbol, `local ${partner.symbol.id}`);
      keys.new.set(variable.symbol, `local ${partner.symbol.id}`);
    }
  }

  const left = both((side) => unpaired(side)[0]);
  const name = (left.new ?? left.old)?.symbol.name;
  const parting =
    name === undefined
      ? undefined
      : { detail: `the variable ${name} differs`, oldLine: left.old?.line, newLine: left.new?.line };
  return { keys, parting };
}
