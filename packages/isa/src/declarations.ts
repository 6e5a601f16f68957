import type { Declaration } from './instruction.js';
import { dataType } from './types.js';

export const elementBytes = ({ type, lanes }: Declaration): number =>
  Math.ceil((dataType(type)?.width ?? 64) / 8) * lanes;

export const alignmentOf = (declaration: Declaration): number => declaration.align ?? elementBytes(declaration);
