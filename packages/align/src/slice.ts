// Which marked statements a differing value comes from: a backward slice from the statement that stored it.
import { type Both, groupBy, SIDES } from '@asmgold/base';
import type { Item, Language } from '@asmgold/languages';
import { type FlowGraph, graphsOf } from './graph/graph.js';
import type { FlowNode, Run } from './graph/nodes.js';
import type { Hunk, Row } from './review/rows.js';

type Feed = NonNullable<Row['feeds']>;

/** By line. The value's own sources are followed to their end before any address or branch is. */
function sliceOf({ nodes, code }: FlowGraph, line: number): Map<number, Feed> {
  const spaceOf = ({ step }: FlowNode) => step.access?.space?.split('::')[0];
  // A kernel seldom reads back what it stored to global memory, and each load would then bring in every output.
  const isScratch = (node: FlowNode) => node.step.access?.stores && spaceOf(node) !== 'global';
  const stores = groupBy(code.filter(isScratch), (node) => spaceOf(node) ?? 'generic');
  const feeds = new Map<FlowNode, Feed>();
  const runsSeen = new Set<Run>();
  const values = nodes.filter(({ statement }) => statement!.line === line).map((node) => ({ node, distance: 0 }));
  const places: typeof values = [];

  for (const [role, queue] of [
    ['value', values],
    ['place', places],
  ] as const) {
    for (const { node, distance } of queue) {
      if (feeds.has(node)) continue;
      feeds.set(node, { role, distance });
      const follow = (source: FlowNode | undefined, to = queue) =>
        source && to.push({ node: source, distance: distance + 1 });
      const { access } = node.step;
      for (const { writer, local } of node.reads) follow(writer, local && local === access?.address ? places : queue);
      if (access && !access.stores) {
        const space = spaceOf(node) ?? 'generic';
        for (const store of stores.get(space) ?? []) follow(store);
        stores.delete(space);
      }
      // The branches on any way here.
      const runs = node.run ? [node.run] : [];
      for (const run of runs) {
        if (runsSeen.has(run)) continue;
        runsSeen.add(run);
        for (const predecessor of run.predecessors) {
          follow(predecessor.last, places);
          runs.push(predecessor);
        }
      }
    }
  }
  return new Map([...feeds].flatMap(([{ statement }, feed]) => (statement ? [[statement.line, feed] as const] : [])));
}

/** Fills in `feeds`, given the line of each side's storing statement. */
export function traceDifference(
  hunks: Hunk[],
  items: Both<Item>,
  lines: Both<number | undefined>,
  language: Pick<Language, 'steps'>,
): void {
  const graphs = graphsOf(items, { language, keyOf: (name) => name });
  for (const side of SIDES) {
    if (lines[side] === undefined) continue;
    const slice = sliceOf(graphs[side], lines[side]);
    for (const row of hunks.flatMap(({ rows }) => rows)) {
      const feed = row.mark === (side === 'old' ? '-' : '+') && slice.get(row[`${side}Line`]!);
      if (feed) row.feeds = feed;
    }
  }
}
