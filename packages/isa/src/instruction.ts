// An instruction as it is written, with its names resolved.

/**
 * One named thing, after scopes are resolved. Every mention shares one object, so a register that
 * shadows another is a different symbol with the same name.
 */
export interface PtxSymbol {
  /** Unique within its module, and dense from 0. */
  id: number;
  name: string;
  /** A `.reg` parameter is a register. `external` is a name that nothing declares and that is no register. */
  kind: 'register' | 'variable' | 'label' | 'function' | 'external';
  /** True when the name belongs to one function: its parameters, labels and body declarations. */
  local: boolean;
  /** Absent for labels, functions, externals, and the registers of a paste with no `.reg` lines. */
  declaration?: Declaration;
  /** For a module variable that has one. */
  initializer?: Operand;
  /** Its name counts as written, though names of its kind or spelling are otherwise the compiler's to choose. */
  keepsName?: boolean;
}

/** Words are kept without their leading dot, here and in modifiers. */
export interface Declaration {
  linkage?: 'visible' | 'extern' | 'weak' | 'common';
  /** `reg`, `param`, `local`, `shared`, `global`, `const` or `tex`. */
  space: string;
  /** `b32`, `pred`, `f16x2`, `texref` and so on. */
  type: string;
  /** 2 for `.v2`; 1 for a scalar. */
  lanes: number;
  align?: number;
  /** Array extents; `undefined` for `[]`. */
  dimensions: (number | undefined)[];
  /** Anything else, each in one canonical spelling: `.ptr .global .align 16`, `.attribute(.managed)`. */
  attributes: string[];
}

/** Operands may be shared between statements: never change one. */
export type Operand =
  /** `negated` is `!p`; `selector` is the `x` of `v.x` or the `b0` of `a.b0`. */
  | { kind: 'name'; symbol: PtxSymbol; negated?: boolean; selector?: string }
  /** Spelled in full: `%tid.x`, `WARP_SZ`. */
  | { kind: 'special'; name: string }
  /** Constant expressions are folded. The value may be negative. */
  | { kind: 'integer'; value: bigint }
  /** `0f…` has width 32; `0d…` and decimals have width 64. */
  | { kind: 'float'; width: 32 | 64; bits: bigint }
  | { kind: 'sink' }
  /** `base+4` outside brackets. */
  | { kind: 'offset'; base: Operand; offset: bigint }
  /** `[base+offset, ...rest]`; an absolute address has no base. */
  | { kind: 'address'; base?: Operand; offset: bigint; rest: Operand[] }
  /** `{a, b}`, a call's `(a, b)`, and `p|q`. */
  | { kind: 'vector' | 'list' | 'pair'; items: Operand[] }
  /** Any other form. Equal only when the text and the parts are: `text` has one `{}` for each item. */
  | { kind: 'other'; text: string; items: Operand[] };

/** A position in the compiled program, from `.loc` and `.file`. */
export interface SourcePosition {
  file: string;
  line: number;
  column: number;
}

export interface Instruction {
  kind: 'instruction';
  /** The 1-based line on which the statement starts. */
  line: number;
  guard?: { symbol: PtxSymbol; negated: boolean };
  /** `ld` in `ld.global.v2.f32`. */
  opcode: string;
  /** `global`, `v2`, `f32`, in the order written. */
  modifiers: readonly string[];
  operands: Operand[];
  source?: SourcePosition;
  /** Where `decode` keeps its result. */
  decoded?: unknown;
}

/** Calls `visit` for each name in an operand, left to right. */
export function forEachName(operand: Operand, visit: (name: Extract<Operand, { kind: 'name' }>) => void): void {
  if (operand.kind === 'name') visit(operand);
  else if ('items' in operand) for (const item of operand.items) forEachName(item, visit);
  else if (operand.kind === 'offset' || operand.kind === 'address') {
    if (operand.base) forEachName(operand.base, visit);
    if (operand.kind === 'address') for (const item of operand.rest) forEachName(item, visit);
  }
}
