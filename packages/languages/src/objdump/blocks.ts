// Parts a listing into object files, and those into symbols and tables. A line of no known kind, such as interleaved
// source, is kept as if it were code.
import {
  hasPrefixedAddresses,
  inUsualLayout,
  isRelocation,
  OBJDUMP_SYMBOL,
  readObjdumpRow,
  showsBytes,
} from '@asmgold/filters/syntax/objdump';
import { isUntold, PRINTED_BYTES, UNTOLD } from './encodings.js';

/** A line of a symbol's listing. A filtered listing and the normal form have no addresses. */
export interface Row {
  line: number;
  kind: 'instruction' | 'relocation' | 'label';
  address: bigint | undefined;
  text: string;
  /** In hex, or empty where the listing does not show them. */
  bytes: string;
  source?: string;
}

export interface Block {
  name: string;
  line: number;
  address: bigint | undefined;
  section: string | undefined;
  rows: Row[];
  /** Where its padding began, if that was dropped though code may lead there. */
  end?: bigint;
}

export interface Line {
  line: number;
  text: string;
}

/** What objdump prints besides code: a section's contents, symbols, relocations, headers. */
export interface Table {
  heading: Line;
  lines: Line[];
}

export interface ObjectFile {
  format?: Line;
  /** What the normal form says in place of the addresses that it lacks. */
  notes: string[];
  blocks: Block[];
  tables: Table[];
}

/** ELF's temporary labels, which stay in an object file where the linker may shorten its code. */
export const LABEL = /^\.L[^\s<>]+ ?$/;
export const ZEROS = '...';

const FORMAT = /(?:^|:[ \t]{1,16})(file format \S.{0,64})$/;
const NOTE = /^\(((?:not seen: |the order of).*)\)$/;
const SECTION = /^Disassembly of section (.+):$/;
const TABLE =
  /^(?:Contents of section .+:|(?:DYNAMIC )?SYMBOL TABLE:|RELOCATION RECORDS FOR \[.*\]:|DYNAMIC RELOCATION RECORDS|Sections:|Program Header:|Dynamic Section:)$/;
const BARE_SYMBOL = /^<(.+)>:$/;
const POSITION = /^(?:; )?((?:\/|[A-Za-z]:[\\/]).*:\d+)(?: \(discriminator \d+\))?$/;
// `objdump -l` names the source function before a position.
const FUNCTION_OR_ARCHIVE = /^(?:; )?\S.*\)(?: const)?:$|^In archive .*:$/;

export function rowsOf(blocks: Block[]): Row[] {
  const all: Row[] = [];
  for (const { rows } of blocks) for (const row of rows) all.push(row);
  return all;
}

const toAddress = (hex: string | undefined) => (hex === undefined ? undefined : BigInt(`0x${hex}`));
const emptyFile = (format?: Line): ObjectFile => ({ format, notes: [], blocks: [], tables: [] });

function linesOf(source: string): Line[] {
  const isPrefixed = hasPrefixedAddresses(source) && !/^(?:DYNAMIC )?SYMBOL TABLE:/m.test(source);
  // A listing that was pasted from a page has no-break spaces.
  const written = source.replaceAll('\u00a0', ' ').split('\n');
  const lines: Line[] = [];
  for (let line = 1; line <= written.length; line++) {
    const text = written[line - 1]!.trimEnd();
    if (text !== '') for (const each of isPrefixed ? inUsualLayout(text) : [text]) lines.push({ line, text: each });
  }
  return lines;
}

