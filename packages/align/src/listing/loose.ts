// Where the marked statements of the new side are shown: each has a place, the index of the old statement that it
// follows. The sides may be scheduled differently, so places are then adjusted until a value is shown before its use.
import { type Both, SIDES } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { Marks } from '../audit/marks.js';
import { isJoin, reaches } from '../graph/control-flow.js';
import { type FlowGraph, floats } from '../graph/graph.js';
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
    for (const node of nodes) {
      if (marks.has(node))
        for (const target of node.step.targets ?? []) if (target && !labels.has(target)) shown.add(target);
      const previous = nodes[node.index - 1];
      const followsMarkedBranch = previous?.kind === 'branch' && marks.has(previous);
      if (node.kind === 'jump' && followsMarkedBranch && !labels.has(labelOf(node)!)) shown.add(labelOf(node));
    }
    shown.delete(undefined);
    for (const node of nodes) if (!node.run && shown.has(labelOf(node))) marks.add(node);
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
    const [node, next] = [nodes[place]!, nodes[place + 1]];
    hosts[place] = node.run && !node.step.targets ? node : next?.run ? next : (hosts[place + 1] ?? undefined);
  }
  return (place, other) => {
    const [host, otherHost] = [hosts[place], hosts[other]];
    return !host || !otherHost || host === otherHost ? place <= other : reaches(host, otherHost, dominators);
  };
}

/**
 * A computation that is shown above its operands sinks. Then each rises to its first user, and takes along those of
 * its operands that the old side computes too late, which are marked for it.
 */
function putWritersFirst(graphs: Both<FlowGraph>, marks: Marks, places: Places, anchors: Int32Array): void {
  const precedes = precedence(graphs.old);
  const placeOf = (node: FlowNode) => places.get(node) ?? node.partner?.index ?? -1;
  const writersOf = (node: FlowNode) =>
    node.reads.flatMap(({ writer }) => (writer?.run && writer.statement && writer.order < node.order ? writer : []));
  const isFree = (node: FlowNode) => floats(node, graphs.new) && (!node.partner || floats(node.partner, graphs.old));

  const highest = new Int32Array(graphs.new.nodes.length);
  for (const node of graphs.new.code) {
    const writers = isFree(node) ? writersOf(node) : undefined;
    highest[node.index] = writers
      ? writers.reduce((low, { index }) => Math.max(low, highest[index]!), graphs.old.headerLength - 1)
      : placeOf(node);
    if (!writers || !places.has(node)) continue;
    for (const place of writers.map(placeOf)) if (precedes(places.get(node)!, place)) places.set(node, place);
  }
  for (const user of graphs.new.code.toReversed()) {
    if (!user.partner && !places.has(user)) continue;
    const above = places.get(user) ?? user.partner!.index - 1;
    for (const writer of writersOf(user)) {
      const isShown = places.has(writer) || (writer.partner && places.has(user));
      if (!isShown || precedes(placeOf(writer), above) || !isFree(writer)) continue;
      // On another path, its own place in the new side serves all its users.
      const place = precedes(above, placeOf(writer)) ? above : Math.min(above, anchors[writer.index]!);
      places.set(writer, Math.max(place, highest[writer.index]!));
      marks.add(writer);
    }
  }
}

export function placeLoosely(graphs: Both<FlowGraph>, marks: Marks): Placement {
  // A computation's partner may lie on another path, and then says least of where its neighbours belong.
  const isInPlace = placeTest(graphs.new);
  const isPaired = (node: FlowNode) => node.partner !== undefined && !marks.isMoved(node);
  const isAnchor = (node: FlowNode) => isPaired(node) && (!isComputation(node) || isInPlace(node));
  const anchored = new Set(graphs.new.nodes.filter(isAnchor).map(({ run }) => run));
  const mayAnchor = (node: FlowNode) =>
    isAnchor(node) || (isPaired(node) && !marks.has(node) && !anchored.has(node.run));
  const ordered = inOldOrder(graphs.new, (node) => !marks.has(node) || isAnchor(node));
  const backbone = effectsFirstBackbone(ordered.filter(mayAnchor));
  const anchors = anchorsOf(graphs.new, ordered, backbone);
  // A name that is written more than once means what its place makes it mean, and a partner may lie on another path.
  const staysBehind = (node: FlowNode) =>
    marks.isMoved(node) || (!backbone.has(node) && node.writes.some(({ local }) => graphs.new.variables.has(local!)));
  const places: Places = new Map();
  for (const node of graphs.new.nodes) {
    if (marks.has(node))
      places.set(node, node.partner && !staysBehind(node) ? node.partner.index : anchors[node.index]!);
  }
  if (places.size > 0) putWritersFirst(graphs, marks, places, anchors);
  return placementOf(graphs.old, ordered, marks, places);
}
