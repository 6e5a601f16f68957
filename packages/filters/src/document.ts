/** A place in the code that was compiled. */
export interface SourcePosition {
  /** Null for the main source file, unless `dontMaskFilenames` is on. */
  file: string | null;
  line: number;
  column?: number;
  mainsource?: boolean;
}

/** A use of a name that `labelDefinitions` holds. */
export interface LabelMention {
  name: string;
  /** 1-based columns; the end is exclusive. */
  range: { startCol: number; endCol: number };
  /** The label itself, where `name` carries a suffix such as `@PLT`. */
  target?: string;
}

/** One line of output. Which of the optional keys it has depends on the dialect. */
export interface GoldenLine {
  text: string;
  source?: SourcePosition | null;
  labels?: readonly LabelMention[];
  address?: number;
  opcodes?: string[];
}

/** Filtered assembly, in the shape that Compiler Explorer gives it. */
export interface GoldenDocument {
  asm: GoldenLine[];
  /** The 1-based line of `asm` that defines each name. */
  labelDefinitions?: Record<string, number>;
  languageId?: string;
}

/** A document whose lines are made as they are read, so that a writer need not hold them all. */
export interface LazyDocument extends Omit<GoldenDocument, 'asm'> {
  asm: LazyLines;
}

export interface LazyLines {
  length: number;
  at(index: number): GoldenLine | undefined;
}

export function linesOf(lines: LazyLines): GoldenLine[] {
  const all = new Array<GoldenLine>(lines.length);
  for (let index = 0; index < all.length; index++) all[index] = lines.at(index)!;
  return all;
}

export const NO_MENTIONS: readonly LabelMention[] = Object.freeze([]);

export function mentionAt(name: string, offset: number): LabelMention {
  return { name, range: { startCol: offset + 1, endCol: offset + 1 + name.length } };
}

/** A table with no prototype, so that `constructor` and `__proto__` are labels like any other. */
export function newDefinitions(): Record<string, number> {
  return Object.create(null);
}
