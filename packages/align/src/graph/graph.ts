import { type Both, both, cached, numbering, OutOfSteps, type Side } from '@asmgold/base';
import type { Item, Language, Token } from '@asmgold/languages';
import { type KeyOf, opaqueStep, statementsOf } from '@asmgold/languages';
import type { ValueNumbers } from '@asmgold/prove';
import { type ControlFlow, controlFlowOf } from './control-flow.js';
import { type FlowNode, flowNode, Value } from './nodes.js';
import { type Dataflow, resolveValues } from './values.js';

/** One side of an alignment. */
export interface FlowGraph extends ControlFlow, Dataflow {
  /** One for each statement, the header first. */
  nodes: FlowNode[];
  headerLength: number;
  /** Without a language's steps, no statement may move. */
  ordered: boolean;
}

/** It may stand anywhere after its operands, and its results have names of their own. */
export function floats({ kind, writes, index }: FlowNode, { variables, headerLength }: FlowGraph): boolean {
  const isValue = (kind === 'pure' || kind === 'copy') && index >= headerLength && writes.length > 0;
  return isValue && writes.every(({ local }) => !variables.has(local!));
}

export interface GraphOptions {
  language: Pick<Language, 'steps'>;
  keyOf: KeyOf;
  /** The prover's number for each statement of each body. */
  values?: ValueNumbers;
  /** The bodies are known to agree. */
  headerOnly?: boolean;
}

function numberValues(body: FlowNode[], values: ValueNumbers, side: Side): void {
  const own = values[side];
  const numbers = (side === 'old' && values.handedOn) || own;
  for (let index = 0; index < numbers.length; index++) {
    const node = body[index]!;
    node.isEdit = numbers[index] !== own[index];
    if (node.writes.length === 1 && (node.kind === 'pure' || node.kind === 'load'))
      node.writes[0]!.number = numbers[index]!;
  }
}

function build(items: Both<Item>, { language, keyOf, values, headerOnly }: GraphOptions): Both<FlowGraph> {
  const numberOf = numbering<string>();
  const constants = new Map<string, Value>();
  const constant = (text: string) =>
    cached(constants, text, () => {
      const value = new Value(undefined, undefined);
      return Object.assign(value, { partner: value, constant: constants.size + 1 });
    });

  let count = 0;

  function graphOf(item: Item, side: Side): FlowGraph {
    const statements = headerOnly ? item.header : statementsOf(item);
    const steps = language.steps?.(item, headerOnly) ?? statements.map(opaqueStep);
    const nodes = steps.map((step, index) =>
      flowNode(++count, index, statements[index], step, numberOf(step.operation)),
    );
    const constantOf = ({ step }: FlowNode, slot: number) => {
      const operand = step.reads[slot] as Token | string;
      return constant(typeof operand === 'string' ? operand : `@${keyOf(operand.text, side)}`);
    };
    const flow = controlFlowOf(nodes);
    const dataflow = resolveValues(nodes, flow, constantOf, language.steps !== undefined);
    if (values && !headerOnly) numberValues(nodes.slice(item.header.length), values, side);
    return { nodes, headerLength: item.header.length, ordered: !language.steps, ...flow, ...dataflow };
  }
  return both((side) => graphOf(items[side], side));
}

export function graphsOf(items: Both<Item>, options: GraphOptions): Both<FlowGraph> {
  try {
    return build(items, options);
  } catch (error) {
    if (!(error instanceof OutOfSteps)) throw error;
    return build(items, { ...options, language: {}, values: undefined });
  }
}
