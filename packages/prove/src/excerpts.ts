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

  statements(old: Statement, fresh: Statement): boolean {
    if (old.kind !== 'instruction' || fresh.kind !== 'instruction') return old.kind === fresh.kind;
    return (
      old.opcode === fresh.opcode &&
      old.modifiers.length === fresh.modifiers.length &&
      old.modifiers.every((word, index) => word === fresh.modifiers[index]) &&
      this.guards(old, fresh) &&
      this.lists(old.operands, fresh.operands)
    );
  }

  private guards({ guard: old }: Instruction, { guard: fresh }: Instruction): boolean {
    return old && fresh ? old.negated === fresh.negated && this.symbols(old.symbol, fresh.symbol) : old === fresh;
  }

  private symbols(old: PtxSymbol, fresh: PtxSymbol): boolean {
    const partner = this.partners.get(old);
    if (partner === undefined) this.partners.set(old, fresh);
    return (partner ?? fresh) === fresh;
  }

  private lists(old: readonly Operand[], fresh: readonly Operand[]): boolean {
    return old.length === fresh.length && old.every((operand, index) => this.operands(operand, fresh[index]!));
  }

  private operands(old: Operand | undefined, fresh: Operand | undefined): boolean {
    if (old?.kind === 'name' && fresh?.kind === 'name') return this.symbols(old.symbol, fresh.symbol);
    if (old?.kind === 'integer' && fresh?.kind === 'integer') return old.value === fresh.value;
    if (old?.kind === 'float' && fresh?.kind === 'float') return old.bits === fresh.bits;
    if (old?.kind === 'special' && fresh?.kind === 'special') return old.name === fresh.name;
    if (old && fresh && 'offset' in old && 'offset' in fresh)
      return old.offset === fresh.offset && this.operands(old.base, fresh.base);
    if (old && fresh && 'items' in old && 'items' in fresh) return this.lists(old.items, fresh.items);
    return old?.kind === fresh?.kind;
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
  const { old, new: fresh } = both((side) => functions[side].body!);
  const shorter = Math.min(old.length, fresh.length);
  if (shorter < LONG) return undefined;
  const run = (likeness: Likeness, limit: number, placeOf: (count: number) => number) => {
    let count = 0;
    while (count < limit && likeness.statements(old.at(placeOf(count))!, fresh.at(placeOf(count))!)) count++;
    return count;
  };
  const before = new Likeness();
  const head = run(before, shorter, (count) => count);
  const tail = run(new Likeness(), shorter - head, (count) => -1 - count);
  if (head === shorter || Math.max(old.length, fresh.length) - head - tail > WIDEST_PLACE) return undefined;
  const start = Math.max(0, head - MARGIN);
  const lengths = both((side) => functions[side].body!.length - Math.max(0, tail - MARGIN) - start);
  const inputs = both(() => new Map<PtxSymbol, string>());
  for (const [symbol, partner] of before.partners) {
    inputs.old.set(symbol, `earlier ${symbol.id}`);
    inputs.new.set(partner, `earlier ${symbol.id}`);
  }
  return { functions: both((side) => excerpt(functions[side], start, start + lengths[side])), inputs, start, lengths };
}
