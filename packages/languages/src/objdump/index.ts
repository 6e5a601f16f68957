import { InputError } from '@asmgold/base';
import { documentOf, type Listing, type Naming, type PrintedLine } from '../listing/document.js';
import { fallsThrough } from '../listing/flow.js';
import { markMnemonic } from '../listing/operation.js';
import { refuseDamagedText, sampleOf } from '../listing/split.js';
import { lineRange, mention, plain, reference, remark, uniqueNames } from '../listing/tokens.js';
import type { Item, Language, Local, Statement, Token } from '../view.js';
import { type Block, LABEL, type ObjectFile, piecesOf, type Row, readObjectFiles } from './blocks.js';
import { findTarget, namesByAddress, type Target } from './targets.js';

const HEADING = /^(?:Disassembly of section \S{1,4096}|(?:[\da-f]{8,16} )?<[^\n]{1,4096}>):$/m;
const FILTERED_BRANCH = /^ [a-z][^\n<"]{1,80}[ \t](?:0x)?[\da-f]{1,16} <[^\n]{1,4096}>$/m;

const NAMING: Naming = {
  item: (name) => name,
  local: (_, number) => `.L${number}`,
  allows: (_, name) => LABEL.test(name),
};

export const objdump: Language = {
  name: 'objdump',
  extensions: ['.objdump', '.dis'],
  recognizes: (text) => HEADING.test(sampleOf(text)) || FILTERED_BRANCH.test(sampleOf(text)),
  read(text, { file }) {
    refuseDamagedText(text, file);
    const files = readObjectFiles(text);
    if (files.length === 0) throw new InputError('holds no disassembly', { file, line: 1, column: 1 });
    return documentOf(files.map(listingOf), NAMING);
  },
};

function listingOf({ format, blocks }: ObjectFile): Listing {
  const targets = new Map<Row, Target>();
  for (const row of blocks.flatMap(({ rows }) => rows)) {
    const target = row.kind === 'instruction' ? findTarget(row.text) : undefined;
    if (target) targets.set(row, target);
  }
  const nameAt = namesByAddress([
    ...blocks.map(({ name, address }) => ({ symbol: name, base: address })),
    ...targets.values(),
  ]);
  const unique = uniqueNames();
  const names = blocks.map(({ name, address }) => unique(nameAt(name, address)));
  // A filtered listing does not say which of two symbols with one name is meant, so the address stays.
  const twins = new Set(
    blocks.filter(({ name, address }, index) => address === undefined && names[index] !== name).map(({ name }) => name),
  );
  for (const [row, { symbol }] of targets) if (twins.has(symbol)) targets.delete(row);

  const items: Item[] = [];
  const lines: PrintedLine[] = [];
  if (format) {
    const body = [{ line: format.line, tokens: [plain(format.text)] }];
    items.push({ kind: 'directive', name: '(format)', header: [], body, lines: [format.line, format.line] });
    lines.push({ item: items[0]!, indent: '', tokens: body[0]!.tokens });
  }
  for (const [index, block] of blocks.entries()) {
    const { line, section, rows } = block;
    const name = names[index]!;
    const item: Item = { kind: 'function', name, header: [], body: bodyOf(block, targets, nameAt), lines: [0, 0] };
    if (section !== undefined) item.header.push({ line, tokens: [plain(`Disassembly of section ${section}:`)] });
    item.header.push({ line, tokens: [plain('<'), reference(name), plain('>:')] });
    const header = section === blocks[index - 1]?.section ? item.header.slice(-1) : item.header;
    for (const { tokens } of header) lines.push({ item, indent: '', tokens });
    for (const { tokens } of item.body) lines.push({ item, indent: tokens[0]!.defines ? '' : '\t', tokens });
    const code = rows.filter(({ kind }) => kind === 'instruction').map(({ text }) => piecesOf(text));
    if (blocks[index + 1]?.section === section && index + 1 < blocks.length && fallsThrough(code)) {
      item.body.push(remark(rows.at(-1)?.line ?? line, 'runs on into', reference(names[index + 1]!)));
    }
    item.lines = lineRange(item.header, item.body);
    items.push(item);
  }
  return { items, lines };
}

function bodyOf(block: Block, targets: Map<Row, Target>, nameAt: ReturnType<typeof namesByAddress>): Statement[] {
  const starts = new Set(block.rows.filter(({ kind }) => kind === 'instruction').map(({ address }) => address));
  const written = new Map<string, Local>();
  for (const { kind, text } of block.rows) if (kind === 'label') written.set(text, { name: text, type: 'label' });
  const placed = new Map<bigint | undefined, Local>();

  const destination = ({ address, symbol, offset, base }: Target): Token[] => {
    if (offset === '' && written.has(symbol)) return [mention(written.get(symbol)!)];
    if (
      offset === '' ||
      address === undefined ||
      symbol !== block.name ||
      base !== block.address ||
      !starts.has(address)
    ) {
      return [reference(nameAt(symbol, base))].concat(offset === '' ? [] : plain(offset));
    }
    if (!placed.has(address)) placed.set(address, { name: `.L${address - base!}`, type: 'label' });
    return [mention(placed.get(address)!)];
  };
  const tokensOf = (row: Row): Token[] => {
    if (row.kind === 'label') return [mention(written.get(row.text)!, true), plain(':')];
    if (row.kind === 'relocation')
      return piecesOf(row.text).map((piece, at) => (at === 2 ? reference(piece) : plain(piece)));
    const target = targets.get(row);
    const tokens = piecesOf(target?.before ?? row.text).map(plain);
    if (tokens.length > 0) markMnemonic(tokens);
    if (!target) return tokens;
    const rest = piecesOf(target.after).map(plain);
    return tokens.concat(plain(' <'), destination(target), plain(rest.length > 0 ? '> ' : '>'), rest);
  };

  const statements = block.rows.map((row) => ({ line: row.line, tokens: tokensOf(row), source: row.source }));
  return statements.flatMap((statement, index) => {
    const { kind, address } = block.rows[index]!;
    const label = kind === 'instruction' ? placed.get(address) : undefined;
    return label ? [{ line: statement.line, tokens: [mention(label, true), plain(':')] }, statement] : [statement];
  });
}
