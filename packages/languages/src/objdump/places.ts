// What the addresses of a listing say, before they are dropped: how long a run of zeros is, which field a relocation
// fills, whether the code at a symbol's end is only padding, and whether a symbol may move.
import { ASSEMBLY_WORD } from '../gnu/comments.js';
import { fallsThrough, isPadding } from '../listing/flow.js';
import { type Syntax, splitLines } from '../listing/split.js';
import { type Block, type ObjectFile, type Row, rowsOf, type Table, ZEROS } from './blocks.js';
import { relocatedBy, sectionShownBy } from './tables.js';
import { symbolOfRelocation, type Target } from './targets.js';

const SYNTAX: Syntax = { word: ASSEMBLY_WORD, isAssembly: true, startsComment: () => false };
export const piecesOf = (text: string) => splitLines(text, SYNTAX, undefined)[0]?.pieces ?? [];

const BRANCH = /^(?:(?:bnd|notrack|data16|rex\.W|addr32) )*(?:j|b|call|cbn?z|tbn?z|tail|loop|s_c?branch|s_call)/;
const BRANCH_RELOCATION = /^\w*(?:PLT|CALL|JUMP|JAL|BRANCH|REL24)/;
/** Instructions that start an address which the listing never spells out. */
const COMPUTES_ADDRESS = /^(?:adrp|s_getpc_b64|addis)\s|^add(?:\.[nw])?\s+\w+, pc\b|__x86\.get_pc_thunk/;
/** No program is linked below this, so a smaller number is no address. */
const LOWEST_ADDRESS = 0x10000n;
/** What linkers fill gaps with, besides no-ops. */
const FILLER = /^(?:int3|s_nop 0)$/;

const isFiller = ({ text }: Row) => isPadding(text) || FILLER.test(text);

export function runsOn({ rows }: Block): boolean {
  const last = rows.findLastIndex((row) => row.kind === 'instruction' && !isPadding(row.text));
  const ending = rows
    .slice(0, last + 1)
    .filter(({ kind }) => kind === 'instruction')
    .slice(-2);
  return fallsThrough(ending.map(({ text }) => piecesOf(text.replace(/\s(?:0x)?[\da-f]{1,16} </, ' <'))));
}

export const nextInSection = (blocks: Block[], index: number): Block | undefined =>
  blocks[index + 1]?.section === blocks[index]!.section ? blocks[index + 1] : undefined;

/** Gives each relocation its offset within the row that it patches, and gives back those rows with their relocations. */
export function placeRelocations(blocks: Block[]): Map<Row, Row> {
  const patched = new Map<Row, Row>();
  for (const { rows, address } of blocks) {
    let code: Row | undefined;
    for (const row of rows) {
      if (row.kind === 'instruction' && (row.address !== undefined || code?.address === undefined)) code = row;
      if (row.kind !== 'relocation') continue;
      if (code && !patched.has(code)) patched.set(code, row);
      if (row.address !== undefined) row.text += ` at ${row.address - (code?.address ?? address ?? 0n)}`;
    }
  }
  return patched;
}

/** For AArch64, GNU's objdump prints where a relocation's variable lies in its section: `adrp x8, 4 <f+0x4>`. */
export function keepVariablePlaces(blocks: Block[], targets: Map<Row, Target>, patched: Map<Row, Row>): void {
  const functions = new Set(blocks.map(({ name }) => name));
  for (const [row, { text }] of patched) {
    const placed = text.startsWith('R_AARCH64_') ? /^[^<]*, [\da-f]{1,16}(?= <)/.exec(row.text)?.[0] : undefined;
    if (placed === undefined || functions.has(symbolOfRelocation(text))) continue;
    row.text = placed;
    targets.delete(row);
  }
}

