import type { Listing, PrintedLine } from '../listing/document.js';
import { lineRange, plain, reference, remark, uniqueNames } from '../listing/tokens.js';
import type { Unseen } from '../unseen.js';
import type { Item } from '../view.js';
import { type Block, LABEL, type ObjectFile, type Row, rowsOf, ZEROS } from './blocks.js';
import {
  dropPadding,
  forgetPlaces,
  hasBareAddresses,
  keepVariablePlaces,
  measureZeros,
  nextInSection,
  placeRelocations,
  runsOn,
} from './places.js';
import { bodyOf, type Context } from './statements.js';
import {
  holdsProgramData,
  listsSymbols,
  relocatedBy,
  sectionShownBy,
  tableItems,
  withoutDisassembled,
  withSymbolPlaces,
} from './tables.js';
import { findTarget, namesByAddress, RELAXABLE, symbolOfRelocation, type Target } from './targets.js';

const NOT_SEEN = 'not seen: ';
const ORDER_COUNTS = 'the order of symbols counts';
const KINDS_OF_UNSEEN: Unseen[] = ['data', 'symbols', 'relocations', 'encodings', 'addresses', 'zeros'];

/** Others may leave the addend in the instruction, where only its bytes or its target show it. */
const HOLDS_ITS_ADDEND = /^R_(?:X86_64|AARCH64)_/;

/** On x86 and AArch64. */
const UNFILLED_CALLS = new Set(['e800000000', '94000000']);

/** `hasRelocations` speaks of the whole listing, since one file of an archive may need none. */
function unseenIn({ notes, blocks, tables }: ObjectFile, hasRelocations: boolean): Unseen[] {
  const noted = notes.find((note) => note.startsWith(NOT_SEEN))?.split(/[ ,]+/);
  if (noted) return KINDS_OF_UNSEEN.filter((kind) => noted.includes(kind));
  const code = rowsOf(blocks).filter(({ kind }) => kind === 'instruction');
  const lacks = (isShown: (row: Row) => boolean) => code.length > 0 && !code.some(isShown);
  const lacksAddresses = lacks(({ address }) => address !== undefined);
  // A linked file has no section at zero, and no call that leads nowhere.
  const mayBeUnlinked =
    lacksAddresses || blocks[0]?.address === 0n || code.some(({ bytes }) => UNFILLED_CALLS.has(bytes));
  const showsData = tables.some((table) => sectionShownBy(table) !== undefined);
  const isUnseen: Partial<Record<Unseen, boolean>> = {
    data: !showsData,
    symbols: showsData && !tables.some(listsSymbols),
    relocations: mayBeUnlinked && !hasRelocations,
    encodings: lacks(({ bytes, text }) => bytes !== '' && !text.startsWith('.')),
    addresses: lacksAddresses,
    zeros: code.some(({ text }) => text === ZEROS),
  };
  return KINDS_OF_UNSEEN.filter((kind) => isUnseen[kind]);
}

function findTargets(blocks: Block[]): Map<Row, Target> {
  const targets = new Map<Row, Target>();
  for (const row of rowsOf(blocks)) {
    const target = row.kind === 'instruction' ? findTarget(row.text) : undefined;
    if (target) targets.set(row, target);
  }
  return targets;
}

function findSharedLabels({ blocks, tables }: ObjectFile, targets: Map<Row, Target>): Set<string> {
  const shared = new Set(tables.flatMap(relocatedBy));
  for (const { rows } of blocks) {
    const own = new Set(rows.filter(({ kind }) => kind === 'label').map(({ text }) => text));
    for (const row of rows) {
      const name = row.kind === 'relocation' ? symbolOfRelocation(row.text) : targets.get(row)?.symbol;
      if (name !== undefined && LABEL.test(name) && !own.has(name)) shared.add(name);
    }
  }
  return shared;
}

function directive(name: string, line: number, texts: string[]): Item {
  const body = texts.map((text) => ({ line, tokens: [plain(text)] }));
  return { kind: 'directive', name, header: [], body, lines: [line, line] };
}

