import type { Item, Local } from '@asmgold/languages';
import { statementsOf, textOf } from '@asmgold/languages';
import { ControlAudit } from './audit-control.js';
import { DataAudit } from './audit-data.js';
import { isJoin } from './control-flow.js';
import { type Graph, type GraphOptions, graphsOf, type Sides } from './graph.js';
import { Marks } from './marks.js';
import { match } from './match.js';
import { nameInsertionsInPlace, oldLocalsOf } from './naming.js';
import { cancelledNegations } from './negation.js';
import type { Node } from './nodes.js';
import { skeletonOf } from './skeleton.js';

export interface Alignment {
  graphs: Sides<Graph>;
  marks: Marks;
  /** The old local by whose name each new one is shown. */
  oldLocals: Map<Local, Local>;
}

/**
 * Labels and jumps are layout, like the order of blocks. They are shown where a join is on one side
 * only, and where a marked statement would otherwise name a label that is nowhere to be seen.
 */
function markLayout(graphs: Sides<Graph>, labels: Map<Local, Local>, marks: Marks): void {
  for (const { nodes, runs } of graphs) {
    const shown = new Set<Local | undefined>();
    for (const run of runs) {
      if (!isJoin(run) || run.partner || run.nodes[0]?.kind === 'exit') continue;
      if (!run.labels.some(({ step }) => labels.has(step.writes[0]!))) shown.add(run.labels.at(-1)?.step.writes[0]);
    }
    for (const node of nodes) {
      if (marks.has(node))
        for (const target of node.step.targets ?? []) if (target && !labels.has(target)) shown.add(target);
    }
    shown.delete(undefined);
    for (const node of nodes) {
      if (!node.run && shown.has(node.kind === 'label' ? node.step.writes[0] : node.step.targets![0])) marks.add(node);
    }
  }
}

function alignOnce(items: Sides<Item>, options: GraphOptions): Alignment {
  const graphs = graphsOf(items, options);
  match(graphs);
  const skeleton = skeletonOf(graphs);
  const cancelled = cancelledNegations(graphs[0], skeleton.reversed);
  const oldLocals = oldLocalsOf(graphs, skeleton.labels);
  nameInsertionsInPlace(graphs, oldLocals);
  const marks = new Marks();
  const control = new ControlAudit(graphs, skeleton, cancelled, marks);
  control.run();
  new DataAudit(graphs, skeleton, control, cancelled, oldLocals, marks).run();
  markLayout(graphs, skeleton.labels, marks);
  return { graphs, marks, oldLocals };
}

/** How many statements would be marked at the least if none could move or be respelled. */
function textualDistance(items: Sides<Item>): number {
  const surplus = new Map<string, number>();
  items.forEach((item, side) => {
    for (const statement of statementsOf(item)) {
      const shape = textOf(statement, (token) => (token.local || token.refers ? '%' : token.text));
      surplus.set(shape, (surplus.get(shape) ?? 0) + (side === 0 ? 1 : -1));
    }
  });
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

/** A marked statement that reads like its partner needs a reason, and layout alone says little: both cost more. */
function costOf({ graphs: [before, after], marks, oldLocals }: Alignment): number {
  const readsAlike = ({ statement, partner }: Node) =>
    statement!.tokens.every(({ text, local }, at) => {
      const other = partner?.statement?.tokens[at];
      return other?.local ? oldLocals.get(other.local) === local : other?.text === text;
    });
  const marked = before.nodes.concat(after.nodes).filter((node) => marks.has(node));
  const unclear = before.nodes.filter((node) => marks.has(node) && readsAlike(node));
  return marked.length + 2 * unclear.length + marked.filter((node) => !node.run).length;
}

/** Matches two versions of an item by dataflow and control flow, and marks what is left to review. */
export function align(items: Sides<Item>, options: GraphOptions): Alignment {
  const byFlow = alignOnce(items, options);
  // A small edit can upset the flow widely, as when a branch gets another target. The text then tells it better.
  if (!options.language.steps || textualDistance(items) >= costOf(byFlow)) return byFlow;
  const byText = alignOnce(items, { language: {}, keyOf: options.keyOf });
  return costOf(byText) <= costOf(byFlow) ? byText : byFlow;
}

/** The old locals whose names the new ones can take, one to one and without a change of type. */
export function reusableLocals(items: Sides<Item>, options: GraphOptions): Map<Local, Local> {
  const graphs = graphsOf(items, options);
  match(graphs);
  return oldLocalsOf(graphs, skeletonOf(graphs).labels, (before, after) => before.type === after.type);
}
