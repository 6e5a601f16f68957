// Terms and conditions as text, for tests and for finding out why a proof failed.
//
//   and.b32 t, x, 0xF0; mad.lo.s32 r, y, 3, t      (16*x[4:8] + 3*y):32
//   setp.lt.u32 p, x, 7; selp.b32 r, y, 0, p       {x < 7 → y; x ≥ 7 → 0}
//
// `x[4:8]` is bits 4 to 7 of x, and `:32` is a width. A term that lies too deep is its id, `#12`.
import { ALWAYS, NEVER } from './conditions.js';
import { bitLength, signed } from './numbers.js';
import { fieldsOf, maxOf } from './ranges.js';
import type { Condition, Term } from './term.js';

const DEPTH = 5;
/** A diagram can have exponentially many paths. */
const MOST_TESTS = 24;

const printNumber = (value: bigint): string =>
  value < 0n ? `-${printNumber(-value)}` : value < 0x10000n ? String(value) : `0x${value.toString(16)}`;

function printSum(term: Term, depth: number): string {
  const addends = fieldsOf(term).map(({ atom, from, length, factor }) => {
    const isWhole = from === 0 && length >= bitLength(maxOf(atom));
    const field = printTerm(atom, depth) + (isWhole ? '' : `[${from}:${from + length}]`);
    return factor === 1n ? field : factor === -1n ? `-${field}` : `${printNumber(factor)}*${field}`;
  });
  if (term.constant !== 0n) addends.push(printNumber(signed(term.width, term.constant)));
  return `(${addends.join(' + ').replaceAll('+ -', '- ')}):${term.width}`;
}

/** Shows `depth` levels of operands. A state of memory among them is always its id. */
export function printTerm(term: Term, depth = DEPTH): string {
  const { id, kind, name, args, conditions } = term;
  if (kind === 'constant') return printNumber(term.constant);
  if (kind === 'input') return name;
  if (kind === 'variable' || kind === 'undefined') return name || `${kind}#${id}`;
  if (depth === 0) return `#${id}`;
  if (kind === 'sum') return printSum(term, depth - 1);
  const operands = args.map((arg) => printTerm(arg, arg.width === 0 && kind !== 'result' ? 0 : depth - 1));
  const tests = conditions.map((condition) => printCondition(condition, depth - 1));
  if (kind === 'choice') return `{${operands.map((value, index) => `${tests[index]} → ${value}`).join('; ')}}`;
  const head = name === '' ? kind : `${kind}<${name.trim()}>`;
  return `${head}(${operands.join(', ')})${tests.map((test) => ` when ${test}`).join('')}`;
}

export function printCondition(condition: Condition, depth = DEPTH): string {
  let testsLeft = MOST_TESTS;
  function print(node: Condition): string {
    if (node === ALWAYS || node === NEVER) return String(node === ALWAYS);
    if (testsLeft-- <= 0) return `condition#${node.id}`;
    const { high, low } = node;
    const test = (relation: string) => `${printTerm(node.subject!, depth)} ${relation} ${printNumber(node.threshold)}`;
    if (low === NEVER) return high === ALWAYS ? test('<') : `${test('<')} ∧ ${print(high)}`;
    if (high === NEVER) return low === ALWAYS ? test('≥') : `${test('≥')} ∧ ${print(low)}`;
    if (high === ALWAYS) return `(${test('<')} ∨ ${print(low)})`;
    return low === ALWAYS ? `(${test('≥')} ∨ ${print(high)})` : `(${test('<')} ? ${print(high)} : ${print(low)})`;
  }
  return print(condition);
}
