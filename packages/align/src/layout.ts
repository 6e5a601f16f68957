import type { Graph } from './graph.js';
import type { Node } from './nodes.js';
import { longestRising } from './sequence.js';

/** The new side's statements with its blocks in the order in which the old side has them. */
export function inOldOrder({ nodes }: Graph): Node[] {
  const blocks: Node[][] = [];
  nodes.forEach((node, index) => {
    const previous = nodes[index - 1];
    if (!previous || previous.step.targets || (node.kind === 'label' && previous.kind !== 'label')) blocks.push([]);
    blocks.at(-1)!.push(node);
  });
  let place = -1;
  const placed = blocks.map((block, index) => {
    const paired = block.filter((node) => node.partner && node.kind !== 'copy');
    const pinned = paired.filter((node) => node.kind !== 'pure');
    const places = (pinned.length > 0 ? pinned : paired).map((node) => node.partner!.index).sort((a, b) => a - b);
    if (index > 0) place = places[places.length >> 1] ?? place;
    return { block, place };
  });
  return placed.sort((a, b) => a.place - b.place).flatMap(({ block }) => block);
}

/** The paired statements of the new side that stand in the same order as their partners. */
export function backboneOf(after: Node[]): Node[] {
  return longestRising(
    after.filter((node) => node.partner),
    (node) => node.partner!.index,
  );
}

/** The unpaired statements that lie between the same two statements of the backbone. */
export function gapsOf(before: Node[], after: Node[]): [Node[], Node[]][] {
  const gaps: [Node[], Node[]][] = [];
  let [left, right] = [0, 0];
  const isOpen = (node: Node) => !node.partner && node.run !== undefined;
  for (const end of [...backboneOf(after), undefined]) {
    const [leftEnd, rightEnd] = end ? [end.partner!.index, after.indexOf(end, right)] : [before.length, after.length];
    if (leftEnd > left && rightEnd > right) {
      gaps.push([before.slice(left, leftEnd).filter(isOpen), after.slice(right, rightEnd).filter(isOpen)]);
    }
    [left, right] = [leftEnd + 1, rightEnd + 1];
  }
  return gaps;
}
