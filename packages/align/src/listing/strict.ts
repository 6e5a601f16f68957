// Places the additions in the new side's own order. Labels, jumps, branches and effects then stand as the new side has
// them, and so does each statement that is to be exact: one that cannot stay where it is, or reads otherwise, is
// marked. Where all are exact, the listing is the new side under a renaming.
import { append, type Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { Marks } from '../audit/marks.js';
import type { FlowGraph } from '../graph/graph.js';
import { type FlowNode, labelOf } from '../graph/nodes.js';
import { pair, unpair } from '../match/correspondence.js';
import { extendedBackbone } from '../match/layout.js';
import { hasSameTargets } from '../match/naming.js';
import type { Places } from './placement.js';

const isLayout = ({ run }: FlowNode) => !run;

function pairLabels(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>): void {
  const olds = new Map<Local | undefined, FlowNode>();
  for (const node of graphs.old.nodes) if (node.kind === 'label') olds.set(labelOf(node), node);
  for (const node of graphs.new.nodes) {
    const other = node.kind === 'label' && olds.get(oldLocals.get(labelOf(node)!));
    if (other) pair(other, node);
  }
}

/** Jumps to one label that follow the same statement of the backbone. */
function pairJumps(graphs: Both<FlowGraph>, oldLocals: Map<Local, Local>, backbone: Set<FlowNode>): void {
  const olds = new Map<FlowNode | undefined, FlowNode[]>();
  let above: FlowNode | undefined;
  for (const node of graphs.old.nodes) {
    if (backbone.has(node.partner!)) above = node.partner;
    else if (node.kind === 'jump') append(olds, above, node);
  }
  above = undefined;
  for (const node of graphs.new.nodes) {
    if (backbone.has(node)) above = node;
    const rivals = node.kind === 'jump' ? olds.get(above) : undefined;
    const other = [rivals?.[0], rivals?.at(-1)].find((it) => it && !it.partner && hasSameTargets(it, node, oldLocals));
    if (other) pair(other, node);
  }
}

/** The new side's statements that keep their places. */
function strictBackbone(
  graphs: Both<FlowGraph>,
  oldLocals: Map<Local, Local>,
  marks: Marks,
  isExact: (node: FlowNode) => boolean,
): Set<FlowNode> {
  const { nodes } = graphs.new;
  const layout = graphs.old.nodes.concat(nodes).filter(isLayout);
  for (const node of layout) {
    unpair(node);
    marks.delete(node);
  }
  pairLabels(graphs, oldLocals);
  for (const node of nodes)
    if (node.partner && !hasSameTargets(node.partner, node, oldLocals)) {
      if (node.reads.length !== 1 || !hasSameTargets(node.partner, node, oldLocals, true)) marks.add(node);
    }

  const isPinned = (node: FlowNode) => node.kind !== 'pure' && node.kind !== 'copy' && node.kind !== 'load';
  const mustStay = (node: FlowNode) => !marks.has(node) && (isPinned(node) || isExact(node));
  let backbone = extendedBackbone(nodes, new Set(), (node) => !marks.has(node) && isPinned(node));
  pairJumps(graphs, oldLocals, backbone);
  backbone = extendedBackbone(nodes, backbone, mustStay);
  backbone = extendedBackbone(nodes, backbone, (node) => !marks.isMoved(node));

  for (const node of nodes) {
    if (!node.partner || backbone.has(node)) continue;
    if (isLayout(node)) unpair(node);
    else if (mustStay(node)) marks.addMoved(node, 'order: moved');
  }
  for (const node of layout) if (!node.partner) marks.add(node);
  return backbone;
}

/** Marks the operands that the old side computes below an addition that needs them, which spares the check a round. */
function raiseOperands({ nodes }: FlowGraph, backbone: Set<FlowNode>, places: Places, marks: Marks): void {
  const isNeeded = new Uint8Array(nodes.length);
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index]!;
    if (!marks.has(node) || (!node.partner && node.floats && !isNeeded[index])) continue;
    for (const { writer } of node.reads) {
      if (!writer?.statement || writer.index > index) continue;
      isNeeded[writer.index] = 1;
      const isLate = writer.partner && !backbone.has(writer) && writer.partner.index > places[index]!;
      if (isLate && writer.run) marks.add(writer);
    }
  }
}

/** Marks what cannot keep its place, and places every statement of the new side. */
export function strictPlaces(
  graphs: Both<FlowGraph>,
  oldLocals: Map<Local, Local>,
  marks: Marks,
  isExact: (node: FlowNode) => boolean,
): Places {
  const backbone = strictBackbone(graphs, oldLocals, marks, isExact);
  const places = new Int32Array(graphs.new.nodes.length);
  let place = -1;
  graphs.new.nodes.forEach((node, index) => {
    if (backbone.has(node)) place = node.partner!.index;
    places[index] = place;
  });
  raiseOperands(graphs.new, backbone, places, marks);
  return places;
}
