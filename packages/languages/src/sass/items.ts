import { cached } from '@asmgold/base';
import { hasGeneratedPart, isMadeByJulia, renumberMangled } from '@asmgold/ptx';
import { type Listing, type Naming, type PrintedLine, stemOf } from '../listing/document.js';
import { withoutUnusedLabels } from '../listing/labels.js';
import { aliasItem, mention, plain, reference, remark } from '../listing/tokens.js';
import type { Unseen } from '../unseen.js';
import type { Item, Local, Statement, Token } from '../view.js';
import type { Cubin, Line, Section } from './layout.js';
import { type Context, readStatements, WORD } from './statements.js';
import { type Contents, contentsOf, isCode, OWNED_SECTION, SYMBOL_ATTRIBUTE, type Unit } from './units.js';

export const NAMING: Naming = {
  item: renumberMangled,
  local: ({ type }, number, ordinal) => `${type === 'label' ? '.LBB' : '$routine'}${ordinal}_${number}`,
  allows: ({ type }, name) => name.startsWith(type === 'label' ? '.L' : '$'),
  isFileWide: true,
};

/** It names functions, but does not change with their code. */
const CALL_GRAPH = '.nv.callgraph';
const BANK = /\bc\[0x([\da-f]+)\]/g;
/** What belongs to a function's interface, besides the directives about its own symbol. */
const SECTION_INFO = /^\.sectioninfo\b/;

/** In code, nvdisasm writes a symbol only within brackets. Triton names none. */
const mayNameSymbols = ({ text }: Line, section: Section) =>
  !isCode(section) || text.includes('(') || text.startsWith('.') || text.endsWith(':');

export class CubinReader {
  private readonly contents: Contents;
  private readonly itemNames: Set<string>;
  private readonly byJulia: boolean;
  /** The words of each unit that may be names. */
  private readonly words = new Map<Unit, Set<string>>();
  /** Names that are used outside the unit that defines them. */
  private readonly shared = new Set<string>();

  constructor(
    private readonly cubin: Cubin,
    private readonly without: ReadonlySet<Unseen>,
  ) {
    this.contents = contentsOf(cubin);
    const { units, owners } = this.contents;
    for (const unit of units) {
      const lines = unit.sections.flatMap((section) => section.lines.filter((line) => mayNameSymbols(line, section)));
      const texts = unit.lines.concat(lines).map(({ text }) => text);
      const words = new Set(texts.flatMap((text) => (text.startsWith('//') ? [] : (text.match(WORD) ?? []))));
      this.words.set(unit, words);
      for (const word of words) if ((owners.get(word) ?? unit) !== unit) this.shared.add(word);
    }
    this.itemNames = new Set(
      units.filter(({ kind, sections }) => kind !== 'directive' || sections.length > 0).map(({ name }) => name),
    );
    for (const [name, unit] of owners) if (unit && this.isSymbol(name, unit)) this.itemNames.add(name);
    this.byJulia = isMadeByJulia(new Set([...this.itemNames, ...owners.keys()]));
  }

  read(): Listing {
    const { units, owners, producer } = this.contents;
    const items = new Map(units.map((unit) => [unit, this.itemOf(unit)]));
    const unitNames = new Set(units.map(({ name }) => name));
    const aliases = [...owners].flatMap(([name, unit]): Item[] => {
      if (!unit || !this.itemNames.has(name) || unitNames.has(name)) return [];
      const owner = items.get(unit)!;
      return [{ ...aliasItem(name, [owner], owner.lines[0]), stem: this.stemOf(name) }];
    });
    const { architecture } = this.cubin;
    return {
      name: architecture?.text,
      heading: architecture && `code for ${architecture.text}`,
      facts: { producer },
      items: [...items.values(), ...aliases, ...(architecture ? [architectureItem(architecture)] : [])],
      get lines() {
        // What stands in no section must come before the first.
        const ordered = units.toSorted((a, b) => Math.sign(a.sections.length) - Math.sign(b.sections.length));
        return ordered.flatMap((unit) => printedLines(items.get(unit)!));
      },
    };
  }

  private stemOf(name: string): string | undefined {
    return hasGeneratedPart(name, this.byJulia) ? stemOf(name, NAMING) : undefined;
  }

  /** As opposed to a section's own name, and to a label or routine that only its unit knows. */
  private isSymbol(name: string, unit: Unit): boolean {
    if (this.ownerOfSection(name) !== undefined) return false;
    return this.shared.has(name) || localType(name, unit) === undefined;
  }

  private ownerOfSection(name: string): string | undefined {
    const owner = name.startsWith('.') ? OWNED_SECTION.exec(name)?.[2] : undefined;
    return owner !== undefined && this.contents.owners.has(owner) ? owner : undefined;
  }

