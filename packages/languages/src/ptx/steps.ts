// What PTX statements do, with the respellings that compilers differ in taken out.

import { decode, isInteger, semanticsOf, variesBetweenReads } from '@asmgold/isa';
import type * as Ptx from '@asmgold/ptx';
import { opaqueStep, statementsOf } from '../statements.js';
import type { Local, Statement, Step, Token } from '../view.js';
import { floatLiteral } from './floats.js';
import type { PtxItem, PtxLocal } from './items.js';

const COMMUTATIVE = new Set(['add', 'mul', 'mad', 'fma', 'and', 'or', 'xor', 'min', 'max', 'mul24', 'mad24']);

/** Each comparison as a basic one: with `~` it is negated, and with `<>` its operands change places. */
const INTEGER_COMPARISONS = {
  eq: 'eq',
  ne: '~eq',
  lt: 'lt',
  ge: '~lt',
  gt: 'lt<>',
  le: '~lt<>',
  lo: 'lt',
  hs: '~lt',
  hi: 'lt<>',
  ls: '~lt<>',
};
// The opposite of a float comparison is its unordered twin.
const FLOAT_COMPARISONS = {
  eq: 'eq',
  neu: '~eq',
  ne: 'ne',
  equ: '~ne',
  num: 'num',
  nan: '~num',
  lt: 'lt',
  geu: '~lt',
  gt: 'lt<>',
  leu: '~lt<>',
  le: 'le',
  gtu: '~le',
  ge: 'le<>',
  ltu: '~le<>',
};
const COMPARISONS = [INTEGER_COMPARISONS, FLOAT_COMPARISONS].map((table) => new Map(Object.entries(table)));

const symbolOf = (local: Local) => (local as PtxLocal).symbol;

/** Whether only the width of its type matters. */
function ignoresType(instruction: Ptx.Instruction, destination: Local | undefined): boolean {
  const { opcode, modifiers } = instruction;
  const [type, ...others] = semanticsOf(instruction).types;
  if (!type || others.length > 0 || type.kind === 'other' || type.kind === 'predicate') return false;
  if (opcode === 'mov' || opcode === 'selp' || opcode === 'st') return true;
  // A signed load extends its sign into a wider register.
  if (opcode === 'ld') return type.kind !== 'signed' || destination?.type.endsWith(`${type.width}`) === true;
  if (!isInteger(type) || modifiers.includes('sat')) return false;
  if (opcode === 'setp') return modifiers[0] === 'eq' || modifiers[0] === 'ne';
  return opcode === 'add' || opcode === 'sub' || ((opcode === 'mul' || opcode === 'mad') && modifiers.includes('lo'));
}

function spelling(instruction: Ptx.Instruction, destination: Local | undefined): string {
  const { opcode, modifiers } = instruction;
  const type = ignoresType(instruction, destination) ? semanticsOf(instruction).types[0] : undefined;
  return `${opcode}.${modifiers.map((word) => (word === type?.name ? `b${type.width}` : word)).join('.')}`;
}

/** Takes a `setp` of one result from two plain operands. */
function restateComparison(instruction: Ptx.Instruction, step: Step): void {
  const [type] = semanticsOf(instruction).types;
  const written = instruction.modifiers[0]!;
  const basic = type && COMPARISONS[isInteger(type) ? 0 : 1]!.get(written);
  if (!basic) return;
  const name = basic.replace(/\W/g, '');
  step.operation = step.operation.replace(`.${written}.`, `.${name}.`);
  step.negated = basic.startsWith('~');
  step.commutes = name !== 'lt' && name !== 'le';
  if (basic.endsWith('<>')) step.reads.reverse();
}

function constantOf({ text }: Token): string {
  const float = floatLiteral(text);
  return float ? String(BigInt.asIntN(float.width, float.bits)) : text;
}

/** Sorts the operands' tokens into what is read and written, and spells the rest. */
function operandsOf(instruction: Ptx.Instruction, tokens: Token[], step: Step): string {
  let form = '';
  let index = tokens.findIndex((token) => token.role === 'opcode') + instruction.modifiers.length + 2;
  let inDestination = decode(instruction).destination !== undefined;
  for (let depth = 0; index < tokens.length; index++) {
    const token = tokens[index]!;
    const { text, local, role } = token;
    if (local && inDestination) step.writes.push(local);
    else if (local || token.refers) step.reads.push(local ?? token);
    else if (role === 'literal') step.reads.push(constantOf(token));
    else if (role === 'register' && !variesBetweenReads(text)) step.reads.push(text);
    else {
      if (role === 'register') step.kind = 'effect';
      if (text === '{' || text === '(') depth++;
      else if (text === '}' || text === ')') depth--;
      else if (text === ', ' && depth === 0) inDestination = false;
      // An address with no offset has the same form as one with an offset.
      else if (text === ']' && !form.endsWith('+#')) {
        step.reads.push('0');
        form += '+#';
      }
      form += text;
      continue;
    }
    form += '#';
  }
  return form;
}

