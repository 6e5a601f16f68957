// Cuts each section into chunks, one for each symbol:
//
//   .p2align 4      ┐ what comes before a symbol goes with it
//   f:  jmp .L2     │
//   .L2: ret        │ an inner label starts nothing
//   .size f, .-f    ┘
//   .globl g        an attribute goes with the symbol that it names, wherever it stands
import { append, cached } from '@asmgold/base';
import { allocates } from '@asmgold/filters/syntax/gnu';
import { isConstantLabel, mayNameTable } from './names.js';
import type { Section } from './sections.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';

/** What lies in one section from a symbol up to the next, or a declaration that lies in none. */
export interface Chunk {
  /** Absent for what no symbol starts. */
  name?: string;
  section?: Section;
  /** `.globl`, `.type` and the like for the symbols defined here. */
  attributes: AssemblyLine[];
  lines: AssemblyLine[];
  hasCode: boolean;
  /** The chunk after it in its section. */
  following?: Chunk;
  /** The symbol that it is a part of, as a descriptor is of its kernel. */
  partOf?: string;
}

export interface Layout {
  /** Directives about the whole file. */
  preamble: AssemblyLine[];
  chunks: Chunk[];
  /** The modes that no code follows. */
  epilogue: AssemblyLine[];
  /** Where each symbol and label is defined. */
  owners: Map<string, Chunk>;
}

const ENDING = /^\.(?:size|cfi_endproc|seh_endproc|fnend|end|end_amdhsa_kernel|end_data_region)$/;
/** On Mach-O, each distance in a jump table has a name. */
const TABLE_ENTRY = /^L\d+_\d+_set_\d+$/;
/** LLVM gives a function's figures names of their own: `put.num_vgpr`. */
const FIGURE = /^(?:\.L)?(.+)\.(?:num_\w+|numbered_sgpr|private_seg_size|uses_\w+|has_\w+)$/;

export const isContent = ({ kind }: AssemblyLine) => kind === 'instruction' || kind === 'data';

interface OpenSection {
  section: Section;
  chunk?: Chunk;
  /** Alignment, labels and other directives, which go with whatever comes after them. */
  pending: AssemblyLine[];
  hasContent: boolean;
  hasEnded: boolean;
  /** Code reaches data here by offsets from an anchor, so all of it is one chunk. */
  isAnchored: boolean;
}

class Cutter {
  readonly layout: Layout = { preamble: [], chunks: [], epilogue: [], owners: new Map() };
  private readonly sections = new Map<Section, OpenSection>();
  private readonly attributes = new Map<string, AssemblyLine[]>();
  /** Modes go with the next code in any section, so that the normal form keeps them before it. */
  private readonly modes: AssemblyLine[] = [];

  constructor(
    private readonly symbols: Symbols,
    /** The names that have a `.size`. */
    private readonly sized: Set<string | undefined>,
  ) {}

  add(line: AssemblyLine, leadsToCode: boolean): void {
    const { kind, name, section, subject, pieces } = line;
    const { preamble, chunks, owners } = this.layout;
    const open = cached(this.sections, section, () => ({
      section,
      pending: [],
      hasContent: false,
      hasEnded: false,
      isAnchored: false,
    }));
    const endsSymbol =
      name === '.size' && (pieces.includes('.') || (open.chunk && owners.get(subject!) === open.chunk));
    if (subject !== undefined && !endsSymbol) append(this.attributes, subject, line);
    else if (kind === 'file' || (chunks.length === 0 && kind === 'mode')) preamble.push(line);
    else if (kind === 'assignment' && !pieces.includes('.') && !TABLE_ENTRY.test(name)) {
      const chunk = this.start(name);
      chunk.partOf = FIGURE.exec(name)?.[1];
      this.place(line, chunk);
    } else if (kind === 'mode') this.modes.push(line);
    else {
      if (leadsToCode || line.mode !== undefined) for (const mode of this.modes.splice(0)) open.pending.push(mode);
      this.addToSection(line, open, leadsToCode);
    }
  }

