// Places each addition beside its partner or its neighbours', whatever the layout of the two sides' blocks. They may be
// scheduled differently too, so places are then adjusted until a value is shown before its use. The result is a guess.
import { type Both, SIDES } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { Marks } from '../audit/marks.js';
import { isJoin, reaches } from '../graph/control-flow.js';
import type { FlowGraph } from '../graph/graph.js';
import { type FlowNode, labelOf } from '../graph/nodes.js';
import { backboneOf, extendedBackbone, inOldOrder, isComputation, placeTest } from '../match/layout.js';
import { type Placement, type Places, placementOf } from './placement.js';

/**
 * Labels and jumps are layout, like the order of blocks. They are shown where a join is on one side only, where a
 * marked statement would otherwise name a label that is nowhere to be seen, and amid code that came or went.
 */
export function markLayout(graphs: Both<FlowGraph>, labels: Map<Local, Local>, marks: Marks): void {
  for (const side of SIDES) {
    const { nodes, runs } = graphs[side];
    const shown = new Set<Local | undefined>();
    for (const run of runs) {
      if (!isJoin(run) || run.partner || run.nodes[0]?.kind === 'exit') continue;
      if (!run.labels.some(({ step }) => labels.has(step.writes[0]!))) shown.add(run.labels.at(-1)?.step.writes[0]);
    }
    nodes.forEach((node, index) => {
      if (!node.step.targets) return;
      if (marks.has(node)) for (const target of node.step.targets) if (target && !labels.has(target)) shown.add(target);
      const previous = nodes[index - 1];
      const followsMarkedBranch = previous?.kind === 'branch' && marks.has(previous);
      if (node.kind === 'jump' && followsMarkedBranch && !labels.has(labelOf(node)!)) shown.add(labelOf(node));
    });
    shown.delete(undefined);
    if (shown.size > 0) for (const node of nodes) if (!node.run && shown.has(labelOf(node))) marks.add(node);
  }
}

/** No number of computations outweighs an effect, or an added store could be shown on the wrong side of another. */
function effectsFirstBackbone(paired: FlowNode[]): Set<FlowNode> {
  const effects = backboneOf(paired.filter((node) => !isComputation(node) && node.kind !== 'load'));
  return extendedBackbone(paired, new Set(effects), () => true);
}

/**
 * For each statement of the new side, by index, the partner of the last one above it that has kept its place. At the
 * start of a run that one lies on another path, so the next one below decides.
 */
function anchorsOf(graph: FlowGraph, ordered: FlowNode[], backbone: Set<FlowNode>): Int32Array {
  const anchors = new Int32Array(graph.nodes.length);
  let last: FlowNode | undefined;
  ordered.forEach((node, at) => {
    anchors[node.index] = last ? last.partner!.index : -1;
    if (!backbone.has(node)) return;
    if (node.run && last?.run !== node.run) {
      for (let above = at; ordered[above]?.run === node.run; above--)
        anchors[ordered[above]!.index] = node.partner!.index - 1;
    }
    last = node;
  });
  return anchors;
}

/** Tells whether what stands at one place has always run by the time that what stands at another does. */
function precedence({ nodes, dominators }: FlowGraph): (place: number, other: number) => boolean {
  // After a label or a branch, a place belongs with the next statement.
  const hosts = new Array<FlowNode | undefined>(nodes.length + 1);
  for (let place = nodes.length - 1; place >= 0; place--) {
    const node = nodes[place]!;
    const next = nodes[place + 1];
    hosts[place] = node.run && !node.step.targets ? node : next?.run ? next : (hosts[place + 1] ?? undefined);
  }
  return (place, other) => {
    const host = hosts[place];
    const otherHost = hosts[other];
    return !host || !otherHost || host === otherHost ? place <= other : reaches(host, otherHost, dominators);
  };
}

/**
 * A computation that is shown above its operands sinks. Then each rises to its first user, and takes along those of
 * its operands that the old side computes too late, which are marked for it.
 */
function putWritersFirst(graphs: Both<FlowGraph>, marks: Marks, places: Places, anchors: Int32Array): void {
  const precedes = precedence(graphs.old);
  const placeOf = (node: FlowNode) => (marks.has(node) ? places[node.index]! : (node.partner?.index ?? -1));
  const writerOf = (node: FlowNode, slot: number) => {
    const { writer } = node.reads[slot]!;
    return writer?.run && writer.statement && writer.order < node.order ? writer : undefined;
  };
  const isFree = ({ floats, partner }: FlowNode) => floats && (!partner || partner.floats);

  const { code, nodes } = graphs.new;
  const highest = new Int32Array(nodes.length);
  code.forEach((node) => {
    const { index, reads } = node;
    highest[index] = isFree(node) ? graphs.old.headerLength - 1 : placeOf(node);
    for (let slot = isFree(node) ? 0 : reads.length; slot < reads.length; slot++) {
      const writer = writerOf(node, slot);
      if (!writer) continue;
      highest[index] = Math.max(highest[index], highest[writer.index]!);
      if (marks.has(node) && precedes(places[index]!, placeOf(writer))) places[index] = placeOf(writer);
    }
  });
  for (let at = code.length - 1; at >= 0; at--) {
    const user = code[at]!;
    const isAdded = marks.has(user);
    if (!user.partner && !isAdded) continue;
    const above = isAdded ? places[user.index]! : user.partner!.index - 1;
    for (let slot = 0; slot < user.reads.length; slot++) {
      const writer = writerOf(user, slot);
      const isShown = writer && (marks.has(writer) || (writer.partner && isAdded));
      if (!isShown || !isFree(writer) || precedes(placeOf(writer), above)) continue;
      // On another path, its own place in the new side serves all its users.
      const place = precedes(above, placeOf(writer)) ? above : Math.min(above, anchors[writer.index]!);
      places[writer.index] = Math.max(place, highest[writer.index]!);
      marks.add(writer);
    }
  }
}

export function placeLoosely(graphs: Both<FlowGraph>, marks: Marks): Placement {
  // A computation's partner may lie on another path, and then says least of where its neighbours belong.
  const isInPlace = placeTest(graphs.new);
  const isPaired = (node: FlowNode) => node.partner !== undefined && !marks.isMoved(node);
  const isAnchor = graphs.new.nodes.map((node) => isPaired(node) && (!isComputation(node) || isInPlace(node)));
  const isAnchored = graphs.new.runs.map(({ nodes }) => nodes.some(({ index }) => isAnchor[index]));
  const mayAnchor = (node: FlowNode) =>
    isAnchor[node.index] || (isPaired(node) && !marks.has(node) && !isAnchored[node.run!.index]);
  const ordered = inOldOrder(graphs.new, (node) => !marks.has(node) || isAnchor[node.index]!);
  const backbone = effectsFirstBackbone(ordered.filter(mayAnchor));
  const anchors = anchorsOf(graphs.new, ordered, backbone);
  // A name that is written more than once means what its place makes it mean, and a partner may lie on another path.
  const staysBehind = (node: FlowNode) =>
    marks.isMoved(node) || (!backbone.has(node) && node.writes.some(({ isVariable }) => isVariable));
  const places = anchors.slice();
  graphs.new.nodes.forEach((node, index) => {
    if (node.partner && marks.has(node) && !staysBehind(node)) places[index] = node.partner.index;
  });
  putWritersFirst(graphs, marks, places, anchors);
  return placementOf(graphs.old, ordered, marks, places);
}
