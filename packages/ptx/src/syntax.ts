import type { Declaration, Instruction, Operand, PtxSymbol } from '@asmgold/isa';

export type { Declaration, Instruction, Operand, PtxSymbol, SourcePosition } from '@asmgold/isa';

export interface Label {
  kind: 'label';
  line: number;
  symbol: PtxSymbol;
}

/** Offsets into the text that was parsed: `text.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

/** A variable in any space but `.reg`; registers are known by their symbols alone. */
export interface Variable {
  kind: 'variable';
  line: number;
  symbol: PtxSymbol;
  /** As written here. It differs from the symbol's only for an `.extern` that the module also defines. */
  declaration: Declaration;
  initializer?: Operand;
  span: Span;
}

/**
 * `.pragma`, `.branchtargets`, `.calltargets`, `.callprototype`, `.maxntid`, `.alias` and their kin.
 * `text` is the canonical spelling of everything that is not in `operands`.
 */
export interface Directive {
  kind: 'directive';
  line: number;
  name: string;
  /** The label that names a table or a prototype. */
  label?: PtxSymbol;
  operands: Operand[];
  text: string;
}

/** The brace of a nested scope. Names are already resolved, so only the printer needs these. */
export interface Brace {
  kind: 'open' | 'close';
  line: number;
}

export type Statement = Instruction | Label | Variable | Directive | Brace;

export interface PtxFunction {
  kind: 'function';
  line: number;
  endLine: number;
  span: Span;
  symbol: PtxSymbol;
  /** Pasted code with no `.entry` or `.func` line. Its symbol is named `(unnamed)`, `(unnamed-2)` and so on. */
  headless: boolean;
  entry: boolean;
  linkage?: Declaration['linkage'];
  results: PtxSymbol[];
  parameters: PtxSymbol[];
  /** What stands between the parameters and the body. */
  directives: Directive[];
  /** Flat, without the outer braces, debug data or labels that no code names. Absent for a prototype. */
  body?: Statement[];
  /** What is known of a body that is parsed only when it is first asked for. */
  skimmed?: {
    /** Of its opening brace. */
    line: number;
    /** The module's symbols that it names, in order. Absent where only parsing can tell. */
    globals(): PtxSymbol[] | undefined;
  };
}

/** Without parsing it. */
export const hasBody = (fn: PtxFunction): boolean => fn.skimmed !== undefined || fn.body !== undefined;

export interface PtxModule {
  /** From the banner: `nvcc 12.9`. */
  producer?: string;
  version?: string;
  /** From a `cuobjdump` banner. The driver assembles the module with them. */
  ptxasOptions?: string;
  /** `sm_80`, `debug`. */
  target: string[];
  addressSize?: number;
  items: (PtxFunction | Variable | Directive)[];
}

export const isPragma = (statement: Statement | undefined): statement is Directive =>
  statement?.kind === 'directive' && statement.name === 'pragma';