/** `previous` takes in a line that only goes on with its encoding. */
function rowOf({ line, text }: Line, withBytes: boolean, previous: Row | undefined): Row | undefined {
  const row = readObjdumpRow(text, withBytes) ?? readObjdumpRow(text, false);
  if (!row) {
    const [printed = '', bytes = ''] = PRINTED_BYTES.exec(text) ?? [];
    const bare = text.slice(0, text.length - printed.length).trim();
    return { line, kind: isRelocation(bare) ? 'relocation' : 'instruction', address: undefined, text: bare, bytes };
  }
  const address = toAddress(row.address);
  if (row.kind === 'relocation') return { line, kind: row.kind, address, text: `${row.type} ${row.value}`, bytes: '' };
  const bytes = row.bytes.join('');
  if (
    row.text === '' &&
    previous?.kind === 'instruction' &&
    previous.bytes !== '' &&
    !previous.text.startsWith(UNTOLD)
  ) {
    previous.bytes += bytes;
    return undefined;
  }
  if (bytes !== '' && isUntold(bytes, row.text))
    return { line, kind: 'instruction', address, text: `${UNTOLD} ${row.bytes.join(' ')}`, bytes };
  const code = row.target === undefined ? row.text : withTarget(row.text, row.target, bytes, address!);
  return { line, kind: 'instruction', address, text: code, bytes };
}

/** An AMD GPU branch gives its distance in words, as an unsigned 16-bit number. Others give the address it leads to. */
function withTarget(text: string, target: string, bytes: string, address: bigint): string {
  const distance = / (\d{1,5})$/.exec(text);
  if (!distance) return `${text} ${target}`;
  const reached = address + BigInt(bytes.length / 2) + 4n * BigInt.asIntN(16, BigInt(distance[1]!));
  return `${text.slice(0, distance.index)} ${BigInt.asUintN(64, reached).toString(16)} ${target}`;
}

export function readObjectFiles(source: string): ObjectFile[] {
  const files = [emptyFile()];
  const lines = linesOf(source);
  const withBytes = showsBytes(lines.map(({ text }) => text));
  const isFiltered = !lines.some(({ text }) => OBJDUMP_SYMBOL.test(text) || BARE_SYMBOL.test(text) || TABLE.test(text));
  let section: string | undefined;
  let position: string | undefined;
  let table: Table | undefined;
  for (const each of lines) {
    const { line, text } = each;
    const { blocks, tables, notes } = files.at(-1)!;
    const add = (row: Row | undefined) => {
      if (!row) return;
      if (blocks.length === 0) blocks.push({ name: '(start)', line, address: row.address, section, rows: [] });
      row.source = position;
      blocks.at(-1)!.rows.push(row);
    };
    // Headings start in the first column, and rows only once their addresses fill it.
    if (/^\s|^[\da-f]+:\t(?!file format)/.test(text)) {
      if (table) table.lines.push(each);
      else add(rowOf(each, withBytes, blocks.at(-1)?.rows.at(-1)));
      continue;
    }
    const bare = text.endsWith(':') ? text.slice(0, -1) : undefined;
    const [, start, name = BARE_SYMBOL.exec(text)?.[1] ?? (isFiltered || LABEL.test(bare ?? '') ? bare : undefined)] =
      OBJDUMP_SYMBOL.exec(text) ?? [];
    const format = FORMAT.exec(text)?.[1];
    if (format !== undefined || SECTION.test(text)) table = undefined;

    if (format !== undefined) files.push(emptyFile({ line, text: format }));
    else if (NOTE.test(text)) notes.push(NOTE.exec(text)![1]!);
    else if (SECTION.test(text)) section = SECTION.exec(text)![1];
    else if (TABLE.test(text)) {
      table = { heading: each, lines: [] };
      tables.push(table);
    } else if (table) table.lines.push(each);
    else if (name !== undefined && LABEL.test(name) && blocks.at(-1)?.section === section)
      add({ line, kind: 'label', address: toAddress(start), text: name.trimEnd(), bytes: '' });
    else if (name !== undefined) blocks.push({ name, line, address: toAddress(start), section, rows: [] });
    else if (POSITION.test(text)) position = POSITION.exec(text)![1];
    else if (!FUNCTION_OR_ARCHIVE.test(text)) add(rowOf(each, withBytes, blocks.at(-1)?.rows.at(-1)));
  }
  return files.filter(({ blocks, tables }) => blocks.length + tables.length > 0);
}
