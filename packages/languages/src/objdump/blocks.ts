import { ASSEMBLY_WORD } from '../gnu/comments.js';
import { fallsThrough, isPadding } from '../listing/flow.js';
import { type Syntax, splitLines } from '../listing/split.js';
import { ENCODING, withoutEncoding } from './encodings.js';

/** A line of a symbol's listing, without its encoding. A filtered listing has no addresses. */
export interface Row {
  line: number;
  kind: 'instruction' | 'relocation' | 'label';
  address: bigint | undefined;
  text: string;
  source?: string;
}

export interface Block {
  name: string;
  line: number;
  address: bigint | undefined;
  section: string | undefined;
  rows: Row[];
}

export interface ObjectFile {
  format?: { line: number; text: string };
  blocks: Block[];
}

export const LABEL = /^\.L\d+$/;

const FORMAT = /(?:^|:[ \t]{1,16})(file format \S+)$/;
const SECTION = /^Disassembly of section (.+):$/;
const SYMBOL = /^(?:([\da-f]{1,16}) )?<(.+)>:$/;
const POSITION = /^(?:; )?((?:\/|[A-Za-z]:[\\/]).*:\d+)(?: \(discriminator \d+\))?$/;
// `objdump -l` names the source function before a position.
const FUNCTION_OR_ARCHIVE = /^(?:; )?\S.*\)(?: const)?:$|^In archive .*:$/;
const ADDRESS = /^\s*([\da-f]{1,16}):(?:\s+|$)/;
const RELOCATION = /^(?:R_[A-Z\d]+_|IMAGE_REL_|[A-Z][A-Z\d]+(?:_64)?_RELOC_)/;

const SYNTAX: Syntax = { word: ASSEMBLY_WORD, isAssembly: true, startsComment: () => false };

export const piecesOf = (text: string) => splitLines(text, SYNTAX, undefined)[0]?.pieces ?? [];
const toAddress = (hex: string | undefined) => (hex === undefined ? undefined : BigInt(`0x${hex}`));

/** objdump writes `...` for a run of zeros, whose length shows only in the addresses around it. */
function measureZeros({ rows, address, section }: Block, next: Block | undefined): void {
  for (const [index, row] of rows.entries()) {
    if (row.text !== '...') continue;
    const previous = rows[index - 1];
    // Zeros between a function's last jump and the next symbol are padding.
    const isUnbounded = next?.section !== section || (previous && !fallsThrough([piecesOf(previous.text)]));
    const from = previous ? previous.address : address;
    const to = index + 1 < rows.length ? rows[index + 1]!.address : isUnbounded ? undefined : next?.address;
    if (from !== undefined && to !== undefined) row.text = `... +0x${(to - from).toString(16)}`;
  }
}

/** How much padding ends a symbol depends on what comes after it. */
function dropPadding(rows: Row[]): void {
  const end = rows.findLastIndex(({ text }) => !isPadding(text)) + 1;
  if (end > 0 && !fallsThrough([piecesOf(rows[end - 1]!.text)])) rows.length = end;
}

/** A line that is none of the known kinds, such as interleaved source, is kept as if it were code. */
export function readObjectFiles(text: string): ObjectFile[] {
  const files: ObjectFile[] = [{ blocks: [] }];
  const lines = text.split('\n').map((line) => line.trimEnd());
  const isFiltered = !lines.some((line) => SYMBOL.test(line));
  // `adde` and `fadd` are hex too, so it takes a digit to show that a listing has encodings.
  const hasEncodings = lines.some(
    (line) => ADDRESS.test(line) && /\d/.test(ENCODING.exec(line.replace(ADDRESS, ''))?.[0] ?? ''),
  );
  let section: string | undefined;
  let source: string | undefined;
  for (const [index, content] of lines.entries()) {
    const line = index + 1;
    if (content === '') continue;
    const { blocks } = files.at(-1)!;
    const add = (kind: Row['kind'], row: string, address?: bigint) => {
      if (blocks.length === 0) blocks.push({ name: '(start)', line, address, section, rows: [] });
      blocks.at(-1)!.rows.push({ line, kind, address, text: row, source });
    };
    const addressed = ADDRESS.exec(content);
    const heading = /^\S.*:$/.test(content) ? content.slice(0, -1) : undefined;
    const [, start, name = isFiltered || LABEL.test(heading ?? '') ? heading : undefined] = SYMBOL.exec(content) ?? [];
    const format = FORMAT.exec(content)?.[1];
    if (format !== undefined) files.push({ format: { line, text: format }, blocks: [] });
    else if (SECTION.test(content)) section = SECTION.exec(content)![1];
    else if (name !== undefined && LABEL.test(name)) add('label', name, toAddress(start));
    else if (name !== undefined) blocks.push({ name, line, address: toAddress(start), section, rows: [] });
    else if (POSITION.test(content)) source = POSITION.exec(content)![1];
    else if (!FUNCTION_OR_ARCHIVE.test(content)) {
      const rest = content.slice(addressed?.[0].length);
      const row = addressed && hasEncodings ? withoutEncoding(rest, blocks.at(-1)?.rows.at(-1)?.text) : rest.trim();
      if (row !== '') add(RELOCATION.test(row) ? 'relocation' : 'instruction', row, toAddress(addressed?.[1]));
    }
  }
  for (const { blocks } of files) {
    for (const [index, block] of blocks.entries()) {
      measureZeros(block, blocks[index + 1]);
      dropPadding(block.rows);
    }
  }
  return files.filter(({ blocks }) => blocks.length > 0);
}
