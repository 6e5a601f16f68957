// What it means for values and statements of the two sides to stand for each other.
import type { Node, Value } from './nodes.js';

interface Partnered<T> {
  partner: T | undefined;
}

/** Makes partners of two statements, values, runs or edges, in place of any that they had. */
export function pair<T extends Partnered<T>>(before: T, after: T): void {
  unpair(before);
  unpair(after);
  before.partner = after;
  after.partner = before;
}

export function unpair<T extends Partnered<T>>(side: T): void {
  if (side.partner) side.partner.partner = undefined;
  side.partner = undefined;
}

function provedEqual(a: Value, b: Value): boolean {
  return a.number !== 0 && a.number === b.number;
}

/** Through copies, and whatever the prover found. */
export function correspond(a: Value, b: Value): boolean {
  return (
    a.root.partner === b.root ||
    a.partner === b ||
    a.partner === b.root ||
    b.partner === a.root ||
    provedEqual(a.root, b.root)
  );
}

/** Two statements that compute one value in different ways. */
export function respelled(a: Node, b: Node): boolean {
  // How memory is read counts, whatever the value.
  const isAlike = a.kind === b.kind && (a.kind !== 'load' || a.operation === b.operation);
  return isAlike && a.writes.length === 1 && b.writes.length === 1 && provedEqual(a.writes[0]!, b.writes[0]!);
}

export function sameOperation(a: Node, b: Node): boolean {
  return a.operation === b.operation && a.kind === b.kind && (a.kind === 'merge' || a.reads.length === b.reads.length);
}

function swapped(reads: Value[]): Value[] {
  return [reads[1]!, reads[0]!, ...reads.slice(2)];
}

function allPass(lefts: Value[], rights: Value[], test: (a: Value, b: Value) => boolean): boolean {
  for (let slot = 0; slot < lefts.length; slot++) if (!test(lefts[slot]!, rights[slot]!)) return false;
  return true;
}

/** Whether each operand of `a` passes `test` with its counterpart, in either order where order does not count. */
export function operandsPass(a: Node, b: Node, test: (a: Value, b: Value) => boolean): boolean {
  return allPass(a.reads, b.reads, test) || (a.step.commutes === true && allPass(a.reads, swapped(b.reads), test));
}

function likeness(a: Value, b: Value): number {
  if (correspond(a, b)) return 4;
  const [left, right] = [a.root, b.root];
  if (left.constant && right.constant) return 1;
  if (left.partner || right.partner) return 0;
  return left.writer?.operation === right.writer?.operation ? 2 : 1;
}

/** The operands of `b` in the order that best suits those of `a`. There are as many on each side. */
export function operandsLike(a: Node, b: Node): Value[] {
  if (!a.step.commutes) return b.reads;
  const fit = (first: number) => likeness(a.reads[0]!, b.reads[first]!) + likeness(a.reads[1]!, b.reads[1 - first]!);
  return fit(1) > fit(0) ? swapped(b.reads) : b.reads;
}

/** Where a merge's operands come in an order of their own: those from each edge, by what precedes the edge. */
function mergedPairs(a: Node, b: Node): [Value, Value][] {
  const [left, right] = [a.reads, b.reads].map((reads) => [...new Set(reads)].slice(0, 8)) as [Value[], Value[]];
  const open = (own: Value[], other: Value[], isOld: boolean) =>
    own.filter((value) => !other.some((rival) => (isOld ? correspond(value, rival) : correspond(rival, value))));
  const [lefts, rights] = [open(left, right, true), open(right, left, false)];
  return lefts.length === rights.length ? lefts.map((value, index) => [value, rights[index]!]) : [];
}

/** Each operand of `a` with the operand of `b` that stands for it. */
export function operandPairs(a: Node, b: Node): [Value, Value][] {
  if (a.kind === 'merge') return mergedPairs(a, b);
  if (a.reads.length !== b.reads.length) return [];
  const others = operandsLike(a, b);
  return a.reads.map((value, slot) => [value, others[slot]!]);
}
