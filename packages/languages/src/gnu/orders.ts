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
import { type Chunk, isContent, type Layout } from './chunks.js';
import type { Neighbours } from './neighbours.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';

/** How far from a label compilers count, to allow for the program counter. */
const PC_OFFSET = 8;
/** Of the names in one expression, so many are checked against each later one. */
const MOST_TERMS = 8;

const allocationOf = ({ attributes }: Chunk) => attributes.find(({ name }) => allocates(name));

/** The section that a chunk lies in, or a name for all that `.lcomm` and its kin reserve. */
const placeOf = (chunk: Chunk) => chunk.section?.name ?? (allocationOf(chunk) && 'reserved storage');

export class Orders {
  constructor(
    private readonly layout: Layout,
    private readonly symbols: Symbols,
    private readonly neighbours: Neighbours,
  ) {}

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
    if (hasCode || partOf !== undefined || section!.merges || this.neighbours.isFunctionsTable(chunk)) return false;
    // A label with no data of its own marks the start or the end of a range.
    const first = lines.findIndex(isContent);
    const isLabel = (line: AssemblyLine) => line.kind === 'label' && !line.name.endsWith('$local');
    if (first === -1) return lines.some(isLabel);
    const leading = lines.slice(0, first).filter((line) => isLabel(line) && !line.name.includes('LANCHOR'));
    if (leading.length > 1 || lines.slice(lines.findLastIndex(isContent)).some(isLabel)) return true;
    const isSymbol = name !== undefined && !this.symbols.isTemporary(name);
    return isSymbol && !this.neighbours.isSized(chunk) && !this.symbols.hasAtoms;
  }

  /** The chunks whose bounds a statement reaches across, as `end - start` and `table + 4096` may. */
  private *crossedBy(line: AssemblyLine, own: Chunk): Generator<Chunk> {
    if (!line.pieces.includes('-') && !line.pieces.includes('+')) return;
    const words = solid(line.pieces);
    const isTable = (chunk: Chunk) => this.neighbours.isFunctionsTable(chunk);
    let terms: Chunk[] = [];
    for (const [at, word] of words.entries()) {
      if (word === ',') terms = [];
      const chunk = word === '.' ? own : this.layout.owners.get(this.symbols.mentionIn(word, line)?.name ?? '');
      if (!chunk || !placeOf(chunk) || (line.kind === 'assignment' && word === line.name)) continue;
      const isOther = (other: Chunk) => other !== chunk && other.section === chunk.section && !isTable(other);
      if (terms.some(isOther) && !isTable(chunk)) yield chunk;
      if (terms.length < MOST_TERMS) terms.push(chunk);
      const offset = offsetAround(words, at);
      if (offset !== 0 && this.mayLeave(chunk, word, offset, line)) yield chunk;
    }
  }

  private mayLeave(chunk: Chunk, word: string, offset: number, { kind, name }: AssemblyLine): boolean {
    if (chunk.section?.merges || word.includes('LANCHOR')) return false;
    if (!chunk.hasCode)
      return offset < 0 || offset >= (chunk.section ? this.neighbours.bytesIn(chunk) : reservedBy(chunk));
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

/** The 8 of `name+8`, or of `8+name` as gcc writes it. */
function offsetAround(words: string[], at: number): number {
  const sign = words[at + 1] === '-' ? -1 : Number(words[at + 1] === '+');
  const after = sign * Number(words[at + 2]) || 0;
  const before = words[at - 1] === '+' ? Number(words[at - 2]?.replace(/^\$/, '')) || 0 : 0;
  return after + (words[at - 3] === '-' ? -before : before);
}
