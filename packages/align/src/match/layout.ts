import { type Both, both, cached } from '@asmgold/base';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Run } from '../graph/nodes.js';
import { longestRising } from '../sequence.js';

export const isComputation = ({ kind }: FlowNode) => kind === 'pure' || kind === 'copy';

/** Tells whether a paired statement lies on its partner's path: their runs start alike, or share more than computations. */
export function placeTest({ code }: FlowGraph): (node: FlowNode) => boolean {
  const alike = new Map<Run | undefined, Set<Run | undefined>>();
  for (const node of code) {
    if (node.statement && node.partner && !isComputation(node))
      cached(alike, node.run, () => new Set()).add(node.partner.run);
  }
  return ({ run, partner }) => {
    const other = partner!.run;
    if (!run || !other || run.partner === other || alike.get(run)?.has(other)) return true;
    return run.incoming.length === 1 && other.incoming.length === 1 && run.incoming[0]!.partner === other.incoming[0];
  };
}

/** The new side's statements with its blocks in the order in which the old side has the partners of those that count. */
export function inOldOrder({ nodes }: FlowGraph, counts: (node: FlowNode) => boolean = () => true): FlowNode[] {
  const blocks: FlowNode[][] = [];
  nodes.forEach((node, index) => {
    const previous = nodes[index - 1];
    if (!previous || previous.step.targets || (node.kind === 'label' && previous.kind !== 'label')) blocks.push([]);
    blocks.at(-1)!.push(node);
  });
  let place = -1;
  const placed = blocks.map((block, index) => {
    const paired = block.filter((node) => node.partner && node.kind !== 'copy' && counts(node));
    const pinned = paired.filter((node) => node.kind !== 'pure');
    const places = (pinned.length > 0 ? pinned : paired).map((node) => node.partner!.index).sort((a, b) => a - b);
    if (index > 0) place = places[places.length >> 1] ?? place;
    return { block, place };
  });
  return placed.sort((a, b) => a.place - b.place).flatMap(({ block }) => block);
}

/** The paired statements of the new side that stand in the same order as their partners. */
export function backboneOf(news: FlowNode[]): FlowNode[] {
  return longestRising(
    news.filter((node) => node.partner),
    (node) => node.partner!.index,
  );
}

/** A backbone with as many more of the paired statements that pass `test` as fit in between. */
export function extendedBackbone(
  news: FlowNode[],
  backbone: Set<FlowNode>,
  test: (node: FlowNode) => boolean,
): Set<FlowNode> {
  const fixed = [...backbone];
  let passed = 0;
  const fitting = news.filter((node) => {
    if (node === fixed[passed]) {
      passed++;
      return true;
    }
    if (!node.partner || !test(node)) return false;
    const above = passed > 0 ? fixed[passed - 1]!.partner!.index : -1;
    return (
      above < node.partner.index && (passed === fixed.length || node.partner.index < fixed[passed]!.partner!.index)
    );
  });
  return new Set(backboneOf(fitting));
}

/** The unpaired statements that lie between the same two statements of the backbone. */
export function gapsOf(nodes: Both<FlowNode[]>): Both<FlowNode[]>[] {
  const gaps: Both<FlowNode[]>[] = [];
  const isOpen = (node: FlowNode) => !node.partner && node.run !== undefined;
  let start = { old: 0, new: 0 };
  for (const node of [...backboneOf(nodes.new), undefined]) {
    const end = node
      ? { old: node.partner!.index, new: nodes.new.indexOf(node, start.new) }
      : both((side) => nodes[side].length);
    if (end.old > start.old && end.new > start.new) {
      gaps.push(both((side) => nodes[side].slice(start[side], end[side]).filter(isOpen)));
    }
    start = { old: end.old + 1, new: end.new + 1 };
  }
  return gaps;
}
