// Chunks are compared one by one, so that they may move. That is safe only while each is left before its end. This
// finds those that are not, and so depend on the next:
//
//   f: movl $5, %edi        .LC0: .ascii "mode: "
//   g: …                    .LC1: .string "fast"
import { cached } from '@asmgold/base';
import { endsInCall, fallsThrough, isPadding, mayBranch } from '../listing/flow.js';
import { solid } from '../listing/split.js';
import { type Chunk, isContent, type Layout } from './chunks.js';
import { bytesOf, endingOf } from './data.js';
import { isConstantLabel, isLlvmPoolLabel } from './names.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';

/** Unwind directives that say that the function has a frame of its own on the stack. */
const OPENS_FRAME =
  /^\.(?:cfi_(?:def_cfa\w*|offset|adjust_cfa_offset)|seh_(?:stackalloc|pushreg|save_\w+)|save|pad|frame)$/;
const CLOSES_UNWINDING = /^\.(?:cfi_endproc|seh_endproc|fnend|end)$/;

export class Neighbours {
  /** The names that any statement uses, and those among them that code may jump to or take the address of. */
  private readonly used = new Set<string>();
  private readonly reachable = new Set<string>();
  private readonly branchedTo = new Set<string>();
  private readonly sizes = new Map<Chunk, number>();
  private readonly bytes = new Map<AssemblyLine, number>();
  private readonly tables = new Map<Chunk, boolean>();
  private readonly wordBytes: number;

  constructor(
    private readonly layout: Layout,
    private readonly symbols: Symbols,
  ) {
    for (const chunk of layout.chunks) {
      for (const line of chunk.attributes.concat(chunk.lines)) this.note(line, chunk);
    }
    // `.word` has 2 bytes on x86, and 4 on the targets whose compilers write it.
    const isX86 = ({ kind, pieces }: AssemblyLine) =>
      kind === 'instruction' && pieces.some((piece) => /^[er](?:[a-d]x|[sd]i|[sbi]p)$/.test(piece));
    const code = layout.chunks.filter(({ hasCode }) => hasCode);
    this.wordBytes = code.length === 0 || code.some(({ lines }) => lines.some(isX86)) ? 2 : 4;
  }

  private note(line: AssemblyLine, chunk: Chunk): void {
    if (line.name === '.size' && line.kind === 'attribute') {
      // An expression is checked as any other distance is.
      const words = solid(line.pieces);
      const size = words.length === 4 ? Number(words[3]) || 0 : 0;
      this.sizes.set(chunk, Math.max(size, this.sizes.get(chunk) ?? 0));
    }
    if (line.kind === 'attribute') return;
    const isBranch = line.kind === 'instruction' && mayBranch(line.name);
    const isRange = line.section.holds === 'exceptions' || (line.kind === 'data' && line.pieces.includes('IMGREL'));
    for (const name of this.symbols.usedBy(line)) {
      this.used.add(name);
      if (isBranch) this.branchedTo.add(name);
      if (!isRange && (isContent(line) || line.kind === 'assignment')) this.reachable.add(name);
    }
  }

  /** Whether code or data may run off the chunk's end, into the one that follows. */
  runsOn(chunk: Chunk): boolean {
    const { section, following } = chunk;
    if (!following || chunk.partOf !== undefined) return false;
    if (chunk.hasCode) return this.codeRunsOn(chunk);
    if (this.isFunctionsTable(chunk)) return false;
    const isObject = chunk.attributes.some(({ pieces }) => pieces.at(-1) === 'object');
    // Opcodes may be spelled as data.
    if (section!.holds === 'code' && !isObject) return true;
    return chunk.name !== undefined && this.dataRunsOn(chunk, following);
  }

