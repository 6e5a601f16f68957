// The language-neutral view. Pairing, verdicts and alignment see only this, so a language is just a reader.
import type { Both } from '@asmgold/base';
import type { Proof, ProveOptions } from '@asmgold/prove';
import type { PtxModule } from '@asmgold/ptx';
import type { Unseen } from './unseen.js';

export type Role = 'opcode' | 'modifier' | 'register' | 'label' | 'symbol' | 'literal' | 'plain';

/**
 * A renameable name that belongs to one item: a register, a label, a parameter, an SSA value. Every
 * mention shares one object, so the reader resolves scopes and a name that shadows another is another object.
 */
export interface Local {
  name: string;
  /** Two locals can stand for each other only where this is equal: a register's declared type, say. */
  type: string;
  /** Of a register, in bits. One is never shown by the name of another that is wider or narrower. */
  width?: number;
}

/**
 * Joined, a statement's tokens are its text, so spaces and punctuation are tokens too. They are compared
 * as they stand: the reader gives each thing one spelling. Tokens may be shared between statements.
 */
export interface Token {
  text: string;
  role: Role;
  /** Compared under a one-to-one renaming instead of by text. */
  local?: Local;
  /** This mention gives `local` its value, as a label's own line or an instruction's result does. */
  defines?: boolean;
  /** `text` is the name of an item, which this statement depends on. A name that no item has is compared by text. */
  refers?: boolean;
  /** It counts like any other, but a report shows it only where nothing else tells two statements apart: an encoding. */
  quiet?: boolean;
}

export interface Statement {
  /** 1-based. */
  line: number;
  tokens: Token[];
  /** Where it came from in the compiled program: `kernel.cu:12:5`. */
  source?: string;
}

/** What an AMD GPU kernel needs in order to run, as its assembly declares. Scratch is for each work-item. */
export interface Resources {
  vectorRegisters?: number;
  scalarRegisters?: number;
  accumulatorRegisters?: number;
  ldsBytes?: number;
  scratchBytes?: number;
  vectorSpills?: number;
  scalarSpills?: number;
}

/** A function with a body, or anything else at module level: data, a prototype, an attribute group, the target. */
export interface Item {
  /** The noun for reports. Kernels and functions are listed as functions, the rest as module-level items. */
  kind: 'kernel' | 'function' | 'variable' | 'declaration' | 'directive';
  /** As written, and unique in its module. An item with no name takes its directive: `.target`. */
  name: string;
  /**
   * For a compiler-made name, the name with that part taken out: `.LC` for `.LC3`. Items with one stem
   * pair by their content and by where they are used, whatever their numbers.
   */
  stem?: string;
  /** It counts only while something refers to it, like a string constant or a prototype. */
  incidental?: boolean;
  /** The interface: name, linkage, parameters, tuning. It may be empty. */
  header: Statement[];
  /** Anything that mentions the item's locals belongs here, its jump tables included. */
  body: Statement[];
  /**
   * From a reader that builds `body` on demand: the item's text, and the names that it refers to in order of first
   * mention. Items that agree in both have the same body, which then need not be built.
   */
  written?: { text: string; references: string[] };
  resources?: Resources;
  /** For the one item of a file that is read as plain text: why it is. */
  plainBecause?: string;
  /** The first and last line, which decide `identical`. */
  lines: [number, number];
}

export interface Module<I extends Item = Item> {
  /** Tells apart the modules of one file: `sm_80`. */
  name?: string;
  /** Churn to report in a line: `{ producer: 'nvcc 12.9', version: '.version 8.8' }`. */
  facts?: Record<string, string | undefined>;
  unseen?: Unseen[];
  items: I[];
  /** For PTX, what can be run. */
  ptx?: PtxModule;
}

export interface Document<I extends Item = Item> {
  modules: Module<I>[];
  /**
   * The canonical text. `wanted` asks for names, distinct within an item, in place of the canonical
   * ones; the rest must then avoid them. A wish that would make the text invalid is ignored.
   */
  print(wanted: ReadonlyMap<Local | Item, string>): string;
}

/** What a statement does, for aligning by dataflow. */
export interface FlowStep {
  /**
   * - `pure` may stand anywhere after its operands; `copy` is pure and gives its one operand unchanged.
   * - `load` keeps its place among effects; `effect` keeps its order.
   * - `label` names the place in `writes[0]`; `jump`, `branch` and `exit` go on only at their `targets`.
   */
  kind: 'pure' | 'copy' | 'load' | 'effect' | 'label' | 'jump' | 'branch' | 'exit';
  /** Everything but the operands, in one spelling. */
  operation: string;
  /** A string is a constant, in one spelling; a token refers to an item. */
  reads: (Local | Token | string)[];
  writes: Local[];
  /** The first two operands may trade places. */
  commutes?: boolean;
  /** It gives the first or the second operand, as the last decides. It is also said to commute, as it may under a negation. */
  selects?: boolean;
  /** It gives the opposite of what `operation` computes. */
  negated?: boolean;
  /** In the order that `operation` selects them; `undefined` is the next statement. */
  targets?: (Local | undefined)[];
  /** Of memory, in a `space` that is absent where it may be any. */
  access?: { space: string | undefined; stores: boolean; addresses: Local[] };
}

export interface ReadOptions {
  file?: string;
  maxScopeDepth?: number;
  /** Few bodies will be asked for, so a reader may leave them unparsed until then. */
  isLazy?: boolean;
  /** What the other side does not show, and so is to be left out of this one. */
  without?: ReadonlySet<Unseen>;
}

export interface ProofRequest {
  /** The one name that both sides' items go by, given its name on `side`. */
  keyOf(name: string, side: 'old' | 'new'): string;
  budget?: number;
  onEvaluated?: ProveOptions['onEvaluated'];
}

export interface InterfaceChanges {
  /** A phrase each. */
  changes: string[];
  /** Whether the same code under both interfaces gives the same results, on some launch that both accept. */
  allowsProof: boolean;
}

/** A marked statement and its partner, the new one in the old names. A side is absent where it has no partner. */
export interface Edit extends Both<Statement | undefined> {
  /** A statement that reads its result is marked too, and may make up for the change. */
  hasMarkedUser?: boolean;
}

export interface Language<I extends Item = Item> {
  name: string;
  /** Lower case, with the dot. They decide only where the content does not. */
  extensions: string[];
  /** Whether the text bears this language's marks. Must be quick on a large text. */
  recognizes(text: string): boolean;
  /** The text has LF line ends and no byte-order mark. Throws `InputError` where it does not parse, or nothing is recognised. */
  read(text: string, options: ReadOptions): Document<I>;
  /** One for each statement of the header and then the body. Without it, every statement is an effect. */
  steps?(item: I, headerOnly?: boolean): FlowStep[];
  /** A quick look: true only if no renaming can make the bodies agree. */
  plainlyDiffer?(old: I, now: I): boolean;
  /** For two items whose headers differ. Without it, or with nothing to say, their first difference is quoted. */
  compareInterfaces?(items: Both<I>): InterfaceChanges | undefined;
  /** Judges two bodies, taking parameters by position. Its value numbers are indexed like `body`. */
  prove?(old: I, now: I, request: ProofRequest): Proof;
  /** Names the changes of a hunk in the field's terms. */
  describe?(edits: Edit[]): string[];
  /** Where two bodies differ in one narrow way and no other, says so: `only its scheduling bits differ`. */
  soleDifference?(items: Both<I>, keyOf: ProofRequest['keyOf']): string | undefined;
  /** A reading aid for a token of a marked statement. */
  note?(token: Token, statement: Statement): string | undefined;
}
