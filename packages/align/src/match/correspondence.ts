// What it means for values and statements of the two sides to stand for each other.
import type { FlowNode, Value } from '../graph/nodes.js';

/** How many of a merge's distinct operands are compared. */
const MOST_INPUTS = 8;

interface Partnered<T> {
  partner: T | undefined;
}

/** Makes partners of two statements, values, runs or edges, in place of any that they had. */
export function pair<T extends Partnered<T>>(oldOne: T, newOne: T): void {
  unpair(oldOne);
  unpair(newOne);
  oldOne.partner = newOne;
  newOne.partner = oldOne;
}

export function unpair<T extends Partnered<T>>(side: T): void {
  if (side.partner) side.partner.partner = undefined;
  side.partner = undefined;
}

export function provedEqual(a: Value, b: Value): boolean {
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
export function respelled(a: FlowNode, b: FlowNode): boolean {
  // How memory is read counts, whatever the value.
  const isAlike = a.kind === b.kind && (a.kind !== 'load' || a.operation === b.operation);
  return (
    isAlike && !a.isEdit && a.writes.length === 1 && b.writes.length === 1 && provedEqual(a.writes[0]!, b.writes[0]!)
  );
}

export function sameOperation(a: FlowNode, b: FlowNode): boolean {
  return a.operation === b.operation && a.kind === b.kind && (a.kind === 'merge' || a.reads.length === b.reads.length);
}

function swapped(reads: Value[]): Value[] {
  return [reads[1]!, reads[0]!, ...reads.slice(2)];
}

function allPass(olds: Value[], news: Value[], test: (a: Value, b: Value) => boolean): boolean {
  for (let slot = 0; slot < olds.length; slot++) if (!test(olds[slot]!, news[slot]!)) return false;
  return true;
}

/** Whether each operand of `a` passes `test` with its counterpart, in either order where order does not count. */
export function operandsPass(a: FlowNode, b: FlowNode, test: (a: Value, b: Value) => boolean): boolean {
  return allPass(a.reads, b.reads, test) || (a.step.commutes === true && allPass(a.reads, swapped(b.reads), test));
}

function likeness(a: Value, b: Value): number {
  if (correspond(a, b)) return 4;
  const [oldValue, newValue] = [a.root, b.root];
  if (oldValue.constant && newValue.constant) return 1;
  if (oldValue.partner || newValue.partner) return 0;
  return oldValue.writer?.operation === newValue.writer?.operation ? 2 : 1;
}

/** The operands of `b` in the order that best suits those of `a`. There are as many on each side. */
export function operandsLike(a: FlowNode, b: FlowNode): Value[] {
  if (!a.step.commutes) return b.reads;
  const fit = (first: number) => likeness(a.reads[0]!, b.reads[first]!) + likeness(a.reads[1]!, b.reads[1 - first]!);
  return fit(1) > fit(0) ? swapped(b.reads) : b.reads;
}

/** Where a merge's operands come in an order of their own: those from each edge, by what precedes the edge. */
function mergedPairs(a: FlowNode, b: FlowNode): [Value, Value][] {
  const inputsOf = ({ reads }: FlowNode) => [...new Set(reads)].slice(0, MOST_INPUTS);
  const inputs = { old: inputsOf(a), new: inputsOf(b) };
  const olds = inputs.old.filter((value) => !inputs.new.some((rival) => correspond(value, rival)));
  const news = inputs.new.filter((value) => !inputs.old.some((rival) => correspond(rival, value)));
  return olds.length === news.length ? olds.map((value, index) => [value, news[index]!]) : [];
}

/** Each operand of `a` with the operand of `b` that stands for it. */
export function operandPairs(a: FlowNode, b: FlowNode): [Value, Value][] {
  if (a.kind === 'merge') return mergedPairs(a, b);
  if (a.reads.length !== b.reads.length) return [];
  const others = operandsLike(a, b);
  return a.reads.map((value, slot) => [value, others[slot]!]);
}
