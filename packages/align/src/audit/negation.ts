import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode } from '../graph/nodes.js';
import { operandsLike, sameOperation } from '../match/correspondence.js';

/**
 * The old side's comparisons that became their opposites while every user made up for it, and those
 * users: branches that go the other way, and selections whose arms have changed places.
 */
export function cancelledNegations({ nodes }: FlowGraph, reversed: Set<FlowNode>): Set<FlowNode> {
  const cancelled = new Set<FlowNode>();
  for (const node of nodes) {
    const { partner } = node;
    if (!partner || !node.step.negated === !partner.step.negated || !sameOperation(node, partner)) continue;
    const [result, other] = [node.writes[0]!, partner.writes[0]!];
    const makesUp = (user: FlowNode) => {
      if (!user.partner || !sameOperation(user, user.partner) || user.partner.reads.at(-1)?.root !== other)
        return false;
      return user.step.selects
        ? operandsLike(user, user.partner)[0] !== user.partner.reads[0]
        : user.reads.length === 1 && reversed.has(user);
    };
    if (result.users.length !== other.users.length || !result.users.every(makesUp)) continue;
    cancelled.add(node);
    for (const user of result.users) cancelled.add(user);
  }
  return cancelled;
}
