import { cached } from '@asmgold/base';
import { allocates } from '@asmgold/filters/syntax/gnu';
import { hasGeneratedPart } from '@asmgold/ptx';
import { keepNamesakesApart, type Listing, type PrintedLine, stemOf } from '../listing/document.js';
import { aliasItem, lineRange, plain, reference, remark, uniqueNames } from '../listing/tokens.js';
import type { Item, Statement, Token } from '../view.js';
import { resourcesOf } from './amdgpu.js';
import type { Chunk, Layout } from './chunks.js';
import { groupChunks } from './groups.js';
import { marksFile } from './modes.js';
import { GNU_NAMING, isCounted } from './names.js';
import { Neighbours } from './neighbours.js';
import { Orders } from './orders.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';
import { ROW_BREAK } from './tables.js';
import { Tokenizer } from './tokens.js';

const METADATA = '(metadata)';
const NEW_LINE = plain('\n\t');

/** Makes an item of each group of chunks, and of each thing that is true of the file. */
export class ItemBuilder {
  private readonly items: Item[] = [];
  /** The item that a chunk is in, and which of its parts it is. */
  private readonly places = new Map<Chunk, { item: Item; part: number }>();
  private readonly printed = new Map<Chunk, { section: PrintedLine | undefined; lines: PrintedLine[] }>();
  private readonly renamed = new Set<string>();
  private readonly unique = uniqueNames();
  private readonly tokenizer: Tokenizer;
  private readonly neighbours: Neighbours;
  /** The chunks that the one before runs on into. */
  private readonly runInto: Set<Chunk | undefined>;

  constructor(
    private readonly layout: Layout,
    private readonly symbols: Symbols,
  ) {
    this.tokenizer = new Tokenizer(symbols);
    this.neighbours = new Neighbours(layout, symbols);
    this.runInto = new Set(layout.chunks.filter((it) => this.neighbours.runsOn(it)).map(({ following }) => following));
  }

  build(finalOptions: string): Listing {
    const { lines, lastLines } = this.addFileDirectives(finalOptions);
    const all = this.groups();
    const shared = this.namesSharedAmong(all);
    const groups = all.map((group) => ({ group, ...this.declare(group, shared) }));
    keepNamesakesApart(this.items.filter(({ name }) => this.symbols.isExported(name)));
    for (const { name, stem } of this.items) if (stem !== undefined) this.renamed.add(name);
    for (const { group, item, main } of groups) {
      for (const chunk of group) this.fill(item, chunk, chunk === main ? item.header : item.body);
      item.lines = lineRange(item.header, item.kind === 'kernel' ? item.body.filter(isAmong(group)) : item.body);
    }
    this.addOrders();

    let section: Chunk['section'];
    for (const chunk of this.layout.chunks) {
      const printed = this.printed.get(chunk)!;
      if (printed.section && chunk.section !== section) lines.push(printed.section);
      section = chunk.section ?? section;
      for (const line of printed.lines) lines.push(line);
    }
    return { items: this.items, lines: lines.concat(lastLines) };
  }

  /** The metadata that no kernel owns is one group. */
  private groups(): Chunk[][] {
    const isLeftOver = (group: Chunk[]) => group.length === 1 && group[0]!.lines[0]?.kind === 'metadata';
    const groups = groupChunks(this.layout, this.symbols);
    const leftOver = groups.filter(isLeftOver).flat();
    return groups.filter((group) => !isLeftOver(group)).concat(leftOver.length > 0 ? [leftOver] : []);
  }

