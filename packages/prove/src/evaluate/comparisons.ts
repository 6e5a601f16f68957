// `setp` and `set`, as conditions.
import { type DataType, dataType, type Instruction, isInteger, semanticsOf } from '@asmgold/ptx';
import { type Condition, conditionOf, isConstant, predicate, select, type Term } from '@asmgold/terms';
import { readAs, writeTo } from './operands.js';
import type { Thread } from './thread.js';

const INTEGER_FORM = /^(eq|ne|lt|le|gt|ge|lo|ls|hi|hs)(?:\.(and|or|xor))?$/;
const FLOAT_FORM = /^((?:eq|ne|lt|le|gt|ge)u?|num|nan)(?:\.(and|or|xor))?(\.ftz)?$/;
const UNSIGNED: Record<string, string> = { lo: 'lt', ls: 'le', hi: 'gt', hs: 'ge' };
const FLOAT_ONE = 0x3f800000n;

function compareIntegers({ graph }: Thread, written: string, type: DataType, a: Term, b: Term): Condition {
  const relation = UNSIGNED[written] ?? written;
  const kind =
    relation === 'eq' || relation === 'ne' ? 'eq' : type.kind === 'signed' && relation === written ? 'slt' : 'ult';
  const holds = conditionOf(graph, graph.apply(kind, 1, relation === 'gt' || relation === 'le' ? [b, a] : [a, b]));
  return relation === 'ne' || relation === 'le' || relation === 'ge' ? graph.conditions.not(holds) : holds;
}

/** False, with nothing done, for a form that is not known. */
export function runComparison(thread: Thread, instruction: Instruction): boolean {
  const { graph, context } = thread;
  const { opcode, modifiers, operands } = instruction;
  const { types } = semanticsOf(instruction);
  const type = types.at(-1);
  const isSet = opcode === 'set';
  if (!type || types.length !== (isSet ? 2 : 1) || (isSet && (types[0]!.width !== 32 || types[0]!.kind === 'other')))
    return false;
  const form = isInteger(type) ? INTEGER_FORM : type.name === 'f32' || type.name === 'f64' ? FLOAT_FORM : undefined;
  const [, relation, operator, flush = ''] = form?.exec(modifiers.slice(0, -types.length).join('.')) ?? [];
  if (relation === undefined || operands.length !== (operator ? 4 : 3)) return false;

  const [a, b] = operands.slice(1, 3).map((operand) => {
    const value = readAs(thread, operand, type);
    return isConstant(value) ? value : context.reuse(value, thread.active);
  }) as [Term, Term];
  if (thread.program.switchTests.has(instruction)) graph.conditions.markSelector(a);
  const holds = isInteger(type)
    ? compareIntegers(thread, relation, type, a, b)
    : conditionOf(graph, graph.apply('fcompare', 1, [a, b], relation + flush));
  const third = operator && conditionOf(graph, readAs(thread, operands[3], dataType('pred')));
  const combined = (condition: Condition) =>
    third ? graph.conditions[operator as 'and' | 'or' | 'xor'](condition, third) : condition;

  const destination = operands[0]!;
  if (isSet) {
    const truth = graph.constant(32, types[0]!.kind === 'float' ? FLOAT_ONE : -1n);
    writeTo(thread, destination, select(graph, combined(holds), truth, graph.constant(32, 0n), thread.active));
    return true;
  }
  const [first, second] = destination.kind === 'pair' ? destination.items : [destination];
  writeTo(thread, first!, predicate(graph, combined(holds)));
  if (second) writeTo(thread, second, predicate(graph, combined(graph.conditions.not(holds))));
  return true;
}
