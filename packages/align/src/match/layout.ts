import { type Both, cached } from '@asmgold/base';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Run } from '../graph/nodes.js';
import { longestRising } from '../sequence.js';

export const isComputation = ({ kind }: FlowNode) => kind === 'pure' || kind === 'copy';

/**
 * Tells whether a paired statement lies on its partner's path: their runs start alike, or share more than computations.
 */
export function placeTest({ code }: FlowGraph): (node: FlowNode) => boolean {
  const alike = new Map<Run | undefined, Set<Run | undefined>>();
  let last: FlowNode | undefined;
  code.forEach((node) => {
    const { run, partner } = node;
    if (!partner || isComputation(node) || (last && last.run === run && last.partner!.run === partner.run)) return;
    cached(alike, run, () => new Set()).add(partner.run);
    last = node;
  });
  return ({ run, partner }) => {
    const other = partner!.run;
    if (!run || !other || run.partner === other || alike.get(run)?.has(other)) return true;
    return run.incoming.length === 1 && other.incoming.length === 1 && run.incoming[0]!.partner === other.incoming[0];
  };
}

/**
 * Where the old side has the middle one of a block's paired statements that count. Those that cannot float come first.
 */
function oldPlaceOf(block: FlowNode[], counts: ((node: FlowNode) => boolean) | undefined): number | undefined {
  const pinned: number[] = [];
  const pure: number[] = [];
  block.forEach((node) => {
    if (node.partner && node.kind !== 'copy' && (!counts || counts(node)))
      (node.kind === 'pure' ? pure : pinned).push(node.partner.index);
  });
  const places = pinned.length > 0 ? pinned : pure;
  return (isRising(places) ? places : places.sort((a, b) => a - b))[places.length >> 1];
}

const isRising = (numbers: number[]) => numbers.every((number, at) => at === 0 || numbers[at - 1]! <= number);

/**
 * The new side's statements with its blocks in the order in which the old side has the partners of those that count.
 */
export function inOldOrder({ nodes, blocks }: FlowGraph, counts?: (node: FlowNode) => boolean): FlowNode[] {
  let place = -1;
  const places = blocks.map((block, index) => {
    if (index > 0) place = oldPlaceOf(block, counts) ?? place;
    return place;
  });
  if (isRising(places)) return nodes;
  const ordered: FlowNode[] = [];
  for (const index of [...blocks.keys()].sort((a, b) => places[a]! - places[b]!))
    blocks[index]!.forEach((node) => void ordered.push(node));
  return ordered;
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

/** The unpaired statements, `among` some, that lie between the same two statements of the backbone on both sides. */
export function gapsOf(graphs: Both<FlowGraph>, among: (node: FlowNode) => boolean): Both<FlowNode[]>[] {
  const isOpen = (node: FlowNode) => !node.partner && node.run !== undefined && among(node);
  const olds = graphs.old.nodes.filter(isOpen);
  if (olds.length === 0 || !graphs.new.nodes.some(isOpen)) return [];
  const ordered = inOldOrder(graphs.new);
  const backbone = backboneOf(ordered);
  const gaps: Both<FlowNode[]>[] = [];
  let news: FlowNode[] = [];
  let [passed, start] = [0, 0];
  const endGap = (below: number) => {
    const above = passed > 0 ? backbone[passed - 1]!.partner!.index : -1;
    while (start < olds.length && olds[start]!.index < above) start++;
    let end = start;
    while (end < olds.length && olds[end]!.index < below) end++;
    if (end > start) gaps.push({ old: olds.slice(start, end), new: news });
    news = [];
  };
  ordered.forEach((node) => {
    if (node === backbone[passed]) {
      if (news.length > 0) endGap(node.partner!.index);
      passed++;
    } else if (isOpen(node)) news.push(node);
  });
  if (news.length > 0) endGap(Infinity);
  return gaps;
}
