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

/** Whether each operand of `a` passes `test` with its counterpart, in either order where order does not count. */
export function operandsPass(a: FlowNode, b: FlowNode, test: (a: Value, b: Value) => boolean): boolean {
  const olds = a.reads;
  const news = b.reads;
  const { commutes } = a.step;
  for (let slot = commutes ? 2 : 0; slot < olds.length; slot++) if (!test(olds[slot]!, news[slot]!)) return false;
  if (!commutes || (test(olds[0]!, news[0]!) && test(olds[1]!, news[1]!))) return true;
  return test(olds[0]!, news[1]!) && test(olds[1]!, news[0]!);
}

function likeness(a: Value, b: Value): number {
  if (correspond(a, b)) return 4;
  const oldValue = a.root;
  const newValue = b.root;
  if (oldValue.constant && newValue.constant) return 1;
  if (oldValue.partner || newValue.partner) return 0;
  return oldValue.writer?.operation === newValue.writer?.operation ? 2 : 1;
}

/** The operands of `b` in the order that best suits those of `a`. There are as many on each side. */
export function operandsLike(a: FlowNode, b: FlowNode): Value[] {
  const olds = a.reads;
  const news = b.reads;
  if (!a.step.commutes || (olds[0]!.partner === news[0] && olds[1]!.partner === news[1])) return news;
  const straight = likeness(olds[0]!, news[0]!) + likeness(olds[1]!, news[1]!);
  const crossed = likeness(olds[0]!, news[1]!) + likeness(olds[1]!, news[0]!);
  return crossed > straight ? news.with(0, news[1]!).with(1, news[0]!) : news;
}

const distinctInputs = ({ reads }: FlowNode) =>
  reads.length === 2 && reads[0] !== reads[1] ? reads : [...new Set(reads)].slice(0, MOST_INPUTS);

/**
 * Visits each operand of `a` with the operand of `b` that stands for it. Those of merges come in an order of their own,
 * so there it is the ones that are left when all that correspond are taken out.
 */
export function forOperands(a: FlowNode, b: FlowNode, visit: (oldValue: Value, newValue: Value) => void): void {
  let olds = a.reads;
  let news = b.reads;
  if (a.kind === 'merge') {
    const inputs = { old: distinctInputs(a), new: distinctInputs(b) };
    olds = inputs.old.filter((value) => !inputs.new.some((rival) => correspond(value, rival)));
    news = inputs.new.filter((value) => !inputs.old.some((rival) => correspond(rival, value)));
  }
  if (olds.length !== news.length) return;
  if (a.kind !== 'merge') news = operandsLike(a, b);
  for (let slot = 0; slot < olds.length; slot++) visit(olds[slot]!, news[slot]!);
}
