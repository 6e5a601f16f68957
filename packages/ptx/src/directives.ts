import type { PtxFunction } from './syntax.js';

/** The three sizes of a directive such as `.reqntid`. */
export function declaredSizes({ directives }: PtxFunction, name: string): [number, number, number] | undefined {
  const operands = directives.find((directive) => directive.name === name)?.operands;
  const size = (at: number) => (operands?.[at]?.kind === 'integer' ? Number(operands[at].value) : 1);
  return operands && [size(0), size(1), size(2)];
}
