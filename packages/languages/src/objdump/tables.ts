// What `objdump -s`, `-t` and `-r` print. Each table is one item, whose rows are compared as they stand.
import { groupBy } from '@asmgold/base';
import { lineRange, plain } from '../listing/tokens.js';
import type { Item, Statement } from '../view.js';
import type { Block, Table } from './blocks.js';
import { UNTOLD } from './encodings.js';
import { symbolOfRelocation, type Target } from './targets.js';

const CONTENTS = /^Contents of section (.+):$/;
/** An address, and then a column of up to four words that is always as wide. The characters after it add nothing. */
const CONTENTS_ROW = /^\s+[\da-f]+ ([\da-f ]{2,35})/;
/** Captures the value, the flags, the section, the size and the rest. */
const SYMBOL_ROW = /^([\da-f]{8,16}) (.{7}) (\S+)\s+([\da-f]{8,16}) ?(.*)$/;
/** ELF reserves these for the compiler's banner and for a hash of the file, debug data included. */
const NOT_CODE = new Set(['.comment', '.note.gnu.build-id']);

export const sectionShownBy = ({ heading }: Table) => CONTENTS.exec(heading.text)?.[1];
export const holdsProgramData = (table: Table) =>
  CONTENTS.test(table.heading.text) && !NOT_CODE.has(sectionShownBy(table)!);
export const listsSymbols = ({ heading }: Table) => heading.text.startsWith('SYMBOL TABLE');

/** Two for each byte. */
const digitsIn = ({ lines }: Table) =>
  lines.reduce((sum, { text }) => sum + (CONTENTS_ROW.exec(text)?.[1]?.replaceAll(' ', '').length ?? 0), 0);

/** Linked code is compared by the symbols that it uses, so a section's contents must say where those lie: `<count> at 8`. */
export function withSymbolPlaces(
  tables: Table[],
  targets: Target[],
  nameAt: (symbol: string, base: bigint | undefined) => string,
): Table[] {
  return tables.map((table) => {
    const first = sectionShownBy(table) && /^\s+([\da-f]+) /.exec(table.lines[0]?.text ?? '')?.[1];
    const start = first ? BigInt(`0x${first}`) : 0n;
    if (start === 0n) return table;
    const end = start + BigInt(digitsIn(table) >> 1);
    const places = targets
      .filter(({ address = 0n }) => start <= address && address < end)
      .map(({ symbol, base }) => `<${nameAt(symbol, base)}> at ${base! - start}`);
    const rows = [...new Set(places)].sort().map((text) => ({ line: table.heading.line, text }));
    return { ...table, lines: table.lines.concat(rows) };
  });
}

/** A function's place and size follow from the code, so its row keeps only which symbol it stands at. */
function symbolRow(text: string, symbolAt: Map<string, string>): string | undefined {
  const [, value, flags = '', section = '', , rest = ''] = SYMBOL_ROW.exec(text) ?? [];
  // The names of source files and of sections are for debuggers, and `$d` only tells objdump where data starts.
  const isForTools =
    flags[5] === 'd' || /^\$[adtx](?:\.\d+)?$/.test(rest) || (flags[0] === 'l' && section.startsWith('.debug_'));
  if (isForTools) return undefined;
  const symbol = value && symbolAt.get(`${section} ${BigInt(`0x${value}`)}`);
  return symbol ? `<${symbol}> ${flags} ${section} ${rest}` : text;
}

function statementsOf({ heading, lines }: Table, symbolAt: Map<string, string>): Statement[] {
  const [isContents, isSymbols] = [CONTENTS.test(heading.text), heading.text.endsWith('SYMBOL TABLE:')];
  const rows = lines.flatMap(({ line, text }) => {
    const words = isContents ? CONTENTS_ROW.exec(text)?.[1] : undefined;
    const row = words === undefined ? (isSymbols ? symbolRow(text, symbolAt) : text) : `${UNTOLD} ${words}`;
    return row === undefined ? [] : { line, text: row.trim().replace(/\s+/g, ' ') };
  });
  // COFF numbers its symbols, and gives some a second line.
  if (isSymbols && !lines[0]?.text.startsWith('['))
    rows.sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)));
  return rows.map(({ line, text }) => ({ line, tokens: text.split(/( )/).map(plain) }));
}

/** A section whose every byte is listed with its code need not be compared twice. Needs the padding in place. */
export function withoutDisassembled(tables: Table[], blocks: Block[]): Table[] {
  const bySection = groupBy(blocks, ({ section }) => section);
  return tables.filter((table) => {
    const code = bySection.get(sectionShownBy(table) ?? '');
    const [start, last] = [code?.[0]?.address, code?.at(-1)?.rows.findLast(({ kind }) => kind === 'instruction')];
    if (start === undefined || last?.address === undefined || last.bytes === '') return true;
    return 2 * Number(last.address - start) + last.bytes.length !== digitsIn(table);
  });
}

export function tableItems(tables: Table[], blocks: Block[], unique: (name: string) => string): Item[] {
  const symbolAt = new Map(blocks.map(({ name, section, address }) => [`${section} ${address}`, name]));
  return tables.flatMap((table): Item[] => {
    const { line, text } = table.heading;
    const section = sectionShownBy(table);
    if (section !== undefined && NOT_CODE.has(section)) return [];
    const [header, body] = [[{ line, tokens: [plain(text)] }], statementsOf(table, symbolAt)];
    const name = unique(section ?? `(${text.replace(/^[A-Z ]+/, (words) => words.toLowerCase()).replace(/:$/, '')})`);
    return [
      { kind: section === undefined ? 'directive' : 'variable', name, header, body, lines: lineRange(header, body) },
    ];
  });
}

/** The symbols that a table of relocations names. */
export function relocatedBy({ heading, lines }: Table): string[] {
  const rows = heading.text.includes('RELOCATION') ? lines : [];
  return rows.map(({ text }) => symbolOfRelocation(text.trim().replace(/^[\da-f]+\s+/, '')));
}
