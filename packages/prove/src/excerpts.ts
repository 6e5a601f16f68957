// Two very long functions that differ in one place have nearly always been edited, and evaluating all that they share
// would take seconds to say so. This cuts that place out of each, with some code around it, as functions of their own.
// What the excerpts show is a reason to give up, and never a proof.
import { type Both, both } from '@asmgold/base';
import { forEachName } from '@asmgold/isa';
import type { Instruction, Operand, PtxFunction, PtxSymbol, Statement } from '@asmgold/ptx';

/** In statements: how long both functions must be, how long the place may be, and how much is taken on each side. */
const LONG = 20_000;
const WIDEST_PLACE = 1000;
const MARGIN = 400;

export interface Excerpts {
  functions: Both<PtxFunction>;
  /** One name for each two registers that the code before the place treats alike. */
  inputs: Both<Map<PtxSymbol, string>>;
  /** The position in the whole bodies at which both begin. */
  start: number;
  /** How many statements of each are the whole body's own. */
  lengths: Both<number>;
}

/** Compares statements, taking each symbol of the old side for the first that stands in its place. */
class Likeness {
  readonly partners = new Map<PtxSymbol, PtxSymbol>();

  statements(old: Statement, now: Statement): boolean {
    if (old.kind !== 'instruction' || now.kind !== 'instruction') return old.kind === now.kind;
    return (
      old.opcode === now.opcode &&
      old.modifiers.length === now.modifiers.length &&
      old.modifiers.every((word, index) => word === now.modifiers[index]) &&
      this.guards(old, now) &&
      this.lists(old.operands, now.operands)
    );
  }

  private guards({ guard: old }: Instruction, { guard: now }: Instruction): boolean {
    return old && now ? old.negated === now.negated && this.symbols(old.symbol, now.symbol) : old === now;
  }

  private symbols(old: PtxSymbol, now: PtxSymbol): boolean {
    const partner = this.partners.get(old);
    if (partner === undefined) this.partners.set(old, now);
    return (partner ?? now) === now;
  }

  private lists(old: readonly Operand[], now: readonly Operand[]): boolean {
    return old.length === now.length && old.every((operand, index) => this.operands(operand, now[index]!));
  }

  private operands(old: Operand | undefined, now: Operand | undefined): boolean {
    if (old?.kind === 'name' && now?.kind === 'name') return this.symbols(old.symbol, now.symbol);
    if (old?.kind === 'integer' && now?.kind === 'integer') return old.value === now.value;
    if (old?.kind === 'float' && now?.kind === 'float') return old.bits === now.bits;
    if (old?.kind === 'special' && now?.kind === 'special') return old.name === now.name;
    if (old && now && 'offset' in old && 'offset' in now)
      return old.offset === now.offset && this.operands(old.base, now.base);
    if (old && now && 'items' in old && 'items' in now) return this.lists(old.items, now.items);
    return old?.kind === now?.kind;
  }
}

/** Every branch to a label outside it goes to its end. */
function excerpt(fn: PtxFunction, start: number, end: number): PtxFunction {
  const body = fn.body!.slice(start, end);
  const missing = new Set<PtxSymbol>();
  for (const statement of body) {
    if (statement.kind !== 'instruction' || statement.opcode !== 'bra') continue;
    for (const operand of statement.operands) forEachName(operand, ({ symbol }) => missing.add(symbol));
  }
  for (const statement of body) if (statement.kind === 'label') missing.delete(statement.symbol);
  const { line } = body.at(-1)!;
  for (const symbol of missing) body.push({ kind: 'label', line, symbol });
  return { ...fn, body, endLine: line, headless: false };
}

/** Absent unless the functions are long and differ in one place only. */
export function excerptsOf(functions: Both<PtxFunction>): Excerpts | undefined {
  const { old, new: now } = both((side) => functions[side].body!);
  const shorter = Math.min(old.length, now.length);
  if (shorter < LONG) return undefined;
  const run = (likeness: Likeness, limit: number, placeOf: (count: number) => number) => {
    let count = 0;
    while (count < limit && likeness.statements(old.at(placeOf(count))!, now.at(placeOf(count))!)) count++;
    return count;
  };
  const before = new Likeness();
  const head = run(before, shorter, (count) => count);
  const tail = run(new Likeness(), shorter - head, (count) => -1 - count);
  if (head === shorter || Math.max(old.length, now.length) - head - tail > WIDEST_PLACE) return undefined;
  const start = Math.max(0, head - MARGIN);
  const lengths = both((side) => functions[side].body!.length - Math.max(0, tail - MARGIN) - start);
  const inputs = both(() => new Map<PtxSymbol, string>());
  for (const [symbol, partner] of before.partners) {
    inputs.old.set(symbol, `earlier ${symbol.id}`);
    inputs.new.set(partner, `earlier ${symbol.id}`);
  }
  return { functions: both((side) => excerpt(functions[side], start, start + lengths[side])), inputs, start, lengths };
}