  /** An item for each directive about the file. Those that set a mode count once each, as the functions hold theirs. */
  private addFileDirectives(finalOptions: string): { lines: PrintedLine[]; lastLines: PrintedLine[] } {
    const { preamble, chunks, epilogue } = this.layout;
    const allModes = [preamble, ...chunks.map(({ lines }) => lines), epilogue].flatMap((lines) =>
      lines.filter(({ kind }) => kind === 'mode'),
    );
    const modes = allModes.filter(({ name, pieces }) => marksFile(name, pieces));
    const lastOfEach = new Set(new Map(modes.map((line) => [line.pieces.join(''), line])).values());
    const counted = preamble.filter(({ kind }) => kind !== 'mode').concat(modes.filter((it) => lastOfEach.has(it)));
    const byName = new Map<string, Item>();
    const itemOf = ({ name, line }: AssemblyLine) =>
      cached(byName, name, (): Item => ({ kind: 'directive', name, header: [], body: [], lines: [line, line] }));
    for (const line of counted) {
      itemOf(line).body.push(this.tokenizer.statement(line));
      itemOf(line).lines[1] = line.line;
    }
    if (finalOptions !== '') {
      const last = allModes.findLast(({ name }) => name === '.option')!;
      itemOf(last).body.push(remark(last.line, 'the file ends under', plain(finalOptions)));
      itemOf(last).lines[1] = last.line;
    }
    const printed = (line: AssemblyLine) => ({
      item: itemOf(line),
      indent: '\t',
      tokens: this.tokenizer.statement(line).tokens,
    });
    for (const item of byName.values()) if (item.body.length > 0) this.items.push(item);
    return { lines: preamble.map(printed), lastLines: epilogue.map(printed) };
  }

  /** The names that a group uses and another defines. */
  private namesSharedAmong(groups: Chunk[][]): Set<string> {
    const shared = new Set<string>();
    const note = (lines: AssemblyLine[], own: Set<Chunk | undefined>) => {
      for (const line of lines) {
        for (const name of this.symbols.usedBy(line)) if (!own.has(this.layout.owners.get(name))) shared.add(name);
      }
    };
    note(this.layout.preamble, new Set());
    for (const group of groups) {
      const own = new Set(group);
      for (const { attributes, lines } of group) note(attributes.concat(lines), own);
    }
    return shared;
  }

  private declare(group: Chunk[], shared: Set<string>): { item: Item; main: Chunk } {
    const isSymbol = ({ name }: Chunk) => name !== undefined && !this.symbols.isTemporary(name);
    const main = group.find((chunk) => isSymbol(chunk) && chunk.hasCode) ?? group.find(isSymbol) ?? group[0]!;
    const name = main.name ?? (main.section ? this.unique(`(${main.section.name})`) : METADATA);
    const resources = resourcesOf(group);
    const kind = resources && main.hasCode ? 'kernel' : kindOf(group);
    const stem = main.name === undefined && main.section ? stemOf(name, GNU_NAMING) : this.stemOf(name);
    const item: Item = { kind, name, stem, header: [], body: [], lines: [0, 0], ...(resources && { resources }) };
    this.items.push(item);
    for (const [part, chunk] of group.entries()) {
      this.places.set(chunk, { item, part });
      for (const { kind, name: defined, line } of chunk.lines) {
        if ((kind !== 'label' && kind !== 'assignment') || defined === name) continue;
        if (this.symbols.isTemporary(defined)) {
          this.tokenizer.locals.set(defined, { name: defined, type: chunk.name === defined ? 'table' : 'label' });
        } else if (this.stemOf(defined) !== undefined || shared.has(defined)) {
          // Any other second name is compared as it is spelled, among the item's own lines.
          this.items.push({ ...aliasItem(defined, [item], line), stem: this.stemOf(defined) });
        }
      }
    }
    return { item, main };
  }

  /** Another file links to an exported name as it stands, unless the compiler's hash is part of it. */
  private stemOf(name: string): string | undefined {
    const { symbols } = this;
    if (!symbols.isDefined(name)) return undefined;
    const isOurs = symbols.isTemporary(name) || (!symbols.isExported(name) && isCounted(name));
    return isOurs || hasGeneratedPart(name, symbols.byJulia) ? stemOf(name, GNU_NAMING) : undefined;
  }

