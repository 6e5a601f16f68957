/** A Boolean function of comparisons: `subject < threshold ? high : low`. Equal functions are one object. */
export interface Condition {
  readonly id: number;
  /** Absent for the constants `ALWAYS` and `NEVER`. */
  readonly subject: Term | undefined;
  /** The subject's place in the variable order; higher ranks stand nearer the root. */
  readonly rank: number;
  readonly threshold: bigint;
  /** The same for all nodes with one subject and threshold. */
  readonly test: number;
  readonly high: Condition;
  readonly low: Condition;
  readonly loop: number;
  /** As for a term. */
  readonly index: Term | undefined;
}

/** Operations on bit-vectors. Shift amounts are unsigned and clamp at the width. Comparisons give one bit. */
export type Operation =
  | 'add'
  | 'sub'
  | 'mul'
  | 'udiv'
  | 'sdiv'
  | 'urem'
  | 'srem'
  | 'umin'
  | 'umax'
  | 'smin'
  | 'smax'
  | 'and'
  | 'or'
  | 'xor'
  | 'shl'
  | 'lshr'
  | 'ashr'
  | 'zext'
  | 'sext'
  | 'trunc'
  /** Lowest part first. */
  | 'concat'
  | 'eq'
  | 'ult'
  | 'slt'
  /** Named as in `setp`: `geu`, `lt.ftz`. */
  | 'fcompare'
  /** Float arithmetic; `formOf` says which. */
  | 'float'
  /** Any other pure instruction, named by its spelling. */
  | 'opaque';

export type Kind =
  | Operation
  | 'constant'
  /** `constant + Σ parts`, modulo 2^width. */
  | 'sum'
  /** The product of its arguments as natural numbers, modulo 2^width. */
  | 'product'
  /** The argument whose condition holds. The conditions exclude each other and cover everything. */
  | 'choice'
  /** Float arithmetic whose first two arguments commute. */
  | 'symmetric'
  /** Fixed for a thread: a parameter, a special register, the address of a variable. */
  | 'input'
  /** What a register holds before it is written. */
  | 'undefined'
  /** A loop variable: its value in this trip, and after the loop its value in the last trip. */
  | 'variable'
  | 'load'
  | 'store'
  /** Memory after an ordered instruction. A convergent one carries its path condition. */
  | 'effect'
  /** One of the values that an effect yields. */
  | 'result';

/** `factor * (atom >> shift)`, the atom being read as a natural number. */
export interface Part {
  readonly atom: Term;
  readonly shift: number;
  readonly factor: bigint;
}

/** An operation and its operands, before any rule has rewritten it. */
export interface Expression {
  readonly kind: Kind;
  /** In bits; 0 for a state of memory. */
  readonly width: number;
  readonly args: readonly Term[];
  readonly name: string;
}

/** Terms are hash-consed: two terms of one graph that are built alike are one object. */
export interface Term extends Expression {
  readonly id: number;
  readonly constant: bigint;
  /** Ordered by atom, then shift. */
  readonly parts: readonly Part[];
  readonly conditions: readonly Condition[];
  /** No value of the term is greater, read as unsigned. For a sum, `maxOf` may know better. */
  readonly max: bigint;
  /** The latest loop on whose variables the term depends, or 0. */
  readonly loop: number;
  /** The thread index, such as `%tid.x`, where the term is an integer function of that alone. */
  readonly index: Term | undefined;
  /** Other forms of it, kept once they have been worked out. */
  views: Views | undefined;
}

/** `factor` times bits `from` to `from + length` of an atom, which are at most `max`. */
export interface Field {
  readonly atom: Term;
  readonly from: number;
  readonly length: number;
  readonly factor: bigint;
  readonly max: bigint;
}

/** A sum as an integer, with no wrapping. */
export interface ExactForm {
  readonly constant: bigint;
  readonly parts: readonly Part[];
  readonly max: bigint;
}

/** One bit of a value; `bit.ts` has its packing and its accessors. */
export type Bit = number & { readonly brand: 'Bit' };

export interface Views {
  parts: readonly Part[] | undefined;
  fields: readonly Field[] | undefined;
  exact: ExactForm | null | undefined;
  bits: readonly Bit[] | undefined;
  /** How many of its low bits the code looks at as a remainder. */
  countBits: number;
  /** For each of the low bits, when it is clear. */
  clearBits: readonly Condition[] | undefined;
  intervals: { start: bigint; count: bigint; condition: Condition }[] | undefined;
}

export function viewsOf(term: Term): Views {
  term.views ??= {
    parts: undefined,
    fields: undefined,
    exact: undefined,
    bits: undefined,
    countBits: 0,
    clearBits: undefined,
    intervals: undefined,
  };
  return term.views;
}

export const isConstant = (term: Term): boolean => term.kind === 'constant';
export const byId = (a: Term, b: Term): number => a.id - b.id;

export interface Extreme {
  /** The comparison by which it chooses. */
  order: 'ult' | 'slt';
  isMax: boolean;
}

const EXTREMES: Partial<Record<Kind, Extreme>> = {
  umin: { order: 'ult', isMax: false },
  umax: { order: 'ult', isMax: true },
  smin: { order: 'slt', isMax: false },
  smax: { order: 'slt', isMax: true },
};

/** Absent unless the term is an integer minimum or maximum. */
export const extremeOf = ({ kind }: Term): Extreme | undefined => EXTREMES[kind];

const COMMUTATIVE = new Set<Kind>(['add', 'mul', 'product', 'and', 'or', 'xor', 'umin', 'umax', 'smin', 'smax']);

/** How many of the first arguments may stand in any order. */
export const commutingArguments = ({ kind, args }: Term): number =>
  kind === 'symmetric' ? 2 : COMMUTATIVE.has(kind) ? args.length : 0;
