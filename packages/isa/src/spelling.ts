// What an instruction's modifiers say, whatever its opcode and in whatever order they are written.
import type { Rounding } from './builder.js';
import { type DataType, dataType } from './types.js';

const ROUNDINGS = ['rn', 'rz', 'rm', 'rp', 'rna', 'approx', 'full'] as const;
const ORDERS = ['weak', 'volatile', 'relaxed', 'acquire', 'release', 'acq_rel', 'sc'] as const;
/** From narrowest to widest. `gl` is how `membar` spells `gpu`. */
export const SCOPES = ['cta', 'cluster', 'gpu', 'sys'] as const;

export type Order = (typeof ORDERS)[number];
export type Scope = (typeof SCOPES)[number];

export interface Spelling {
  opcode: string;
  /** The modifiers that are not types, as written. */
  words: string[];
  types: DataType[];
  /** The state spaces named, one for each address, with their sub-qualifiers: `global`, `shared::cluster`. */
  spaces: string[];
  /** The first of them. Absent means generic. */
  space: string | undefined;
  /** 4 for `.v4`; 1 for a scalar. */
  lanes: number;
  /** `rn` for `.rni` too. */
  rounding: Rounding | undefined;
  roundsToInteger: boolean;
  /** What `setp` and `set` test: `lt`, `geu`, `hs`. */
  relation: string | undefined;
  /** What an atomic or a reduction does: `add`, `cas`. */
  update: string | undefined;
  order: Order | undefined;
  scope: Scope | undefined;
  /** The hints for caches: `nc`, `L2::128B`. */
  caching: string[];
  /** Of a matrix: `m16n8k16`. */
  shape: string | undefined;
}

const SPACE = /^(?:global|shared|local|const|param)(?:::\w+)?$/;
const CACHING = /^(?:nc|ca|cg|cs|lu|cv|wb|wt|L[12]::\w+)$/;
const UPDATE = /^(?:add|and|cas|dec|exch|inc|max|min|or|xor)$/;
const RELATION = /^(?:(?:eq|ne|lt|le|gt|ge)u?|lo|ls|hi|hs|num|nan)$/;

export function readSpelling(opcode: string, modifiers: readonly string[]): Spelling {
  const words = modifiers.filter((word) => !dataType(word));
  const spaces = words.filter((word) => SPACE.test(word));
  const toInteger = ROUNDINGS.find((rounding) => words.includes(`${rounding}i`));
  return {
    opcode,
    words,
    types: modifiers.flatMap((word) => dataType(word) ?? []),
    spaces,
    space: spaces[0],
    lanes: Number(words.find((word) => /^v\d$/.test(word))?.slice(1) ?? 1),
    rounding: toInteger ?? ROUNDINGS.find((rounding) => words.includes(rounding)),
    roundsToInteger: toInteger !== undefined,
    relation: opcode === 'setp' || opcode === 'set' ? words.find((word) => RELATION.test(word)) : undefined,
    update: words.find((word) => UPDATE.test(word)),
    order: ORDERS.find((order) => words.includes(order)),
    scope: words.includes('gl') ? 'gpu' : SCOPES.find((scope) => words.includes(scope)),
    caching: words.filter((word) => CACHING.test(word)),
    shape: words.find((word) => /^m\d+n\d+(?:k\d+)?$/.test(word)),
  };
}
