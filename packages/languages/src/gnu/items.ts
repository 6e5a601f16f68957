import { type Listing, type PrintedLine, stemOf } from '../listing/document.js';
import type { SplitLine } from '../listing/split.js';
import { aliasItem, lineRange, mention, plain, reference, remark, uniqueNames } from '../listing/tokens.js';
import type { Item, Local, Statement, Token } from '../view.js';
import { type Chunk, hasCode, type Layout, layOut } from './chunks.js';
import { withoutDebugData } from './debug.js';
import { groupChunks, nameIn } from './groups.js';
import { GNU_NAMING, isConstantLabel, isLocalLabel } from './names.js';
import { type AssemblyLine, classify } from './statements.js';

/** Marks the operation among an instruction's tokens. */
export type MarkOperation = (tokens: Token[]) => Token[];

// With these, the text is a program that writes the assembly, and its labels cannot be followed.
const MACRO = /^(?:\.(?:macro|rept|irpc?|if\w*|include|subsection)|#)$/;

/** Undefined where the text's structure cannot be trusted: it has macros, or defines a name twice. */
export function readAssembly(lines: SplitLine[], markOperation: MarkOperation): Listing | undefined {
  const { statements: written, producer } = classify(lines);
  const statements = withoutDebugData(written);
  const defined = statements.filter(({ kind }) => kind === 'label' || kind === 'assignment');
  if (new Set(defined.map(({ name }) => name)).size < defined.length) return undefined;
  if (written.some(({ name }) => MACRO.test(name))) return undefined;
  return { ...new ItemBuilder(layOut(statements), markOperation).build(), facts: { producer } };
}

class ItemBuilder {
  private readonly items: Item[] = [];
  private readonly locals = new Map<string, Local>();
  private readonly printed = new Map<Chunk, { section: PrintedLine | undefined; lines: PrintedLine[] }>();
  private readonly unique = uniqueNames();

  constructor(
    private readonly layout: Layout,
    private readonly markOperation: MarkOperation,
  ) {}

  build(): Listing {
    const lines = this.preamble();
    for (const group of groupChunks(this.layout)) this.add(group);
    let section: Chunk['section'];
    for (const chunk of this.layout.chunks) {
      const printed = this.printed.get(chunk)!;
      if (printed.section && chunk.section !== section) lines.push(printed.section);
      section = chunk.section ?? section;
      for (const line of printed.lines) lines.push(line);
    }
    return { items: this.items, lines };
  }

  private preamble(): PrintedLine[] {
    const byName = new Map<string, Item>();
    return this.layout.preamble.map((line) => {
      const { name } = line;
      const item = byName.get(name) ?? { kind: 'directive', name, header: [], body: [], lines: [line.line, line.line] };
      if (!byName.has(name)) this.items.push(item);
      byName.set(name, item);
      const statement = this.statement(line);
      item.body.push(statement);
      item.lines[1] = line.line;
      return { item, indent: '\t', tokens: statement.tokens };
    });
  }

  private add(group: Chunk[]): void {
    const isSymbol = ({ name }: Chunk) => name !== undefined && !isLocalLabel(name);
    const main = group.find((chunk) => isSymbol(chunk) && hasCode(chunk)) ?? group.find(isSymbol) ?? group[0]!;
    const name = main.name ?? this.unique(`(${main.section!.name})`);
    const item: Item = { kind: kindOf(group), name, stem: this.stemOf(name), header: [], body: [], lines: [0, 0] };
    this.items.push(item);
    for (const chunk of group) {
      for (const { kind, name: defined, line } of chunk.lines) {
        if ((kind !== 'label' && kind !== 'assignment') || defined === name) continue;
        if (isLocalLabel(defined))
          this.locals.set(defined, { name: defined, type: chunk.name === defined ? 'table' : 'label' });
        else this.items.push({ ...aliasItem(defined, [item], line), stem: this.stemOf(defined) });
      }
    }
    for (const chunk of group) this.fill(item, chunk, chunk === main ? item.header : item.body);
    item.lines = lineRange(item.header, item.body);
    // Only a constant that stands alone is known to do nothing unless it is named.
    item.incidental =
      isConstantLabel(name) && group.length === 1 && main.section?.holds !== 'code' && !name.includes('ANCHOR');
  }

  private fill(item: Item, chunk: Chunk, header: Statement[]): void {
    const { line } = chunk.lines.find(({ kind }) => kind === 'label') ?? chunk.lines[0] ?? chunk.attributes[0]!;
    const print = (statements: Statement[], statement: Statement, indent: string): PrintedLine => {
      statements.push(statement);
      return { item, indent, tokens: statement.tokens };
    };
    const tokens = chunk.section?.pieces.flatMap((piece) => this.sectionTokens(piece)) ?? [];
    const section = tokens.length > 0 ? print(header, { line, tokens }, '\t') : undefined;
    if (chunk.mode !== undefined && hasCode(chunk)) header.push(remark(line, 'after', plain(chunk.mode)));
    const lines = chunk.attributes.map((attribute) => print(header, this.statement(attribute), '\t'));
    let inHeader = chunk.name !== undefined && chunk.section !== undefined && header === item.header;
    for (const each of chunk.lines) {
      // Labels go to the body in any case, where they keep their order among the code.
      if (each.kind === 'label' && each.name !== chunk.name) inHeader = false;
      const indent = each.pieces[1] === ':' ? '' : '\t';
      if (each.pieces.length > 0) lines.push(print(inHeader ? header : item.body, this.statement(each), indent));
      if (each.kind === 'label') inHeader = false;
    }
    if (chunk.next !== undefined)
      item.body.push(remark(chunk.lines.at(-1)!.line, 'runs on into', reference(chunk.next)));
    this.printed.set(chunk, { section, lines });
  }

  /** Another file may link to a global name as it stands, unless the compiler's hash is part of it. */
  private stemOf(name: string): string | undefined {
    const chunk = this.layout.owners.get(name);
    const attributes = chunk?.attributes.map((line) => line.name) ?? [];
    if (!chunk || (chunk.lines.length === 0 && !attributes.includes('.local'))) return undefined;
    const isExported = attributes.some((attribute) => /^\.(?:globa?l|weak)/.test(attribute));
    return isExported && /\.\d+$/.test(name) ? undefined : stemOf(name, GNU_NAMING);
  }

  private statement({ line, kind, name, pieces, source }: AssemblyLine): Statement {
    const tokens: Token[] = [];
    for (const piece of pieces) {
      const isOperation = tokens.length === 0 && kind !== 'label' && kind !== 'assignment';
      const known = isOperation ? undefined : nameIn(piece, this.layout);
      const local = known === undefined ? undefined : this.locals.get(known);
      if (known !== undefined && known !== piece) tokens.push(plain('$'));
      if (local) tokens.push(mention(local, kind === 'label' && known === name));
      else if (known !== undefined) tokens.push(reference(known));
      else tokens.push(!isOperation && isLocalLabel(piece) ? reference(piece) : plain(piece));
    }
    return { line, tokens: kind === 'instruction' ? this.markOperation(tokens) : tokens, source };
  }

  /** With a section for each symbol, the symbol's name is part of the section's: `.rodata..L__unnamed_1`. */
  private sectionTokens(piece: string): Token[] {
    const [, start = '', name = '', end = ''] =
      /^("?\.(?:text|rodata|data\.rel\.ro|data|bss|gcc_except_table)\.)?([^"]*)("?)$/.exec(piece) ?? [];
    if (this.locals.has(name) || this.stemOf(name) === undefined) return [plain(piece)];
    return [plain(start), reference(name), plain(end)].filter(({ text }) => text !== '');
  }
}

function kindOf(group: Chunk[]): Item['kind'] {
  const attributes = group.flatMap((chunk) => chunk.attributes);
  if (attributes.some(({ pieces }) => pieces.at(-1)!.includes('STO_CUDA_ENTRY'))) return 'kernel';
  if (group.some(hasCode)) return 'function';
  if (group[0]!.section) return group.some(({ name }) => name !== undefined) ? 'variable' : 'directive';
  return attributes.some(({ name }) => /comm|zerofill|tbss/.test(name)) ? 'variable' : 'declaration';
}