  private fill(item: Item, chunk: Chunk, header: Statement[]): void {
    const { line } = chunk.lines.find(({ kind }) => kind === 'label') ?? chunk.lines[0] ?? chunk.attributes[0]!;
    const print = (statements: Statement[], statement: Statement, indent: string): PrintedLine => {
      statements.push(statement);
      return { item, indent, tokens: withLineBreaks(statement.tokens) };
    };
    const tokens = chunk.section ? this.tokenizer.section(chunk.section, (name) => this.renamed.has(name)) : [];
    const section = tokens.length > 0 ? print(header, { line, tokens }, '\t') : undefined;
    const lines = chunk.attributes.map((attribute) => print(header, this.tokenizer.statement(attribute), '\t'));
    let inHeader = chunk.name !== undefined && chunk.section !== undefined && header === item.header;
    let isBeforeLabel = chunk.name !== undefined;
    let mode = '';
    for (const each of chunk.lines) {
      // Labels go to the body in any case, where they keep their order among the code.
      if (each.kind === 'label' && each.name !== chunk.name) inHeader = false;
      // What aligns a symbol is read under the modes of the one before it, and only runs if that one runs on.
      const isDead = isBeforeLabel && each.kind === 'alignment' && !this.runInto.has(chunk);
      if (each.mode !== undefined && each.mode !== mode && !isDead) {
        mode = each.mode;
        (inHeader ? header : item.body).push(remark(each.line, 'under', plain(mode)));
      }
      if (each.kind === 'label' && each.name === chunk.name) isBeforeLabel = false;
      if (each.earlierUses)
        item.body.push(remark(each.line, 'instructions that use it earlier:', plain(`${each.earlierUses}`)));
      const indent = each.pieces[1] === ':' || each.kind === 'metadata' ? '' : '\t';
      const statements = each.kind === 'mode' ? [] : inHeader ? header : item.body;
      if (each.pieces.length > 0) lines.push(print(statements, this.tokenizer.statement(each), indent));
      if (each.kind === 'label') inHeader = false;
    }
    if (this.runInto.has(chunk.following))
      item.body.push(this.remarkOn('runs on into', chunk.following!, chunk.lines.at(-1)!.line));
    this.printed.set(chunk, { section, lines });
  }

  private remarkOn(words: string, chunk: Chunk, line: number): Statement {
    const { item, part } = this.places.get(chunk)!;
    return remark(line, part === 0 ? words : `${words} part ${part + 1} of`, reference(item.name));
  }

  private addOrders(): void {
    for (const [name, members] of new Orders(this.layout, this.symbols, this.neighbours).find()) {
      if (new Set(members.map((chunk) => this.places.get(chunk)!.item)).size < 2) continue;
      const body = members.map((chunk) => this.remarkOn('then', chunk, (chunk.lines[0] ?? chunk.attributes[0]!).line));
      const lines: Item['lines'] = [body[0]!.line, body[0]!.line];
      this.items.push({ kind: 'directive', name: `(order of ${name})`, header: [], body, lines });
    }
  }
}

/** A kernel's metadata stands at the end of the file, so its lines would take in every function after it. */
function isAmong(group: Chunk[]): (statement: Statement) => boolean {
  const first = group.find(({ lines }) => lines[0]?.kind === 'metadata')?.lines[0]?.line ?? Infinity;
  return ({ line }) => line < first;
}

function withLineBreaks(tokens: Token[]): Token[] {
  const isBreak = ({ text }: Token) => text === ROW_BREAK;
  return tokens.some(isBreak) ? tokens.map((token) => (isBreak(token) ? NEW_LINE : token)) : tokens;
}

function kindOf(group: Chunk[]): Item['kind'] {
  const attributes = group.flatMap((chunk) => chunk.attributes);
  if (group.some(({ hasCode }) => hasCode)) return 'function';
  if (group.every(({ name }) => name === undefined)) return 'directive';
  return group[0]!.section || attributes.some(({ name }) => allocates(name)) ? 'variable' : 'declaration';
}
