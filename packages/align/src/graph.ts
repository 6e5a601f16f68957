import type { Side } from '@asmgold/base';
import { cached, numbering, OutOfSteps } from '@asmgold/base';
import type { Item, Language, Token } from '@asmgold/languages';
import { type KeyOf, opaqueStep, statementsOf } from '@asmgold/languages';
import { type ControlFlow, controlFlowOf } from './control-flow.js';
import { type Node, Value } from './nodes.js';
import { type Dataflow, resolveValues } from './values.js';

/** One side of an alignment. */
export interface Graph extends ControlFlow, Dataflow {
  /** One for each statement, the header first. */
  nodes: Node[];
  headerLength: number;
  /** Without a language's steps, no statement may move. */
  ordered: boolean;
}

export type Sides<T> = readonly [before: T, after: T];

export interface GraphOptions {
  language: Pick<Language, 'steps'>;
  keyOf: KeyOf;
  /** The prover's number for each statement of each body. */
  values?: Record<Side, Int32Array>;
}

function build(items: Sides<Item>, { language, keyOf, values }: GraphOptions): Sides<Graph> {
  const numberOf = numbering<string>();
  const constants = new Map<string, Value>();
  const constant = (text: string) =>
    cached(constants, text, () => {
      const value = new Value(undefined, undefined);
      return Object.assign(value, { partner: value, constant: constants.size + 1 });
    });

  function graphOf(item: Item, side: Side): Graph {
    const statements = statementsOf(item);
    const steps = language.steps?.(item) ?? statements.map(opaqueStep);
    const nodes = steps.map(
      (step, index): Node => ({
        index,
        statement: statements[index],
        kind: step.kind,
        step,
        operation: numberOf(step.operation),
        reads: [],
        writes: [],
        run: undefined,
        order: -1,
        partner: undefined,
      }),
    );
    const constantOf = (operand: Token | string) =>
      constant(typeof operand === 'string' ? operand : `@${keyOf(operand.text, side)}`);
    const flow = controlFlowOf(nodes);
    const dataflow = resolveValues(nodes, flow, constantOf, language.steps !== undefined);
    values?.[side].forEach((number, index) => {
      const { kind, writes } = nodes[item.header.length + index]!;
      if (number !== 0 && writes.length === 1 && (kind === 'pure' || kind === 'load')) writes[0]!.number = number;
    });
    return { nodes, headerLength: item.header.length, ordered: !language.steps, ...flow, ...dataflow };
  }
  return [graphOf(items[0], 'old'), graphOf(items[1], 'new')];
}

export function graphsOf(items: Sides<Item>, options: GraphOptions): Sides<Graph> {
  try {
    return build(items, options);
  } catch (error) {
    if (!(error instanceof OutOfSteps)) throw error;
    return build(items, { language: {}, keyOf: options.keyOf });
  }
}