  private itemOf(unit: Unit): Item {
    const { name, sections } = unit;
    const lines = unit.lines.concat(sections.flatMap((section) => [section.heading].concat(section.lines)));
    const text = lines.map((line) => line.text).join('\n');
    const banks = unit.kind === 'function' ? this.banksReadBy(text) : [];
    const named = [...this.words.get(unit)!].map((word) => this.ownerOfSection(word) ?? word);
    const references = new Set(named.filter((word) => word !== name && this.itemNames.has(word)).concat(banks));

    const context = this.contextOf(unit);
    const code = unit.kind === 'function' ? sections[0]! : undefined;
    const isInterface = ({ text }: Line) =>
      text.startsWith('.') &&
      (SECTION_INFO.test(text) || (SYMBOL_ATTRIBUTE.exec(text)?.[1] === name && !text.startsWith('.size')));
    const interfaceLines = code?.lines.filter(isInterface) ?? [];
    const header = code
      ? [headingOf(code, name, context)].concat(readStatements(attributesFirst(interfaceLines), context))
      : [];
    const readBody = () => {
      const statements = sections.flatMap((section) => {
        const own = section === code ? section.lines.filter((line) => !isInterface(line)) : section.lines;
        const heading = section === code ? [] : [headingOf(section, name, context)];
        return heading.concat(readStatements(attributesFirst(own), context));
      });
      const remarks = banks.map((bank) => remark(lines[0]!.line, 'reads', reference(bank)));
      return withoutUnusedLabels(statements.concat(readStatements(unit.lines, context))).concat(remarks);
    };
    const span = sections[0] ? [sections[0].heading].concat(sections[0].lines) : lines;
    let body: Statement[] | undefined;
    return {
      kind: interfaceLines.some((line) => line.text.includes('STO_CUDA_ENTRY')) ? 'kernel' : unit.kind,
      name,
      stem: unit.kind === 'function' ? this.stemOf(name) : undefined,
      header,
      get body() {
        body ??= readBody();
        return body;
      },
      written: { text, references: name === CALL_GRAPH ? [] : [...references] },
      lines: [span[0]!.line, span.at(-1)!.line],
    };
  }

  /** The banks that the whole module shares. */
  private banksReadBy(text: string): string[] {
    const numbers = new Set(Array.from(text.matchAll(BANK), ([, number]) => number!));
    return [...numbers]
      .map((number) => `.nv.constant${Number.parseInt(number, 16)}`)
      .filter((bank) => this.itemNames.has(bank));
  }

  private contextOf(unit: Unit): Context {
    const known = new Map<string, Token[]>();
    const defined = new Set(
      unit.sections.flatMap(({ lines }) =>
        lines.filter(({ text }) => text.endsWith(':')).map(({ text }) => text.slice(0, -1)),
      ),
    );
    const readWord = (word: string): Token[] => {
      const owner = this.ownerOfSection(word);
      if (owner !== undefined) return [plain(word.slice(0, -owner.length)), reference(owner)];
      const type = defined.has(word) && !this.shared.has(word) ? localType(word, unit) : undefined;
      if (type !== undefined) return [mention({ name: word, type })];
      // A kernel may be called `R0`.
      return [this.itemNames.has(word) && this.words.get(unit)!.has(word) ? reference(word) : plain(word)];
    };
    return {
      tokensOf: (word) => known.get(word) ?? cached(known, word, () => readWord(word)),
      newLabel: (address) => ({ name: `.L_at_${address.toString(16)}`, type: 'label' }),
      without: this.without,
    };
  }
}

/** The host finds a kernel or a variable by name, but knows no label, nor the routines that ptxas puts in a kernel. */
function localType(name: string, unit: Unit): Local['type'] | undefined {
  if (name === unit.name) return undefined;
  if (name.startsWith('.L') || (unit.sections[0]?.isBare && /^LBB\d+$/.test(name))) return 'label';
  return unit.kind === 'function' && name.startsWith('$') ? 'routine' : undefined;
}

function headingOf({ heading, isBare }: Section, name: string, context: Context): Statement {
  if (isBare) return { line: heading.line, tokens: [plain('Function : '), reference(name)] };
  return readStatements([heading], context)[0]!;
}

/** Directives about symbols mean the same wherever they stand. */
function attributesFirst(lines: Line[]): Line[] {
  const isAttribute = ({ text }: Line) => text.startsWith('.') && SYMBOL_ATTRIBUTE.test(text);
  return lines.filter(isAttribute).concat(lines.filter((line) => !isAttribute(line)));
}

function architectureItem({ line, text }: Line): Item {
  const body = [{ line, tokens: [plain('code for '), plain(text)] }];
  return { kind: 'directive', name: '(architecture)', header: [], body, lines: [line, line] };
}

function printedLines(item: Item): PrintedLine[] {
  return item.header.concat(item.body).flatMap(({ tokens }) => {
    if (tokens[0]?.text === '(reads ') return [];
    return { item, indent: tokens.at(-1)?.text === ':' || tokens[0]?.text === 'Function : ' ? '' : '\t', tokens };
  });
}