export function listingOf(file: ObjectFile, hasRelocations: boolean, without: ReadonlySet<Unseen>): Listing {
  const { format, notes, blocks } = file;
  const tables = withoutDisassembled(file.tables, blocks);
  measureZeros(blocks);
  const unseen = unseenIn(file, hasRelocations);
  const isPlaced = !unseen.includes('addresses') && !without.has('addresses');
  const withBytes = !without.has('encodings');
  const targets = findTargets(blocks);
  const patched = placeRelocations(blocks);
  if (unseen.includes('symbols')) keepVariablePlaces(blocks, targets, patched);
  // Compilers lay variables out in the order of their use, which is then all that says whose the data is.
  const hasUnclaimedData = unseen.includes('relocations') && tables.some(holdsProgramData);
  const orderCounts =
    isPlaced && (notes.includes(ORDER_COUNTS) || hasUnclaimedData || hasBareAddresses(file, targets, patched));
  if (!isPlaced) forgetPlaces(blocks);
  else if (!orderCounts) dropPadding(blocks, targets, patched);

  const isUnfilled = ([row, { text }]: [Row, Row]) =>
    HOLDS_ITS_ADDEND.test(text) || (withBytes && row.bytes !== '' && !RELAXABLE.test(text));
  const unfilled = new Set([...patched].filter(isUnfilled).map(([row]) => row));
  const filled = [...targets].filter(([row]) => !unfilled.has(row)).map(([, target]) => target);
  const nameAt = namesByAddress([...blocks.map(({ name, address }) => ({ symbol: name, base: address })), ...filled]);
  const unique = uniqueNames();
  const names = blocks.map(({ name, address }) => unique(nameAt(name, address)));
  // A filtered listing does not say which of two symbols with one name is meant, so the address stays.
  const twins = new Set(
    blocks.filter(({ name, address }, index) => address === undefined && names[index] !== name).map(({ name }) => name),
  );
  for (const [row, { symbol }] of targets) if (twins.has(symbol)) targets.delete(row);
  const sharedLabels = findSharedLabels(file, targets);
  const context: Context = { targets, unfilled, nameAt, sharedLabels, withBytes, known: new Map(), encoded: new Map() };

  const start = directive('(format)', format?.line ?? 1, format ? [format.text] : []);
  const items = [start];
  const texts = [format?.text, `(${NOT_SEEN}${unseen.join(', ') || 'nothing'})`, orderCounts && `(${ORDER_COUNTS})`];
  const lines: PrintedLine[] = texts.flatMap((text) =>
    text ? { item: start, indent: '', tokens: [plain(text)] } : [],
  );
  if (orderCounts) items.push(directive('(order of symbols)', start.lines[0], names));
  for (const [index, block] of blocks.entries()) {
    const { line, section, rows } = block;
    const name = names[index]!;
    const item: Item = { kind: 'function', name, header: [], body: bodyOf(block, context), lines: [0, 0] };
    if (section !== undefined) item.header.push({ line, tokens: [plain(`Disassembly of section ${section}:`)] });
    item.header.push({ line, tokens: [plain('<'), reference(name), plain('>:')] });
    const header = section === blocks[index - 1]?.section ? item.header.slice(-1) : item.header;
    for (const { tokens } of header) lines.push({ item, indent: '', tokens });
    for (const { tokens } of item.body) lines.push({ item, indent: tokens.at(-1)?.text === ':' ? '' : '\t', tokens });
    if (nextInSection(blocks, index) && runsOn(block))
      item.body.push(remark(rows.at(-1)?.line ?? line, 'runs on into', reference(names[index + 1]!)));
    item.lines = lineRange(item.header, item.body);
    items.push(item);
  }
  for (const item of tableItems(withSymbolPlaces(tables, filled, nameAt), blocks, unique)) {
    items.push(item);
    for (const { tokens } of item.header) lines.push({ item, indent: '', tokens });
    for (const { tokens } of item.body) lines.push({ item, indent: '\t', tokens });
  }
  return { items, lines, unseen };
}
