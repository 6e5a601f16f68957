// Which marked statements a differing value comes from: a backward slice from the statement that stored it.
import { type Both, groupBy, SIDES } from '@asmgold/base';
import type { Item, Language } from '@asmgold/languages';
import { type FlowGraph, graphsOf } from './graph/graph.js';
import type { FlowNode, Run } from './graph/nodes.js';
import type { Hunk, Row } from './review/rows.js';

type Feed = NonNullable<Row['feeds']>;

/** By line. The value's own sources are followed to their end before any address or branch is. */
function sliceOf({ nodes, code }: FlowGraph, line: number): Map<number, Feed> {
  const spaceOf = ({ step }: FlowNode) => step.access?.space?.split('::')[0] ?? 'generic';
  // A kernel seldom reads back what it stored to global memory, and each load would then bring in every output.
  const isScratch = (node: FlowNode) => node.step.access?.stores && spaceOf(node) !== 'global';
  const stores = groupBy(code.filter(isScratch), spaceOf);
  const feeds = new Map<FlowNode, Feed>();
  const runsSeen = new Set<Run>();
  const queues = { value: nodes.filter(({ statement }) => statement!.line === line), place: [] as FlowNode[] };

  for (const feed of ['value', 'place'] as const) {
    const follow = (source: FlowNode | undefined, as = feed) => source && queues[as].push(source);
    for (const node of queues[feed]) {
      if (feeds.has(node)) continue;
      const { access } = node.step;
      // An access only moves the value, and is redone whenever a compiler lays data out otherwise.
      feeds.set(node, access ? 'place' : feed);
      for (const { writer, local } of node.reads) follow(writer, access?.addresses.includes(local!) ? 'place' : feed);
      if (access && !access.stores) {
        for (const store of stores.get(spaceOf(node)) ?? []) follow(store);
        stores.delete(spaceOf(node));
      }
      // The branches on any way here.
      const runs = node.run ? [node.run] : [];
      for (const run of runs) {
        if (runsSeen.has(run)) continue;
        runsSeen.add(run);
        for (const predecessor of run.predecessors) {
          follow(predecessor.last, 'place');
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
