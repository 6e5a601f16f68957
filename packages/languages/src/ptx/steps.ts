// What PTX statements do, with the respellings that compilers differ in taken out. An instruction's operation is its
// formula or else its spelling, and then the shape of its operands; the names and numbers in them are its reads:
//
//   @%p1 st.global.f32 [%rd1], %f2     `st.global.b32 [#+#],#, if`     reads %rd1, 0, %f2, %p1
import { cached } from '@asmgold/base';
import { type DataType, type Decoded, decode, literalBits, type Semantics, variesBetweenReads } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import { flowStep, opaqueStep, statementsOf } from '../statements.js';
import type { FlowStep, Local, Statement, Token } from '../view.js';
import { formulaOf } from './formulas.js';
import type { PtxItem, PtxLocal } from './items.js';

type Read = FlowStep['reads'][number];

const symbolOf = (local: Local) => (local as PtxLocal).symbol;
const localsOf = ({ tokens }: Statement) => tokens.filter(({ local }) => local).map(({ local }) => local!);

const spellings = new WeakMap<Semantics, string>();

/** What only moves bits is spelled without their type. */
function spellingOf(semantics: Semantics): string {
  return cached(spellings, semantics, () => {
    const { opcode, words, types, category, signature } = semantics;
    const movesBits = ['move', 'load', 'store'].includes(category) && signature.some(Boolean);
    const typeNames = types.map(({ name, kind, width }) => (movesBits && kind !== 'other' ? `b${width}` : name));
    return [opcode, ...words, ...typeNames].join('.');
  });
}

/** A signed result in a wider register brings its sign along, which neither a formula nor a width tells. */
function extendsSign({ types: [type], writes: [register], semantics }: Decoded): boolean {
  if (type?.kind !== 'signed' || (semantics.category !== 'load' && semantics.category !== 'conversion')) return false;
  return register?.declaration?.type.endsWith(`${type.width}`) !== true;
}

function constantOf(literal: Extract<Operand, { kind: 'integer' | 'float' }>, type: DataType | undefined): string {
  const bits = literalBits(literal, type);
  if (bits !== undefined) return String(BigInt.asIntN(type!.width, bits));
  return literal.kind === 'integer' ? String(literal.value) : `${literal.bits} as f${literal.width}`;
}

function read(step: FlowStep, constant: string): string {
  step.reads.push(constant);
  return '#';
}

class StepReader {
  /** The labels of each `.branchtargets`. */
  readonly tables = new Map<Local, Local[]>();
  /** The registers that asynchronous instructions have written since the last wait in the text. */
  private readonly inFlight = new Set<Read>();

  constructor(private readonly code: NonNullable<PtxItem['code']>) {}

  stepOf(instruction: Instruction): FlowStep {
    const decoded = decode(instruction);
    const { semantics, destination, sources, types } = decoded;
    const { effect, category, space } = semantics;
    const control = effect === 'control' && this.controlStep(instruction);
    if (control) return this.withResults(control, instruction);

    const isPure = effect === 'none' && !semantics.readsCarry && !semantics.writesCarry;
    const kind = decoded.readsVarying ? 'effect' : isPure ? 'pure' : effect === 'load' ? 'load' : 'effect';
    const step = flowStep(kind, '');
    const formula = formulaOf(decoded);
    const isSigned = extendsSign(decoded);
    let shape = destination ? `${this.shapeOf(destination, undefined, step, true)}=` : '';
    const first = destination ? 1 : 0;
    for (let at = 0; at < sources.length; at++)
      shape += `${this.shapeOf(sources[at]!, types[first + at], step, false)},`;
    step.operation = `${formula?.key ?? spellings.get(semantics) ?? spellingOf(semantics)}${isSigned ? ' signed' : ''} ${shape}`;

    step.commutes = semantics.commutes && shape.startsWith('#=#,#,');
    if (formula && !instruction.guard && kind === 'pure' && !isSigned && /^#=(?:#,)+$/.test(shape)) {
      if (formula.form === 'copy' && category === 'move') step.kind = 'copy';
      step.selects = formula.form === 'choice';
      step.commutes ||= step.selects || formula.symmetric === true;
      step.negated = formula.negated;
      if (formula.mirrored) step.reads.reverse();
    } else if (formula?.form === 'comparison') step.operation += ` ${semantics.relation}`;

    if (category === 'load' || category === 'store' || category === 'atomic' || category === 'async-copy') {
      step.access = { space, stores: category !== 'load', addresses: this.addressesOf(sources) };
    }
    this.passThroughParameter(step, semantics);
    this.addImpliedOperands(step, decoded);
    this.followInFlight(step, semantics);
    return effect === 'control' ? this.withResults(step, instruction) : step;
  }

  /** A `ret` hands back the results that are registers. */
  private withResults(step: FlowStep, { opcode }: Instruction): FlowStep {
    for (const symbol of opcode === 'ret' ? this.code.syntax.results : [])
      if (symbol.kind === 'register') step.reads.push(this.readOf(symbol));
    return step;
  }

  private readOf(symbol: PtxSymbol): Local | Token {
    const token = this.code.mentionOf(symbol);
    return token.local ?? token;
  }

  private addressesOf(sources: readonly Operand[]): Local[] {
    const locals: Local[] = [];
    for (const source of sources) {
      const local =
        source.kind === 'address' && source.base?.kind === 'name' && this.code.mentionOf(source.base.symbol).local;
      if (local) locals.push(local);
    }
    return locals;
  }

