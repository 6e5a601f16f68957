// A function of the thread index alone is a table of at most 1,024 rows. Any test of one becomes a diagram over the
// bits of the index, so tests that pick the same threads are one node, however they were computed. With 128 threads:
//
//   tid == 0                             tid₆ ∨ … ∨ tid₀ is clear
//   tid < 4 && (tid & 3) == 0            the same node
//   (tid & 3) * 72 == (tid & 1 ? 72 : 0) ^ (tid & 2 ? 144 : 0)      ALWAYS
import { cached } from '@asmgold/base';
import { calculate } from './arithmetic.js';
import { ALWAYS, NEVER } from './conditions.js';
import type { Graph } from './graph.js';
import { power, wrap } from './numbers.js';
import { slice } from './sums.js';
import type { Condition, Term } from './term.js';

/** By the value of the index. Absent where a row divides by zero. */
type Table = readonly bigint[] | undefined;

/** A row costs about this part of a step. */
const ROWS_PER_STEP = 32;

const tables = new WeakMap<Term, Table>();

function rowsOf(index: Term, row: (value: number) => bigint): bigint[] {
  const rows = new Array<bigint>(Number(index.max) + 1);
  for (let value = 0; value < rows.length; value++) rows[value] = row(value);
  return rows;
}

/** The terms whose tables make up that of `term`. */
function ingredientsOf({ parts, args, conditions }: Term): Term[] {
  const ingredients = [...parts.map(({ atom }) => atom), ...args];
  const tests = new Set(conditions);
  for (const { subject, high, low } of tests) {
    if (subject === undefined) continue;
    ingredients.push(subject);
    tests.add(high).add(low);
  }
  return ingredients.filter(({ index }) => index !== undefined);
}

function holdsAt(condition: Condition, row: number): boolean {
  let node = condition;
  while (node.subject !== undefined) node = tables.get(node.subject)![row]! < node.threshold ? node.high : node.low;
  return node === ALWAYS;
}

function tabulate(term: Term): Table {
  const { kind, width, args, index } = term;
  const at = (operand: Term, row: number) => (operand.index ? tables.get(operand)![row]! : operand.constant);
  if (term === index) return rowsOf(index, BigInt);
  if (kind === 'choice')
    return rowsOf(index!, (row) => at(args[term.conditions.findIndex((each) => holdsAt(each, row))]!, row));
  if (kind === 'sum') {
    const totals = new Array<bigint>(Number(index!.max) + 1).fill(term.constant);
    for (const { atom, shift, factor } of term.parts) {
      const [values, by] = [tables.get(atom)!, BigInt(shift)];
      for (let row = 0; row < totals.length; row++) totals[row]! += factor * (values[row]! >> by);
    }
    return totals.map((total) => wrap(width, total));
  }
  const operandsAt = (row: number) => args.map((arg) => at(arg, row));
  const rows = rowsOf(index!, (row) => calculate(kind, width, operandsAt(row)) ?? -1n);
  return rows.includes(-1n) ? undefined : rows;
}

function tableOf(graph: Graph, term: Term): Table {
  const pending = [term];
  for (let top = pending.at(-1); top; top = pending.at(-1)) {
    if (!tables.has(top)) {
      const ingredients = ingredientsOf(top);
      const missing = ingredients.filter((each) => !tables.has(each));
      pending.push(...missing);
      if (missing.length > 0) continue;
      graph.budget.spend((Number(top.index!.max) * ingredients.length) / ROWS_PER_STEP);
      tables.set(top, ingredients.every((each) => tables.get(each)) ? tabulate(top) : undefined);
    }
    pending.pop();
  }
  return tables.get(term);
}

const knownTests = new WeakMap<Term, Map<bigint, Condition>>();

/** `term < threshold`, where the term is a function of one index. */
export function testByTable(graph: Graph, term: Term, threshold: bigint): Condition | undefined {
  const { conditions } = graph;
  const table = term.index && tableOf(graph, term);
  if (table === undefined) return undefined;
  const index = term.index!;
  return cached(
    cached(knownTests, term, () => new Map<bigint, Condition>()),
    threshold,
    () => {
      graph.budget.spend(table.length / ROWS_PER_STEP);
      // Rows past the last stand for no thread. They repeat the lower half, so that each set still has one diagram.
      const half = Number(power(index.width - 1));
      const level = new Array<Condition>(2 * half);
      for (let row = 0; row < 2 * half; row++)
        level[row] = table[row < table.length ? row : row - half]! < threshold ? ALWAYS : NEVER;
      for (let bit = 0; bit < index.width; bit++) {
        const isClear = conditions.below(slice(graph, index, bit, 1), 1n);
        for (let pair = 0; pair < half >> bit; pair++) {
          const clear = level[2 * pair]!;
          const set = level[2 * pair + 1]!;
          level[pair] = clear === set ? clear : conditions.ite(isClear, clear, set);
        }
      }
      return level[0]!;
    },
  );
}
