// Where something is reached other than by its own name, the order of a whole section counts:
//
//   .section .initcall        table_start:                 movl a+4, %eax
//   a: .quad f                a: …                         a: .long 1
//   b: .quad g                table_end:                   b: .long 2
//   a program walks it        labels mark a range          an offset leaves its symbol
import { groupBy } from '@asmgold/base';
import { allocates } from '@asmgold/filters/syntax/gnu';
import { mayBranch } from '../listing/flow.js';
import { solid } from '../listing/split.js';
import { readsRegisterCount } from './amdgpu.js';
import { type Chunk, isContent, type Layout } from './chunks.js';
import type { Neighbours } from './neighbours.js';
import { offsetAround, UNKNOWN_OFFSET } from './offsets.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';

/** How far from a label compilers count, to allow for the program counter. */
const PC_OFFSET = 8;
/** Of the names in one expression, so many are checked against each later one. As many aliases are followed. */
const MOST_TERMS = 8;

const allocationOf = ({ attributes }: Chunk) => attributes.find(({ name }) => allocates(name));

/** The section that a chunk lies in, or a name for all that `.lcomm` and its kin reserve. */
const placeOf = (chunk: Chunk) => chunk.section?.name ?? (allocationOf(chunk) && 'reserved storage');

/** Where a name points. A symbol that `.lcomm` reserves has no line. */
interface Place {
  chunk: Chunk;
  line?: AssemblyLine;
  /** The name was assigned an expression, so it lies at some distance from that line. */
  isDisplaced?: boolean;
}

export class Orders {
  private readonly definitions = new Map<string, AssemblyLine>();

  constructor(
    private readonly layout: Layout,
    private readonly symbols: Symbols,
    private readonly neighbours: Neighbours,
  ) {
    for (const { lines } of layout.chunks) {
      for (const line of lines)
        if (line.kind === 'label' || line.kind === 'assignment') this.definitions.set(line.name, line);
    }
  }

  /** Each order that counts, by the name of what it is the order of. */
  find(): Map<string, Chunk[]> {
    const { chunks } = this.layout;
    const ordered = new Set<string | undefined>();
    for (const chunk of chunks) {
      const { section } = chunk;
      if (section && (!section.isCommon || this.fixesOrder(chunk))) ordered.add(section.name);
      for (const line of chunk.attributes.concat(chunk.lines)) {
        const hasAddress = this.symbols.usedBy(line).length > 0 || line.pieces.includes('.');
        if (!hasAddress || line.kind === 'label' || line.section.holds === 'exceptions') continue;
        for (const crossed of this.crossedBy(line, chunk)) ordered.add(placeOf(crossed));
      }
    }
    const orders = groupBy(chunks, (chunk) => (ordered.has(placeOf(chunk)) ? placeOf(chunk) : undefined));
    const placed = chunks.filter(({ section }) => section);
    // A directive that we do not know may bear on anything after it.
    if (placed.some(({ lines }) => lines.some(({ kind }) => kind === 'unknown'))) orders.set('the file', placed);
    if (chunks.some(({ lines }) => lines.some(readsRegisterCount))) {
      orders.set(
        'the file',
        chunks.filter(({ section, lines }) => section || lines[0]?.kind === 'assignment'),
      );
    }
    // The linker puts one section after another, so code may run on from one into the next.
    const code = placed.filter(({ hasCode }) => hasCode);
    const last = code.at(-1)?.section;
    const leavesSection = (chunk: Chunk) => !chunk.following && this.neighbours.codeRunsOn(chunk);
    if (code.some(({ section }) => section !== last) && code.some(leavesSection)) {
      orders.set(
        'the code sections',
        Array.from(groupBy(code, ({ section }) => section).values(), ([first]) => first!),
      );
    }
    return orders;
  }

