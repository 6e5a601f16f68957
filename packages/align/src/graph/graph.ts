import { type Both, both, numbering, OutOfSteps, type Side } from '@asmgold/base';
import type { Item, Language, Token } from '@asmgold/languages';
import { type KeyOf, opaqueStep, statementsOf } from '@asmgold/languages';
import type { ValueNumbers } from '@asmgold/prove';
import { type ControlFlow, controlFlowOf } from './control-flow.js';
import { FlowNode, Value } from './nodes.js';
import { type Dataflow, resolveValues } from './values.js';

/** One side of an alignment. */
export interface FlowGraph extends ControlFlow, Dataflow {
  /** One for each statement, the header first. */
  nodes: FlowNode[];
  /** The same, split at labels and branches. */
  blocks: FlowNode[][];
  headerLength: number;
  /** Without a language's steps, no statement may move. */
  ordered: boolean;
}

export const isNew = ({ id }: FlowNode, graphs: Both<FlowGraph>) => id > graphs.old.nodes.length;

export interface GraphOptions {
  language: Pick<Language, 'steps'>;
  keyOf: KeyOf;
  /** The prover's number for each statement of each body. */
  values?: ValueNumbers;
  /** The bodies are known to agree. */
  headerOnly?: boolean;
}

function blocksOf(nodes: FlowNode[]): FlowNode[][] {
  const blocks: FlowNode[][] = [];
  let start = 0;
  nodes.forEach(({ kind, step }, index) => {
    const isLast = index === nodes.length - 1;
    if (!isLast && !step.targets && (nodes[index + 1]!.kind !== 'label' || kind === 'label')) return;
    blocks.push(nodes.slice(start, index + 1));
    start = index + 1;
  });
  return blocks;
}

function noteUses(node: FlowNode): void {
  const { reads, kind } = node;
  for (let slot = 0; slot < reads.length; slot++) {
    const value = reads[slot]!;
    const { root } = value;
    value.reader = value.reader === undefined || value.reader === node ? node : null;
    if (kind === 'copy' || root.constant) continue;
    if (root.users.length === 0) root.users = [node];
    else root.users.push(node);
  }
}

const isVariable = (value: Value) => value.isVariable;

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
  function newConstant(text: string): Value {
    const value = new Value(-1);
    value.partner = value;
    value.constant = constants.set(text, value).size;
    return value;
  }
  let count = 0;

  function graphOf(item: Item, side: Side): FlowGraph {
    const statements = headerOnly ? item.header : statementsOf(item);
    const steps = language.steps?.(item, headerOnly) ?? statements.map(opaqueStep);
    const nodes = steps.map(
      (step, index) => new FlowNode(++count, index, statements[index], step, numberOf(step.operation)),
    );
    const constantOf = ({ step }: FlowNode, slot: number) => {
      const operand = step.reads[slot] as Token | string;
      const text = typeof operand === 'string' ? operand : `@${keyOf(operand.text, side)}`;
      return constants.get(text) ?? newConstant(text);
    };
    const flow = controlFlowOf(nodes);
    const dataflow = resolveValues(nodes, flow, constantOf, language.steps !== undefined);
    flow.code.forEach((node) => {
      const { kind, index, writes } = node;
      const isValue = (kind === 'pure' || kind === 'copy') && index >= item.header.length && writes.length > 0;
      node.floats = isValue && !writes.some(isVariable);
      noteUses(node);
    });
    dataflow.merges.forEach(noteUses);
    if (values && !headerOnly) numberValues(nodes.slice(item.header.length), values, side);
    return {
      nodes,
      blocks: blocksOf(nodes),
      headerLength: item.header.length,
      ordered: !language.steps,
      ...flow,
      ...dataflow,
    };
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
