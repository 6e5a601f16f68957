import type { PtxFunction, PtxSymbol } from './syntax.js';

/** Kept beside the syntax, which has no cycles. */
const definitions = new WeakMap<PtxSymbol, PtxFunction>();

export const define = (fn: PtxFunction): void => void definitions.set(fn.symbol, fn);

/** Absent where the module has no body for the name. */
export const definitionOf = (symbol: PtxSymbol): PtxFunction | undefined => definitions.get(symbol);