  private fixesOrder(chunk: Chunk): boolean {
    const { lines, attributes, section, name, hasCode, partOf } = chunk;
    const count = (directive: string) => lines.filter((line) => line.name === directive).length;
    if (count('.org') > 0 || count('.cfi_startproc') !== count('.cfi_endproc')) return true;
    if (attributes.some((line) => line.name === '.alt_entry')) return true;
    if (hasCode) return this.marksRangeOfCode(chunk);
    if (partOf !== undefined || section!.merges || this.neighbours.isFunctionsTable(chunk)) return false;
    // A label with no data of its own marks the start or the end of a range.
    const first = lines.findIndex(isContent);
    const isLabel = (line: AssemblyLine) => line.kind === 'label' && !line.name.endsWith('$local');
    if (first === -1) return lines.some(isLabel);
    const leading = lines.slice(0, first).filter((line) => isLabel(line) && !line.name.includes('LANCHOR'));
    if (leading.length > 1 || lines.slice(lines.findLastIndex(isContent)).some(isLabel)) return true;
    const isSymbol = name !== undefined && !this.symbols.isTemporary(name);
    return isSymbol && !this.neighbours.isSized(chunk) && !this.symbols.hasAtoms;
  }

  /** A compiler gives code one label, and any other name with `.set`. A second one is the start or the end of a range. */
  private marksRangeOfCode({ lines, name }: Chunk): boolean {
    const labels = lines.slice(0, lines.findIndex(isContent)).filter(({ kind }) => kind === 'label');
    const own = labels.findIndex((label) => label.name === name);
    return labels.some((label, at) =>
      this.symbols.isTemporary(label.name)
        ? at < own && this.neighbours.isReachable(label.name)
        : at !== own && !label.name.endsWith('$local'),
    );
  }

  /** Follows assignments to the symbol that they count from. */
  private locate(start: string): Place | undefined {
    let [name, isDisplaced] = [start, false];
    for (let steps = 0; steps < MOST_TERMS; steps++) {
      const [chunk, line] = [this.layout.owners.get(name), this.definitions.get(name)];
      if (chunk && placeOf(chunk)) return { chunk, line, isDisplaced };
      const [next] = line ? this.symbols.usedBy(line) : [];
      if (next === undefined) return undefined;
      isDisplaced ||= line!.pieces.includes('+') || line!.pieces.includes('-');
      name = next;
    }
    return undefined;
  }

  /** The chunks whose bounds a statement reaches across, as `end - start` and `table + 4096` may. */
  private *crossedBy(line: AssemblyLine, own: Chunk): Generator<Chunk> {
    if (!line.pieces.some((piece) => piece === '-' || piece === '+' || piece === '[')) return;
    const words = solid(line.pieces);
    const isTable = (chunk: Chunk) => this.neighbours.isFunctionsTable(chunk);
    const nameIn = (word: string) => this.symbols.mentionIn(word, line)?.name ?? '';
    const isConstant = (word: string) => this.definitions.get(nameIn(word))?.kind === 'assignment';
    let terms: Chunk[] = [];
    for (const [at, word] of words.entries()) {
      if (word === ',') terms = [];
      const place: Place | undefined = word === '.' ? { chunk: own, line } : this.locate(nameIn(word));
      if (!place || !placeOf(place.chunk) || (line.kind === 'assignment' && word === line.name)) continue;
      const { chunk } = place;
      const isOther = (other: Chunk) => other !== chunk && other.section === chunk.section && !isTable(other);
      if (terms.some(isOther) && !isTable(chunk)) yield chunk;
      if (terms.length < MOST_TERMS) terms.push(chunk);
      const offset = offsetAround(words, at, isConstant);
      if (offset !== 0 && this.mayLeave(place, word, offset, line)) yield chunk;
    }
  }

  private mayLeave(
    { chunk, line, isDisplaced }: Place,
    word: string,
    offset: number,
    { kind, name }: AssemblyLine,
  ): boolean {
    if (chunk.section?.merges || word.includes('LANCHOR')) return false;
    if (isDisplaced || offset === UNKNOWN_OFFSET) return true;
    if (!chunk.hasCode)
      return offset < 0 || offset >= (chunk.section ? this.neighbours.bytesFrom(line!, chunk) : reservedBy(chunk));
    // The length of code is not known.
    const isNear = Math.abs(offset) <= PC_OFFSET && (word === '.' || this.symbols.isTemporary(word));
    return !isNear || (kind === 'instruction' && mayBranch(name));
  }
}

/** The 8 of `.lcomm name, 8, 4`. */
function reservedBy(chunk: Chunk): number {
  const words = solid(allocationOf(chunk)!.pieces);
  return Number(words[words[0] === '.zerofill' ? 7 : 3]) || 0;
}