  finish(): Layout {
    const { owners } = this.layout;
    this.layout.epilogue = this.modes;
    for (const open of this.sections.values()) if (open.pending.length > 0) this.flush(open);
    // Storage is reserved in the order of the lines that reserve it.
    const startOf = (lines: AssemblyLine[]) => (lines.find(({ name }) => allocates(name)) ?? lines[0]!).line;
    for (const [name, lines] of [...this.attributes].sort(([, a], [, b]) => startOf(a) - startOf(b))) {
      const owner = cached(owners, name, () => this.start(name));
      // COFF's `.def` block may stand before or after the rest.
      const isDefinition = ({ name }: AssemblyLine) =>
        Number(/^\.(?:def|scl|endef)$/.test(name) || (name === '.type' && !this.symbols.isElf));
      for (const line of lines.sort((a, b) => isDefinition(a) - isDefinition(b))) owner.attributes.push(line);
    }
    return this.layout;
  }

  private addToSection(line: AssemblyLine, open: OpenSection, leadsToCode: boolean): void {
    const { kind, name, section, pieces } = line;
    const isSymbol = kind === 'label' && this.startsChunk(line, leadsToCode, open.isAnchored);
    const isSecondName = open.chunk?.name !== undefined && !open.hasContent && !open.hasEnded;
    const isDescriptor = name === '.amdhsa_kernel';
    if (isSymbol && !isSecondName) this.startIn(open, name);
    else if (isDescriptor) this.startIn(open, undefined).partOf = pieces[2];
    else if (isContent(line) && open.hasEnded && section.holds === 'code') this.startIn(open, undefined);
    open.isAnchored ||= isSymbol && name.includes('LANCHOR');

    // LLVM pads an exception table at its end, and again at the next one's start.
    if (kind === 'alignment' && section.holds === 'exceptions' && open.pending.length > 0) this.flush(open);
    open.pending.push(line);
    const isEnding = kind !== 'label' && ENDING.test(name);
    // An exception table ends with labels, and `length = . - text` measures what came before it.
    const looksBack = kind === 'assignment' || (kind === 'label' && section.holds === 'exceptions');
    if (isSymbol || isDescriptor || isEnding || looksBack || isContent(line)) this.flush(open);
    if (isEnding || isContent(line)) open.hasEnded = isEnding;
    open.hasContent ||= isContent(line);
  }

  private startsChunk({ name, section }: AssemblyLine, leadsToCode: boolean, isAnchored: boolean): boolean {
    if (isAnchored && !leadsToCode) return false;
    if (!this.symbols.isTemporary(name)) return true;
    if (leadsToCode || section.holds === 'code') return false;
    return isConstantLabel(name) || (section.holds === 'data' && (mayNameTable(name) || this.sized.has(name)));
  }

  private start(name: string | undefined, section?: Section): Chunk {
    const chunk = { name, section, attributes: [], lines: [], hasCode: false };
    this.layout.chunks.push(chunk);
    return chunk;
  }

  private startIn(open: OpenSection, name: string | undefined): Chunk {
    const chunk = this.start(name, open.section);
    if (open.chunk) open.chunk.following = chunk;
    Object.assign(open, { chunk, hasContent: false, hasEnded: false });
    return chunk;
  }

  private flush(open: OpenSection): void {
    const chunk = open.chunk ?? this.startIn(open, undefined);
    for (const line of open.pending) this.place(line, chunk);
    open.pending.length = 0;
  }

  private place(line: AssemblyLine, chunk: Chunk): void {
    chunk.lines.push(line);
    chunk.hasCode ||= line.kind === 'instruction';
    if (line.kind === 'label' || line.kind === 'assignment') this.layout.owners.set(line.name, chunk);
  }
}

export function layOut(statements: AssemblyLine[], symbols: Symbols): Layout {
  const sized = new Set(statements.filter(({ name }) => name === '.size').map(({ subject }) => subject));
  const cutter = new Cutter(symbols, sized);
  const leadsToCode = contentAfter(statements);
  statements.forEach((line, index) => {
    cutter.add(line, leadsToCode[index] === 1);
  });
  return cutter.finish();
}

/** For each statement, whether the next content is an instruction rather than data. */
function contentAfter(statements: AssemblyLine[]): Uint8Array {
  const next = new Map<Section, boolean>();
  const leadsToCode = new Uint8Array(statements.length);
  for (let index = statements.length - 1; index >= 0; index--) {
    const line = statements[index]!;
    if (isContent(line)) next.set(line.section, line.kind === 'instruction');
    leadsToCode[index] = Number(next.get(line.section) ?? false);
  }
  return leadsToCode;
}