function controlStep(instruction: Ptx.Instruction, locals: Local[], tables: Map<Local, Local[]>): Step | undefined {
  const { opcode, guard, modifiers } = instruction;
  const plain = { operation: opcode, reads: [], writes: [] };
  const target = locals.at(-1);
  if (opcode === 'bra' && target && symbolOf(target).kind === 'label') {
    if (!guard) return { ...plain, kind: 'jump', targets: [target] };
    const targets = guard.negated ? [undefined, target] : [target, undefined];
    return { ...plain, kind: 'branch', operation: `bra.${modifiers}`, reads: locals.slice(0, -1), targets };
  }
  if (opcode === 'brx' && target && tables.has(target)) {
    const targets = guard ? [...tables.get(target)!, undefined] : tables.get(target)!;
    return { ...plain, kind: 'branch', operation: `brx.${modifiers} ${guard?.negated}`, reads: locals, targets };
  }
  return guard || opcode === 'bra' || opcode === 'brx' ? undefined : { ...plain, kind: 'exit', targets: [] };
}

interface Context {
  results: Ptx.PtxSymbol[];
  /** The labels of each `.branchtargets`. */
  tables: Map<Local, Local[]>;
  /** The registers that asynchronous instructions have written since the last wait in the text. */
  inFlight: Set<Local | Token | string>;
}

function localsOf({ tokens }: Statement): Local[] {
  return tokens.flatMap((token) => token.local ?? []);
}

function instructionStep(
  instruction: Ptx.Instruction,
  statement: Statement,
  { results, tables, inFlight }: Context,
): Step {
  const { opcode, guard, operands } = instruction;
  const { effect, writes, asynchronous, waits, space, readsCarry, writesCarry } = semanticsOf(instruction);
  const control = effect === 'control' && controlStep(instruction, localsOf(statement), tables);
  if (control) return control;

  const kind = effect === 'none' && !readsCarry && !writesCarry ? 'pure' : effect === 'load' ? 'load' : 'effect';
  const step: Step = { kind, operation: '', reads: [], writes: [], commutes: false, selects: false, negated: false };
  const form = operandsOf(instruction, statement.tokens, step);
  step.operation = `${spelling(instruction, step.writes[0])} ${form}`;

  const hasPlainPair = form.startsWith('#, #, #') && step.writes.length === 1 && operands[2]?.kind !== 'offset';
  step.selects = opcode === 'selp' && form === '#, #, #, #;' && hasPlainPair && !guard;
  step.commutes = step.selects || (hasPlainPair && COMMUTATIVE.has(opcode));
  if (opcode === 'setp' && form === '#, #, #;' && hasPlainPair && !guard) restateComparison(instruction, step);
  if (opcode === 'mov' && form === '#, #;' && !guard && step.kind === 'pure' && step.writes.length === 1)
    step.kind = 'copy';

  // A parameter is no memory that anything else could reach: it is written and read like a register.
  const [base] = step.reads;
  const parameter = space?.startsWith('param') && typeof base === 'object' && 'type' in base ? base : undefined;
  if (parameter && symbolOf(parameter).kind === 'variable' && !results.includes(symbolOf(parameter))) {
    if (effect === 'load' || effect === 'store') step.kind = 'pure';
    if (effect === 'store') step.writes.push(parameter);
  }

  if (writes === 'any')
    step.writes = localsOf(statement)
      .slice(guard?.symbol.local ? 1 : 0)
      .filter((it) => symbolOf(it).kind === 'register');
  else if (guard || writes === 'accumulator' || (operands[0]?.kind === 'name' && operands[0].selector !== undefined)) {
    for (const local of step.writes) step.reads.push(local);
  }
  if (guard) {
    step.reads.push(statement.tokens[1]!.local ?? statement.tokens[1]!);
    step.operation += guard.negated ? ' unless' : ' if';
  }
  // Such a result is there only after a wait, so reading it earlier is another matter than reading it then.
  if (!asynchronous && inFlight.size > 0 && step.reads.some((operand) => inFlight.has(operand))) step.kind = 'effect';
  if (waits) inFlight.clear();
  if (asynchronous) for (const local of step.writes) inFlight.add(local);
  return step;
}

/** A line of the header, a variable or a directive. The first `count` locals that it names, it declares. */
function declarationStep(statement: Statement, kind: Step['kind'], count: number): Step {
  const declared = new Set(localsOf(statement).slice(0, count));
  const tokens = statement.tokens.filter(({ text }) => text !== ',');
  const step = opaqueStep({ ...statement, tokens: tokens.map((it) => ({ ...it, defines: declared.has(it.local!) })) });
  return { ...step, kind };
}

export function stepsOf(item: PtxItem): Step[] {
  if (!item.code) return statementsOf(item).map(opaqueStep);
  const { syntax, body } = item.code;
  const tables = new Map<Local, Local[]>();
  body.forEach((statement, index) => {
    if (statement.kind !== 'directive' || statement.name !== 'branchtargets') return;
    const locals = localsOf(item.body[index]!);
    tables.set(locals[0]!, locals.slice(1));
  });
  const context: Context = { results: syntax.results, tables, inFlight: new Set() };
  const header = item.header.map((statement, index) =>
    declarationStep(statement, index > syntax.parameters.length ? 'pure' : 'effect', Infinity),
  );
  return header.concat(
    body.map((syntax, index) => {
      const statement = item.body[index]!;
      if (syntax.kind === 'instruction') return instructionStep(syntax, statement, context);
      if (syntax.kind === 'label') return { kind: 'label', operation: ':', reads: [], writes: localsOf(statement) };
      const declares = syntax.kind === 'variable' || (syntax.kind === 'directive' && syntax.label !== undefined);
      return declarationStep(statement, declares ? 'pure' : 'effect', declares ? 1 : 0);
    }),
  );
}