  /** Sorts an operand's names and numbers into the step's reads and writes, and spells what is left. */
  private shapeOf(operand: Operand, type: DataType | undefined, step: FlowStep, isWritten: boolean): string {
    switch (operand.kind) {
      case 'name': {
        const name = this.readOf(operand.symbol);
        if (isWritten && this.code.mentionOf(operand.symbol).local) step.writes.push(name as Local);
        else step.reads.push(name);
        return operand.negated ? '!#' : operand.selector === undefined ? '#' : `#.${operand.selector}`;
      }
      case 'integer':
      case 'float':
        return read(step, constantOf(operand, type));
      case 'special':
        return variesBetweenReads(operand.name) ? operand.name : read(step, operand.name);
      case 'sink':
        return '_';
      case 'offset':
        return `${this.shapeOf(operand.base, type, step, isWritten)}+${read(step, String(operand.offset))}`;
      case 'address':
        return `[${operand.base ? this.shapeOf(operand.base, type, step, isWritten) : ''}+${read(step, String(operand.offset))}${this.shapesOf(operand.rest, type, step, isWritten)}]`;
      default:
        return `${operand.kind === 'other' ? operand.text : operand.kind}(${this.shapesOf(operand.items, type, step, isWritten)})`;
    }
  }

  private shapesOf(parts: readonly Operand[], type: DataType | undefined, step: FlowStep, isWritten: boolean): string {
    return parts.length === 0 ? '' : parts.map((part) => this.shapeOf(part, type, step, isWritten)).join();
  }

  private controlStep({ opcode, guard, modifiers, operands }: Instruction): FlowStep | undefined {
    if (operands.length === 0) return guard ? undefined : flowStep('exit', opcode, []);
    const last = operands.at(-1)!;
    const target = last.kind === 'name' ? this.code.mentionOf(last.symbol).local : undefined;
    const table = target && this.tables.get(target);
    if (!table && (!target || operands.length > 1 || symbolOf(target).kind !== 'label')) return undefined;
    if (!table && !guard) return flowStep('jump', opcode, [target]);
    const step = flowStep(
      'branch',
      `${opcode}.${modifiers}`,
      guard?.negated ? [undefined, target] : [target, undefined],
    );
    if (guard) step.reads.push(this.readOf(guard.symbol));
    if (table) {
      step.targets = guard ? [...table, undefined] : table;
      step.operation += ` ${this.shapesOf(operands, undefined, step, false)} ${guard?.negated}`;
    }
    return step;
  }

  /** A parameter is no memory that anything else could reach: it is written and read like a register. */
  private passThroughParameter(step: FlowStep, { space, effect }: Semantics): void {
    const parameter = space?.startsWith('param') ? step.access?.addresses[0] : undefined;
    if (!parameter || (effect !== 'load' && effect !== 'store')) return;
    const symbol = symbolOf(parameter);
    if (symbol.kind !== 'variable' || this.code.syntax.results.includes(symbol)) return;
    step.kind = 'pure';
    step.access = undefined;
    if (effect === 'store') step.writes.push(parameter);
  }

  private addImpliedOperands(
    step: FlowStep,
    { instruction: { guard }, semantics, destination, writes }: Decoded,
  ): void {
    const isPartial = destination?.kind === 'name' && destination.selector !== undefined;
    if (semantics.writes === 'any') step.writes = writes.flatMap((symbol) => this.code.mentionOf(symbol).local ?? []);
    else if (guard || isPartial || semantics.writes === 'accumulator') step.reads.push(...step.writes);
    if (!guard) return;
    step.reads.push(this.readOf(guard.symbol));
    step.operation += guard.negated ? ' unless' : ' if';
  }

  /** An asynchronous result is there only after a wait, so reading it earlier is another matter than reading it then. */
  private followInFlight(step: FlowStep, { asynchronous, waits }: Semantics): void {
    const { inFlight } = this;
    if (!asynchronous && inFlight.size > 0 && step.reads.some((read) => inFlight.has(read))) step.kind = 'effect';
    if (waits) inFlight.clear();
    if (asynchronous) for (const local of step.writes) inFlight.add(local);
  }
}

/** A line of the header, a variable or a directive. The first `count` locals that it names, it declares. */
function declarationStep(statement: Statement, kind: FlowStep['kind'], count: number): FlowStep {
  const declared = new Set(localsOf(statement).slice(0, count));
  const tokens = statement.tokens
    .filter(({ text }) => text !== ',')
    .map((token) => (token.local ? { ...token, defines: declared.has(token.local) } : token));
  const step = opaqueStep({ line: statement.line, tokens });
  step.kind = kind;
  return step;
}

export function stepsOf(item: PtxItem, headerOnly = false): FlowStep[] {
  if (!item.code) return statementsOf(item).map(opaqueStep);
  const { syntax, body } = item.code;
  const header = item.header.map((statement, index) =>
    declarationStep(statement, index > syntax.parameters.length ? 'pure' : 'effect', Infinity),
  );
  if (headerOnly) return header;
  const reader = new StepReader(item.code);
  body.forEach((statement, index) => {
    if (statement.kind !== 'directive' || statement.name !== 'branchtargets') return;
    const [name, ...labels] = localsOf(item.body[index]!);
    reader.tables.set(name!, labels);
  });
  return header.concat(
    body.map((each, index) => {
      if (each.kind === 'instruction') return reader.stepOf(each);
      const statement = item.body[index]!;
      if (each.kind === 'label') return Object.assign(flowStep('label', ':'), { writes: localsOf(statement) });
      const declares = each.kind === 'variable' || (each.kind === 'directive' && each.label !== undefined);
      return declarationStep(statement, declares ? 'pure' : 'effect', declares ? 1 : 0);
    }),
  );
}
