// Whether a listing goes where the new side does: the same runs, each with the same effects and the same branch.
import type { Local } from '@asmgold/languages';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Run } from '../graph/nodes.js';
import { hasSameTargets } from '../match/naming.js';
import { isFlipped, type Shown } from './shown.js';

/** Compilers copy and share endings freely, but for those that return a register. */
function exitOf({ last, outgoing }: Run): FlowNode | undefined {
  const node = last ?? outgoing[0]?.to.nodes[0];
  return node?.kind === 'exit' && node.step.reads.length === 0 && (last || !outgoing[0]!.imagined) ? node : undefined;
}

const onlyExits = (run: Run) => exitOf(run) !== undefined && run.effects.length === 0;

/** An unmarked branch may go the other way than the new side's. Its labels tell, or else its condition. */
function isTurned(branch: FlowNode, { sources }: Shown, oldLocals: Map<Local, Local>): boolean {
  const [source, twin] = [sources[branch.index]!, branch.partner!];
  if (source === twin || source.reads.length !== 1 || hasSameTargets(source, twin, oldLocals)) return false;
  const { writer } = source.reads[0]!.root;
  return hasSameTargets(source, twin, oldLocals, true) || (writer !== undefined && isFlipped(writer));
}

/** Gives the listing's runs and edges their partners on the new side. Those that nothing reaches get none. */
export function followsSamePaths(shown: Shown, graph: FlowGraph, oldLocals: Map<Local, Local>): boolean {
  const runs = [shown.runs[0]!];
  runs[0]!.partner = graph.runs[0]!;
  const taken = new Set<Run>();
  for (const run of runs) {
    const other = run.partner!;
    const { effects } = run;
    const others = other.effects;
    if (effects.length !== others.length || effects.some((node, at) => node.partner !== others[at])) return false;
    if (exitOf(run)?.operation !== exitOf(other)?.operation) return false;
    if (exitOf(run)) continue;
    if (run.last ? !other.last || run.last.partner !== other.last : other.last) return false;

    const edges = run.outgoing.filter(({ imagined }) => !imagined);
    const otherEdges = other.outgoing.filter(({ imagined }) => !imagined);
    if (edges.length !== otherEdges.length) return false;
    if (run.last && isTurned(run.last, shown, oldLocals)) otherEdges.reverse();
    for (let at = 0; at < edges.length; at++) {
      const { to } = edges[at]!;
      const otherTo = otherEdges[at]!.to;
      edges[at]!.partner = otherEdges[at];
      if (to.partner === otherTo) continue;
      if (onlyExits(to) && onlyExits(otherTo) && exitOf(to)!.operation === exitOf(otherTo)!.operation) continue;
      if (to.partner || taken.has(otherTo)) return false;
      to.partner = otherTo;
      taken.add(otherTo);
      runs.push(to);
    }
  }
  return true;
}
