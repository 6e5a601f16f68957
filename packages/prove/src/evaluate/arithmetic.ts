// Pure instructions whose meaning we know, as operations of the graph. An instruction is known only
// with exactly the modifiers listed here; with any other, such as `.sat` or `.cc`, it stays opaque.
import { type DataType, dataType, type Instruction, isInteger, operandType, semanticsOf } from '@asmgold/ptx';
import type { Operation, Term } from '@asmgold/terms';
import { conditionOf, predicate, select } from '@asmgold/terms';
import { bitsFrom, joined, readAs, resized, writeTo } from './operands.js';
import type { Thread } from './thread.js';

interface Operands {
  thread: Thread;
  type: DataType;
  a: Term;
  b: Term;
  c: Term;
  all: Term[];
}

type Meaning = (operands: Operands) => Term;

const apply = ({ graph }: Thread, kind: Operation, ...args: Term[]) => graph.apply(kind, args[0]!.width, args);
const plain =
  (kind: Operation): Meaning =>
  ({ thread, all }) =>
    apply(thread, kind, ...all);
const bySign =
  (ifSigned: Operation, otherwise: Operation): Meaning =>
  (operands) =>
    plain(operands.type.kind === 'signed' ? ifSigned : otherwise)(operands);
const from =
  (constant: bigint): Meaning =>
  ({ thread, a }) =>
    apply(thread, 'sub', thread.graph.constant(a.width, constant), a);
const plusThird =
  (meaning: Meaning): Meaning =>
  (operands) =>
    apply(operands.thread, 'add', meaning(operands), operands.c);

const low: Meaning = ({ thread, a, b }) => apply(thread, 'mul', a, b);
const wide: Meaning = ({ thread, type, a, b }) =>
  apply(thread, 'mul', ...[a, b].map((value) => resized(thread, value, 2 * type.width, type.kind === 'signed')));
const high: Meaning = (operands) => bitsFrom(operands.thread, wide(operands), operands.type.width, operands.type.width);

const funnel =
  (direction: 'l' | 'r', mode: 'wrap' | 'clamp'): Meaning =>
  ({ thread, a, b, c }) => {
    const { graph } = thread;
    if (c.kind !== 'constant') return graph.apply('opaque', 32, [a, b, c], `shf.${direction}.${mode}`);
    const amount = mode === 'wrap' ? Number(c.constant % 32n) : Math.min(Number(c.constant), 32);
    const start = direction === 'r' ? amount : 32 - amount;
    if (start % 32 === 0) return start === 0 ? a : b;
    return joined(thread, [bitsFrom(thread, a, start, 32 - start), bitsFrom(thread, b, 0, start)]);
  };

/** By opcode and modifiers, less the type; with the number of sources. */
const INTEGER: Record<string, [number, Meaning]> = {
  add: [2, plain('add')],
  sub: [2, plain('sub')],
  neg: [1, from(0n)],
  not: [1, from(-1n)],
  abs: [1, (operands) => apply(operands.thread, 'smax', operands.a, from(0n)(operands))],
  'mul.lo': [2, low],
  'mul.wide': [2, wide],
  'mul.hi': [2, high],
  'mad.lo': [3, plusThird(low)],
  'mad.wide': [3, plusThird(wide)],
  'mad.hi': [3, plusThird(high)],
  div: [2, bySign('sdiv', 'udiv')],
  rem: [2, bySign('srem', 'urem')],
  min: [2, bySign('smin', 'umin')],
  max: [2, bySign('smax', 'umax')],
  and: [2, plain('and')],
  or: [2, plain('or')],
  xor: [2, plain('xor')],
  shl: [2, plain('shl')],
  shr: [2, bySign('ashr', 'lshr')],
  bfe: [3, bySign('sbfe', 'ubfe')],
  bfi: [4, plain('bfi')],
  prmt: [3, plain('prmt')],
  'shf.l.wrap': [3, funnel('l', 'wrap')],
  'shf.l.clamp': [3, funnel('l', 'clamp')],
  'shf.r.wrap': [3, funnel('r', 'wrap')],
  'shf.r.clamp': [3, funnel('r', 'clamp')],
  'cvta.global': [1, ({ thread, a }) => apply(thread, 'add', a, thread.graph.input('global window', a.width))],
  'cvta.to.global': [1, ({ thread, a }) => apply(thread, 'sub', a, thread.graph.input('global window', a.width))],
};

