// Where the marked statements of the new side are shown: each has a place, the index of the old statement that it
// follows. The sides may be scheduled differently, so places are then adjusted until a value is shown before its use.
import { append, type Both } from '@asmgold/base';
import type { Aligned } from './alignment.js';
import type { Marks } from './audit/marks.js';
import { reaches } from './graph/control-flow.js';
import { type FlowGraph, floats } from './graph/graph.js';
import type { FlowNode } from './graph/nodes.js';
import { backboneOf, inOldOrder, isComputation, placeTest } from './match/layout.js';

type Places = Map<FlowNode, number>;

/** No number of computations outweighs an effect, or an added store could be shown on the wrong side of another. */
function effectsFirstBackbone(paired: FlowNode[]): Set<FlowNode> {
  const effects = backboneOf(paired.filter((node) => !isComputation(node) && node.kind !== 'load'));
  let passed = 0;
  const fitting = paired.filter((node) => {
    if (node === effects[passed]) {
      passed++;
      return true;
    }
    const [above, below] = [effects[passed - 1]?.partner?.index ?? -1, effects[passed]?.partner?.index ?? Infinity];
    return above < node.partner!.index && node.partner!.index < below;
  });
  return new Set(backboneOf(fitting));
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

/** The old side in its own order, with the marked statements of the new side among it. */
export function listingOf(graphs: Both<FlowGraph>, marks: Marks): Aligned[] {
  // A computation's partner may lie on another path, and then says least of where its neighbours belong.
  const isInPlace = placeTest(graphs.new);
  const isPaired = (node: FlowNode) => node.partner !== undefined && !marks.moved.has(node);
  const isAnchor = (node: FlowNode) => isPaired(node) && (!isComputation(node) || isInPlace(node));
  const anchored = new Set(graphs.new.nodes.filter(isAnchor).map(({ run }) => run));
  const mayAnchor = (node: FlowNode) =>
    isAnchor(node) || (isPaired(node) && !marks.has(node) && !anchored.has(node.run));
  const ordered = inOldOrder(graphs.new, (node) => !marks.has(node) || isAnchor(node));
  const backbone = effectsFirstBackbone(ordered.filter(mayAnchor));
  const anchors = anchorsOf(graphs.new, ordered, backbone);
  // A name that is written more than once means what its place makes it mean, and a partner may lie on another path.
  const staysBehind = (node: FlowNode) =>
    marks.moved.has(node) || (!backbone.has(node) && node.writes.some(({ local }) => graphs.new.variables.has(local!)));
  const places: Places = new Map();
  for (const node of graphs.new.nodes) {
    if (marks.has(node))
      places.set(node, node.partner && !staysBehind(node) ? node.partner.index : anchors[node.index]!);
  }
  if (!graphs.old.ordered && places.size > 0) putWritersFirst(graphs, marks, places, anchors);
  const marked = (node: FlowNode, mark: '-' | '+'): Aligned => {
    const { statement, partner, step } = node;
    const [oldNode, newNode] = mark === '-' ? [node, partner] : [partner, node];
    const moved = marks.moved.has(node) || (partner !== undefined && places.get(newNode!) !== oldNode!.index);
    const reason = marks.reasons.get(node) ?? (partner && marks.reasons.get(partner));
    return {
      mark,
      statement: statement!,
      partner: partner?.statement,
      moved,
      reason,
      steers: step.targets !== undefined,
      inHeader: node.index < graphs[mark === '-' ? 'old' : 'new'].headerLength,
      hasMarkedUser: node.writes.some(({ users }) => users.some((user) => marks.has(user))),
    };
  };
  const additions = new Map<number, Aligned[]>();
  for (const node of ordered) if (places.has(node)) append(additions, places.get(node)!, marked(node, '+'));
  const listing = additions.get(-1) ?? [];
  for (const node of graphs.old.nodes) {
    const { statement, partner, index } = node;
    listing.push(
      marks.has(node) ? marked(node, '-') : { mark: ' ', statement: statement!, partner: partner?.statement },
    );
    for (const addition of additions.get(index) ?? []) listing.push(addition);
  }
  return listing;
}
