// A listing read as code, as a reviewer would: the old side without the removals, with the additions in the old names.
import { type Both, OutOfSteps } from '@asmgold/base';
import type { FlowStep, Local } from '@asmgold/languages';
import { type ControlFlow, controlFlowOf } from '../graph/control-flow.js';
import { type FlowGraph, isNew } from '../graph/graph.js';
import { FlowNode, labelOf } from '../graph/nodes.js';
import { resolveValues } from '../graph/values.js';
import { respelled } from '../match/correspondence.js';
import type { Placement } from './placement.js';

/** The partner of each node is the statement of the new side that it claims to be. That one does not point back. */
export interface Shown extends ControlFlow {
  nodes: FlowNode[];
  /** By index: the statement of either side that is printed there. */
  sources: FlowNode[];
}

/** Unmarked, it gives the opposite of what the new side computes there, which its readers must make up for. */
export function isFlipped(oldNode: FlowNode): boolean {
  const { partner, step } = oldNode;
  return partner !== undefined && !step.negated !== !partner.step.negated && !respelled(oldNode, partner);
}

function hasLabelsDefinedOnce(nodes: FlowNode[]): boolean {
  const labels = nodes.filter(({ kind }) => kind === 'label');
  const defined = new Set([undefined, ...labels.map(labelOf)]);
  const isDefined = (target: Local | undefined) => defined.has(target);
  return defined.size === labels.length + 1 && nodes.every(({ step }) => step.targets?.every(isDefined) ?? true);
}

/** Without its values as yet. Absent where a label is missing or stands twice. */
export function shownOf(
  graphs: Both<FlowGraph>,
  oldLocals: Map<Local, Local>,
  { marks, sequence }: Placement,
): Shown | undefined {
  const rename = <T>(operand: T) => (oldLocals.get(operand as Local) as T | undefined) ?? operand;
  const renamed = (step: FlowStep): FlowStep => ({
    ...step,
    reads: step.reads.map(rename),
    writes: step.writes.map(rename),
    targets: step.targets?.map(rename),
  });
  const sources = sequence.filter((node) => !marks.has(node) || isNew(node, graphs));
  const nodes = sources.map((source, index) => {
    const isAdded = isNew(source, graphs);
    const twin = isAdded ? source : source.partner;
    let step = isAdded ? renamed(source.step) : source.step;
    // An indirect branch goes where its table says, and the table is checked like any statement.
    if (!isAdded && twin && source.kind === 'branch' && step.reads.length > 1)
      step = { ...step, targets: twin.step.targets!.map(rename) };
    const node = new FlowNode(0, index, source.statement, step, source.operation);
    node.partner = twin;
    return node;
  });
  return hasLabelsDefinedOnce(nodes) ? { ...controlFlowOf(nodes), nodes, sources } : undefined;
}

/** False where the flow is too tangled to follow. */
export function resolveShown(shown: Shown): boolean {
  try {
    resolveValues(shown.nodes, shown, ({ index }, slot) => shown.sources[index]!.reads[slot]!, true);
    return true;
  } catch (error) {
    if (error instanceof OutOfSteps) return false;
    throw error;
  }
}
