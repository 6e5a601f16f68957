// Aligns by dataflow and control flow, in three stages. Matching guesses which statements stand for each other; the
// audits mark every statement that a guess does not account for; and mending makes what is shown read as correct code.
import { type Both, both, SIDES } from '@asmgold/base';
import type { Item, Local } from '@asmgold/languages';
import type { Alignment } from './alignment.js';
import { ControlAudit } from './audit/control.js';
import { DataAudit } from './audit/data.js';
import { Marks } from './audit/marks.js';
import { mend } from './audit/mend.js';
import { cancelledNegations } from './audit/negation.js';
import { isJoin } from './graph/control-flow.js';
import { type FlowGraph, type GraphOptions, graphsOf } from './graph/graph.js';
import type { FlowNode } from './graph/nodes.js';
import { listingOf } from './listing.js';
import { match } from './match/match.js';
import { nameInsertionsInPlace, oldLocalsOf } from './match/naming.js';
import { skeletonOf } from './match/skeleton.js';

export interface FlowOptions extends GraphOptions {
  /** Where the verdict came from: the line of each side, or else the index of the first statements that differ. */
  parting?: { lines: Both<number | undefined>; index: number };
}

const labelOf = ({ kind, step }: FlowNode) => (kind === 'label' ? step.writes[0] : step.targets![0]);

/** A branch that is shown with another target needs the jump after it, which then holds the way that it gave up. */
function markJumpsAfterBranches(graphs: Both<FlowGraph>, labels: Map<Local, Local>, marks: Marks): void {
  for (const oldNode of graphs.old.code) {
    const newNode = oldNode.partner;
    if (oldNode.kind !== 'branch' || !newNode || !marks.has(oldNode)) continue;
    const branches = { old: oldNode, new: newNode };
    const jumps = both((side) => [graphs[side].nodes[branches[side].index + 1]].find((it) => it?.kind === 'jump'));
    if (jumps.new && labels.get(labelOf(oldNode)!) === labelOf(jumps.new)) marks.add(jumps.new);
    if (jumps.old && labels.get(labelOf(jumps.old)!) === labelOf(newNode)) marks.add(jumps.old);
  }
}

/** Without its jump, the code above an added block would seem to run into it. */
function markJumpsOverAdditions(nodes: FlowNode[], marks: Marks): void {
  for (const node of nodes) {
    const [label, first] = [nodes[node.index + 1], nodes[node.index + 2]];
    if (node.kind === 'jump' && label?.kind === 'label' && marks.has(label) && first && marks.has(first))
      marks.add(node);
  }
}

/** An added label is placed by the branch above it, so a jump between the two is shown too, or it would follow both. */
function markJumpsAboveAddedLabels(graphs: Both<FlowGraph>, marks: Marks): void {
  for (const { kind, index, partner } of graphs.new.code) {
    if (kind !== 'branch' || !partner) continue;
    const [jump, label] = graphs.new.nodes.slice(index + 1, index + 3);
    const oldJump = graphs.old.nodes[partner.index + 1];
    if (jump?.kind !== 'jump' || oldJump?.kind !== 'jump' || label?.kind !== 'label' || !marks.has(label)) continue;
    marks.add(jump);
    marks.add(oldJump);
  }
}

/**
 * Each label that the listing names must be defined once. So a branch to one that is only removed is shown with its new
 * target, and one that is added under an old name leaves its old place.
 */
function markLabelsDefinedOnce(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>, marks: Marks): void {
  const labels = both((side) => graphs[side].nodes.filter(({ kind }) => kind === 'label'));
  const oldNameOf = (node: FlowNode) => oldLocals.get(labelOf(node)!);
  const addedLabels = () => new Set(labels.new.filter((node) => marks.has(node)).map(oldNameOf));

  const removed = new Set(labels.old.filter((node) => marks.has(node)).map(labelOf));
  for (const label of [...addedLabels(), undefined]) removed.delete(label);
  for (const node of graphs.old.code) if (node.kind === 'branch' && removed.has(labelOf(node))) marks.add(node);
  const targets = new Set(graphs.new.nodes.flatMap((node) => (marks.has(node) ? (node.step.targets ?? []) : [])));
  for (const node of labels.new) if (targets.has(labelOf(node)!) && removed.has(oldNameOf(node))) marks.add(node);

  const added = addedLabels();
  for (const node of labels.old) if (added.has(labelOf(node))) marks.add(node);
}