/** objdump writes `...` for a run of zeros, whose length shows only in the addresses around it. */
export function measureZeros(blocks: Block[]): void {
  for (const [index, { rows, address }] of blocks.entries()) {
    let from = address;
    for (const [at, row] of rows.entries()) {
      if (row.kind !== 'relocation') from = row.address ?? from;
      if (row.text !== ZEROS) continue;
      let next = at + 1;
      while (rows[next] && (rows[next]!.kind === 'relocation' || rows[next]!.address === undefined)) next++;
      const to = (rows[next] ?? nextInSection(blocks, index))?.address;
      if (from !== undefined && to !== undefined) row.text = `${ZEROS} +0x${(to - from).toString(16)}`;
    }
  }
}

/** Whether some code may find a symbol by a bare number, so that two symbols cannot trade places unseen. */
export function hasBareAddresses(
  { blocks, tables }: ObjectFile,
  targets: Map<Row, Target>,
  patched: Map<Row, Row>,
): boolean {
  const sections = new Set(blocks.map(({ section }) => section));
  // The lowest bit of a function's address selects Thumb code.
  const starts = new Set(
    blocks.flatMap(({ address = 0n }) => (address < LOWEST_ADDRESS ? [] : [address, address + 1n])),
  );
  const isBare = (row: Row) => {
    if (row.kind === 'relocation') return sections.has(symbolOfRelocation(row.text));
    if (patched.has(row)) return false;
    if (COMPUTES_ADDRESS.test(row.text)) return true;
    const numbers = starts.size > 0 ? (targets.get(row)?.before ?? row.text).match(/\b0x[\da-f]{5,16}\b/g) : null;
    return numbers?.some((number) => starts.has(BigInt(number))) ?? false;
  };
  const isLinked = (blocks[0]?.address ?? 0n) > 0n;
  const mayHoldAddresses = (table: Table) =>
    isLinked
      ? sectionShownBy(table) !== undefined || relocatedBy(table).length > 0
      : relocatedBy(table).some((symbol) => sections.has(symbol));
  return tables.some(mayHoldAddresses) || blocks.some(({ rows }) => rows.some(isBare));
}

/** How much padding ends a symbol depends on what comes after it. It stays where it may be run or read. */
export function dropPadding(blocks: Block[], targets: Map<Row, Target>, patched: Map<Row, Row>): void {
  const [read, reached] = [new Set<string>(), new Set<bigint | undefined>()];
  for (const row of rowsOf(blocks)) {
    const target = patched.has(row) ? undefined : targets.get(row);
    if (target && !BRANCH.test(row.text)) read.add(target.symbol);
    else if (target && target.offset !== '') reached.add(target.address);
    else if (row.kind === 'relocation' && !BRANCH_RELOCATION.test(row.text)) read.add(symbolOfRelocation(row.text));
  }
  for (const [index, block] of blocks.entries()) {
    const { name, rows } = block;
    const end = rows.findLastIndex((row) => !isFiller(row)) + 1;
    if (end === 0 || end === rows.length || read.has(name) || runsOn({ ...block, rows: rows.slice(0, end) })) continue;
    const [start, next] = [rows[end]!.address, nextInSection(blocks, index)?.address];
    // An alignment never takes as many bytes as it aligns to.
    const isAlignment = start !== undefined && (next === undefined || next - start < (next & -next));
    if (isAlignment && !rows.slice(end).some(({ address }) => reached.has(address))) rows.length = end;
  }
}

/** For a comparison with a listing that has no addresses, and so cannot tell these things. */
export function forgetPlaces(blocks: Block[]): void {
  for (const block of blocks) {
    const { rows } = block;
    const kept = rows.findLastIndex(({ text }) => !isPadding(text)) + 1 || rows.length;
    block.end = rows[kept]?.address;
    rows.length = kept;
    for (const row of rows) {
      if (row.kind === 'relocation') row.text = row.text.replace(/ at -?\d+$/, '');
      else if (row.text.startsWith(`${ZEROS} +`)) row.text = ZEROS;
    }
  }
}
