// A device `assert` hands its path and line to `__assertfail`, so moving its source changes the code:
//
//   mov.u64 %rd5, $str$1;  cvta.global.u64 %rd6, %rd5;
//   st.param.b64 [param1], %rd6;
//   st.param.b32 [param2], 8;
//   call.uni __assertfail, (param0, param1, param2, param3, param4);
import { type Both, both, listed } from '@asmgold/base';
import { decode } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import { type KeyOf, Renaming } from '../statements.js';
import type { PtxItem } from './items.js';

const ASSERT = '__assertfail';
const [PATH, LINE] = [1, 2];

interface Assert {
  path?: PtxSymbol;
  /** The instruction that holds the line's number. */
  line?: { instruction: Instruction; value: bigint };
}

const symbolOf = (operand: Operand | undefined) => (operand?.kind === 'name' ? operand.symbol : undefined);
const calls = (item: PtxItem) => item.written?.references.includes(ASSERT) ?? false;

function assertsIn({ code }: PtxItem): Assert[] {
  const instructions = code?.body.filter((statement) => statement.kind === 'instruction') ?? [];
  // For each register and parameter: what gives it its value, unless that is done twice, and how often it is read.
  const writers = new Map<PtxSymbol, Instruction | undefined>();
  const readers = new Map<PtxSymbol, number>();
  for (const instruction of instructions) {
    const { semantics, reads, writes } = decode(instruction);
    const [first] = instruction.operands;
    const stored = semantics.category === 'store' && first?.kind === 'address' ? symbolOf(first.base) : undefined;
    for (const symbol of stored?.kind === 'variable' ? [stored] : writes)
      writers.set(symbol, writers.has(symbol) ? undefined : instruction);
    for (const symbol of reads) readers.set(symbol, (readers.get(symbol) ?? 0) + 1);
  }
  const isCopy = ({ opcode }: Instruction) => opcode === 'st' || opcode === 'mov' || opcode === 'cvta';
  /** Follows a value back through copies. With `isSole`, none of them may have another use. */
  function origin(operand: Operand | undefined, isSole: boolean): Instruction | undefined {
    let last: Instruction | undefined;
    for (let [symbol, steps] = [symbolOf(operand), 0]; symbol && steps < 8; steps++) {
      const writer = writers.get(symbol);
      if (!writer || !isCopy(writer) || (isSole && (readers.get(symbol) ?? 0) > 1)) break;
      last = writer;
      symbol = symbolOf(writer.operands[1]);
    }
    return last;
  }
  return instructions.flatMap(({ opcode, operands: [callee, list] }) => {
    if (opcode !== 'call' || symbolOf(callee)?.name !== ASSERT || list?.kind !== 'list') return [];
    const instruction = origin(list.items[LINE], true);
    const number = instruction?.operands[1];
    const line = number?.kind === 'integer' ? { instruction: instruction!, value: number.value } : undefined;
    return { path: symbolOf(origin(list.items[PATH], false)?.operands[1]), line };
  });
}

function lineDifference(items: Both<PtxItem>, keyOf: KeyOf): string | undefined {
  const lines = both((side) => assertsIn(items[side]).flatMap(({ line }) => line ?? []));
  const bodies = both((side) => {
    const holders = new Set<unknown>(lines[side].map(({ instruction }) => instruction));
    return items[side].body.map((statement, index) => {
      const { tokens } = statement;
      if (!holders.has(items[side].code!.body[index])) return statement;
      return {
        ...statement,
        tokens: tokens.toSpliced(
          tokens.findLastIndex(({ role }) => role === 'literal'),
          1,
        ),
      };
    });
  });
  const renaming = new Renaming(keyOf);
  renaming.firstDifference(items.old.header, items.new.header);
  if (lines.old.length !== lines.new.length || renaming.firstDifference(bodies.old, bodies.new) !== undefined)
    return undefined;
  const moves = lines.old.flatMap(({ value }, index) =>
    value === lines.new[index]!.value ? [] : `${value} to ${lines.new[index]!.value}`,
  );
  if (moves.length === 0) return undefined;
  return moves.length === 1
    ? `only an assert's line number differs: ${moves[0]}`
    : `only asserts' line numbers differ: ${listed(moves, 3)}`;
}

function stringIn({ symbol }: PtxItem): string | undefined {
  const bytes = symbol?.initializer?.kind === 'vector' ? symbol.initializer.items : [];
  if (bytes.length === 0 || !bytes.every((byte) => byte.kind === 'integer')) return undefined;
  return new TextDecoder().decode(Uint8Array.from(bytes, ({ value }) => Number(value))).replace(/\0+$/, '');
}

/** The items of each variable's module, where any of them has an assert. */
const modules = new WeakMap<PtxItem, () => Set<PtxSymbol | undefined>>();

/** Lets a variable be told for an assert's path. The functions are looked at only once a variable differs. */
export function noteAsserts(items: PtxItem[]): PtxItem[] {
  let paths: Set<PtxSymbol | undefined> | undefined;
  const pathsOf = () =>
    (paths ??= new Set(
      items
        .filter(calls)
        .flatMap(assertsIn)
        .map(({ path }) => path),
    ));
  if (items.some(({ name }) => name === ASSERT)) for (const item of items) modules.set(item, pathsOf);
  return items;
}

export function assertDifference(items: Both<PtxItem>, keyOf: KeyOf): string | undefined {
  const { old, new: now } = items;
  if (old.code && now.code) return calls(old) && calls(now) ? lineDifference(items, keyOf) : undefined;
  if (![old, now].every((item) => item.kind === 'variable' && modules.get(item)?.().has(item.symbol))) return undefined;
  const paths = both((side) => stringIn(items[side]));
  if (paths.old === undefined || paths.new === undefined || paths.old === paths.new) return undefined;
  return `only an assert's path differs: ${paths.old} to ${paths.new}`;
}