/**
 * Labels and jumps are layout, like the order of blocks. They are shown where a join is on one side only, where a
 * marked statement would otherwise name a label that is nowhere to be seen, and amid code that came or went.
 */
function markLayout(graphs: Both<FlowGraph>, labels: Map<Local, Local>, marks: Marks): void {
  for (const side of SIDES) {
    const { nodes, runs } = graphs[side];
    const shown = new Set<Local | undefined>();
    for (const run of runs) {
      if (!isJoin(run) || run.partner || run.nodes[0]?.kind === 'exit') continue;
      if (!run.labels.some(({ step }) => labels.has(step.writes[0]!))) shown.add(run.labels.at(-1)?.step.writes[0]);
    }
    for (const node of nodes) {
      if (marks.has(node))
        for (const target of node.step.targets ?? []) if (target && !labels.has(target)) shown.add(target);
      const previous = nodes[node.index - 1];
      const followsMarkedBranch = previous?.kind === 'branch' && marks.has(previous);
      if (node.kind === 'jump' && followsMarkedBranch && !labels.has(labelOf(node)!)) shown.add(labelOf(node));
    }
    shown.delete(undefined);
    for (const node of nodes) if (!node.run && shown.has(labelOf(node))) marks.add(node);
    if (side === 'new') markJumpsOverAdditions(nodes, marks);
  }
}

/** Where every statement has a partner that may stand for it, the reviewer is shown where the verdict came from. */
function markParting(graphs: Both<FlowGraph>, { lines, index }: NonNullable<FlowOptions['parting']>, marks: Marks) {
  for (const side of SIDES) {
    const { nodes } = graphs[side];
    const node = nodes.find(({ statement }) => statement!.line === lines[side]) ?? nodes[index];
    if (node) marks.add(node, 'the sides part here; all else is respelled or moved');
  }
}

/** A marked statement that reads like its partner needs a reason, and layout alone says little: both cost more. */
function costOf(marks: Marks, oldLocals: Map<Local, Local>): number {
  const readsAlike = ({ statement, partner }: FlowNode) =>
    statement!.tokens.every(({ text, local }, at) => {
      const other = partner?.statement?.tokens[at];
      return other?.local ? oldLocals.get(other.local) === local : other?.text === text;
    });
  let cost = 0;
  for (const node of marks) cost += 1 + (readsAlike(node) ? 2 : 0) + (node.run ? 0 : 1);
  return cost;
}

export function alignByFlow(items: Both<Item>, options: FlowOptions): Alignment {
  const graphs = graphsOf(items, options);
  match(graphs);
  const skeleton = skeletonOf(graphs);
  const cancelled = cancelledNegations(graphs.old, skeleton.reversed);
  const oldLocals = oldLocalsOf(graphs, skeleton.labels, (oldLocal, newLocal) => oldLocal.width === newLocal.width);
  nameInsertionsInPlace(graphs, oldLocals);
  const marks = new Marks();
  const control = new ControlAudit(graphs, skeleton, cancelled, marks);
  control.run();
  new DataAudit(graphs, skeleton, control, cancelled, oldLocals, marks).run();
  if (!graphs.old.ordered) mend(graphs, oldLocals, marks);
  markJumpsAfterBranches(graphs, skeleton.labels, marks);
  markLayout(graphs, skeleton.labels, marks);
  markLabelsDefinedOnce(graphs, oldLocals, marks);
  markJumpsAboveAddedLabels(graphs, marks);
  if (marks.size === 0 && options.parting) markParting(graphs, options.parting, marks);
  const listing = listingOf(graphs, marks);
  return { listing, oldLocals, cost: costOf(marks, oldLocals) };
}

/** The old locals whose names the new ones can take, one to one and without a change of type. */
export function reusableLocals([oldItem, newItem]: readonly [Item, Item], options: GraphOptions): Map<Local, Local> {
  const graphs = graphsOf({ old: oldItem, new: newItem }, options);
  match(graphs);
  return oldLocalsOf(graphs, skeletonOf(graphs).labels, (oldLocal, newLocal) => oldLocal.type === newLocal.type);
}
