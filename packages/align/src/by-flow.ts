// Aligns by dataflow and control flow, in three stages. Matching guesses which statements stand for each other; the
// audits mark every statement that a guess does not account for; and settling marks more, until the listing reads as
// the new side.
import { type Both, SIDES } from '@asmgold/base';
import type { Item, Local } from '@asmgold/languages';
import type { Alignment } from './alignment.js';
import { ControlAudit } from './audit/control.js';
import { DataAudit } from './audit/data.js';
import { Marks } from './audit/marks.js';
import { mend } from './audit/mend.js';
import { cancelledNegations } from './audit/negation.js';
import { type FlowGraph, type GraphOptions, graphsOf, isNew } from './graph/graph.js';
import { listingOf, type Placement } from './listing/placement.js';
import { Settler } from './listing/settle.js';
import { match } from './match/match.js';
import { nameInsertionsInPlace, oldLocalsOf, pairCopiesByName, readsAlike } from './match/naming.js';
import { skeletonOf } from './match/skeleton.js';

export interface FlowOptions extends GraphOptions {
  /** Where the listing is not checked, as without steps, no two locals may share a name. */
  namesOneToOne?: boolean;
  /** Where the verdict came from: the line of each side, or else the index of the first statements that differ. */
  parting?: { lines: Both<number | undefined>; index: number };
}

/** Where every statement has a partner that may stand for it, the reviewer is shown where the verdict came from. */
function showParting(graphs: Both<FlowGraph>, { lines, index }: NonNullable<FlowOptions['parting']>, settler: Settler) {
  for (const side of SIDES) {
    const { nodes } = graphs[side];
    const first = nodes.find(({ statement }) => statement!.line === lines[side])?.index ?? index;
    const node = nodes.find((it) => it.index >= first && it.run);
    if (node) settler.show(node, 'the sides part here; all else is respelled or moved');
  }
}

/** A marked statement that reads like its partner needs a reason, and layout alone says little: both cost more. */
function costOf(graphs: Both<FlowGraph>, { marks, sequence }: Placement, oldLocals: Map<Local, Local>): number {
  let cost = 0;
  for (const node of sequence.filter((it) => marks.has(it))) {
    const needsReason = node.partner && !isNew(node, graphs) && readsAlike(node, node.partner, oldLocals);
    cost += 1 + (needsReason ? 2 : 0) + (node.run ? 0 : 1);
  }
  return cost;
}

export function alignByFlow(items: Both<Item>, options: FlowOptions): Alignment {
  const graphs = graphsOf(items, options);
  match(graphs);
  const skeleton = skeletonOf(graphs);
  const cancelled = cancelledNegations(graphs.old, skeleton.reversed);
  const oldLocals = oldLocalsOf(graphs, skeleton.labels, (oldLocal, newLocal) => oldLocal.width === newLocal.width);
  pairCopiesByName(graphs, oldLocals);
  if (!graphs.old.ordered || !options.namesOneToOne) nameInsertionsInPlace(graphs.old, oldLocals);
  const marks = Marks.none(graphs.old.nodes.length + graphs.new.nodes.length);
  const control = new ControlAudit(graphs, skeleton, cancelled, marks);
  control.run();
  new DataAudit(graphs, skeleton, control, cancelled, oldLocals, marks).run();
  if (!graphs.old.ordered) mend(graphs, oldLocals, marks);
  const settler = new Settler(graphs, skeleton.labels, oldLocals, marks);
  let placement = settler.settle();
  if (placement.marks.size === 0 && options.parting) {
    showParting(graphs, options.parting, settler);
    placement = settler.settle();
  }
  return { listing: listingOf(graphs, placement), oldLocals, cost: costOf(graphs, placement, oldLocals) };
}

/** The old locals whose names the new ones can take, one to one and without a change of type. */
export function reusableLocals([oldItem, newItem]: readonly [Item, Item], options: GraphOptions): Map<Local, Local> {
  const graphs = graphsOf({ old: oldItem, new: newItem }, options);
  match(graphs);
  return oldLocalsOf(graphs, skeletonOf(graphs).labels, (oldLocal, newLocal) => oldLocal.type === newLocal.type);
}