const logic =
  (operator: 'and' | 'or' | 'xor'): Meaning =>
  ({ thread: { graph }, a, b }) =>
    predicate(graph, graph.conditions[operator](conditionOf(graph, a), conditionOf(graph, b)));

const PREDICATE: Record<string, [number, Meaning]> = {
  and: [2, logic('and')],
  or: [2, logic('or')],
  xor: [2, logic('xor')],
  not: [1, ({ thread: { graph }, a }) => predicate(graph, graph.conditions.not(conditionOf(graph, a)))],
};

/** These move bits, whatever the type says that they mean. */
const UNTYPED: Record<string, [number, Meaning]> = {
  mov: [1, ({ a }) => a],
  selp: [3, ({ thread, a, b, c }) => select(thread.graph, conditionOf(thread.graph, c), a, b, thread.active)],
};

const meanings = new WeakMap<object, { sources: number; meaning: Meaning } | null>();

function meaningOf(instruction: Instruction) {
  const semantics = semanticsOf(instruction);
  let known = meanings.get(semantics);
  if (known === undefined) {
    const name = [instruction.opcode, ...instruction.modifiers.filter((word) => !dataType(word))].join('.');
    const [type, second] = semantics.types;
    const typed = type?.kind === 'predicate' ? PREDICATE : type && isInteger(type) ? INTEGER : {};
    const entry = type && !second && (UNTYPED[name] ?? typed[name]);
    known = entry ? { sources: entry[0], meaning: entry[1] } : null;
    meanings.set(semantics, known);
  }
  return known;
}

/** Between integers, `cvt` with no modifier truncates, or extends by the sign of its source. */
function convert(thread: Thread, instruction: Instruction): boolean {
  const [to, source] = semanticsOf(instruction).types;
  const [destination, operand, extra] = instruction.operands;
  if (!to || !source || !destination || extra || !isInteger(source)) return false;
  const isPlain = isInteger(to) && instruction.modifiers.length === 2;
  if (!isPlain && to.kind !== 'float') return false;
  const value = readAs(thread, operand, source);
  if (isPlain)
    writeTo(thread, destination, resized(thread, value, to.width, source.kind === 'signed'), to.kind === 'signed');
  else {
    // The float depends on the number alone, not on the type that held it.
    const number = resized(thread, value, 65, source.kind === 'signed');
    const name = `cvt.${instruction.modifiers.filter((word) => word !== source.name).join('.')}.integer`;
    writeTo(thread, destination, thread.graph.apply('opaque', to.width, [number], name));
  }
  return true;
}

/** False, with nothing done, for an instruction that is not known. */
export function runArithmetic(thread: Thread, instruction: Instruction): boolean {
  const { opcode, operands } = instruction;
  if (opcode === 'cvt') return convert(thread, instruction);
  const known = meaningOf(instruction);
  if (known === null || operands.length - 1 !== known.sources) return false;
  const type = semanticsOf(instruction).types[0]!;
  if (opcode === 'mov' || opcode === 'selp') thread.graph.onUse?.('bits, not types', `${opcode}.${type.name}`);
  const all = operands.slice(1).map((operand, index) => readAs(thread, operand, operandType(instruction, index + 1)));
  writeTo(thread, operands[0]!, known.meaning({ thread, type, a: all[0]!, b: all[1]!, c: all[2]!, all }));
  return true;
}