  codeRunsOn({ lines }: Chunk): boolean {
    const last = lines.findLastIndex(({ kind, pieces }) => kind === 'instruction' && !isPadding(pieces.join('')));
    // A label after the last instruction leads to the end, unless it names a literal that code only loads.
    let leadsToData = false;
    for (const { kind, name } of lines.slice(last + 1).reverse()) {
      leadsToData ||= kind === 'data';
      if (kind !== 'label') continue;
      if (this.symbols.isExported(name) || (leadsToData ? this.branchedTo : this.reachable).has(name)) return true;
    }
    const instructions = lines.filter(({ kind }) => kind === 'instruction').map(({ pieces }) => pieces);
    // The file's own `exit` need not be the C library's.
    const callsOwn =
      endsInCall(instructions) && last !== -1 && this.symbols.usedBy(lines[last]!).some(this.symbols.isDefined);
    if (this.passesDelaySlot(lines, last)) return true;
    if (!fallsThrough(instructions) && !callsOwn) return false;
    // With its frame still on the stack, it cannot run on into code whose unwind data knows of none: so the call
    // does not return.
    const says = (directive: RegExp) => lines.some(({ kind, name }) => kind === 'local' && directive.test(name));
    return !(endsInCall(instructions) && says(OPENS_FRAME) && says(CLOSES_UNWINDING));
  }

  /** Whether the last jump's delay slot lies in the next chunk, or code can reach that slot without the jump. */
  private passesDelaySlot(lines: AssemblyLine[], last: number): boolean {
    const final = lines[last];
    if (!final) return false;
    if (!fallsThrough([final.pieces])) return final.mode!.includes('noreorder') && final === lines.findLast(isContent);
    const previous = lines.findLastIndex(({ kind }, at) => at < last && kind === 'instruction');
    if (previous === -1 || fallsThrough([lines[previous]!.pieces, final.pieces])) return false;
    return lines.slice(previous, last).some(({ kind, name }) => kind === 'label' && this.isReachable(name));
  }

  /** Whether code may jump to the label or take its address. */
  isReachable(name: string): boolean {
    return this.reachable.has(name);
  }

  private dataRunsOn(chunk: Chunk, following: Chunk): boolean {
    const { name, lines } = chunk as Chunk & { name: string };
    const { merges, holds } = chunk.section!;
    const isTemporary = this.symbols.isTemporary(name);
    if (merges) return merges === 'strings' && !this.endsInZero(chunk);
    // Data that nothing names is there to be reached from what precedes it.
    if (this.symbols.isTemporary(following.name) && !this.used.has(following.name!) && !this.sizes.has(following)) {
      return !this.isFunctionsTable(following);
    }
    if (this.sizes.has(chunk)) return this.sizes.get(chunk)! > bytesOf(lines, this.wordBytes);
    if (holds === 'unknown' || (this.symbols.hasAtoms && !following.name?.startsWith('L'))) return false;
    // No symbol has a size on Windows, so there its section keeps its order instead.
    if (!isTemporary) return this.symbols.isElf || !chunk.attributes.some((it) => it.name === '.globl');
    const ending = endingOf(lines);
    if (ending !== 'numbers') return ending === 'open';
    // A compiler aligns each constant on its own.
    const isAligned = lines.some(({ kind }) => kind === 'alignment');
    return !isLlvmPoolLabel(name) && !(isConstantLabel(name) && isAligned);
  }

  private endsInZero({ lines }: Chunk): boolean {
    const ending = endingOf(lines);
    if (ending !== 'numbers') return ending === 'terminated';
    const last = lines.findLast(isContent);
    return last?.name === '.zero' || last?.pieces.at(-1) === '0';
  }

  isSized(chunk: Chunk): boolean {
    return this.sizes.has(chunk);
  }

  /** At least so many lie between one of the chunk's lines and its end. */
  bytesFrom(line: AssemblyLine, chunk: Chunk): number {
    if (!this.bytes.has(line)) {
      let bytes = 0;
      for (const each of chunk.lines.toReversed()) {
        bytes += bytesOf([each], this.wordBytes);
        this.bytes.set(each, bytes);
      }
    }
    return this.bytes.get(line) ?? 0;
  }

  /** A jump table or an exception table, whose bounds the function's own code or the table's header gives. */
  isFunctionsTable(chunk: Chunk): boolean {
    const { section, lines, name, hasCode } = chunk;
    if (section?.holds === 'exceptions') return true;
    if (hasCode || (name !== undefined && !this.symbols.isTemporary(name))) return false;
    const namesCode = (used: string) => this.symbols.isTemporary(used) && this.layout.owners.get(used)?.hasCode;
    const isEntry = (line: AssemblyLine) => line.kind === 'data' && this.symbols.usedBy(line).some(namesCode);
    return cached(this.tables, chunk, () => lines.some(isEntry));
  }
}
