/** A node of any control-flow graph whose nodes are listed in reverse post-order, the entry first. */
export interface Vertex<Self> {
  /** Its place in that list. */
  index: number;
  predecessors: readonly Self[];
}

/**
 * What `root` can reach, each node before its successors except along a cycle. Where that leaves a choice, the lower
 * `placeOf` comes first. Nodes in `seen` are passed over, and those found are added to it.
 */
export function reversePostOrder<Node>(
  root: Node,
  successorsOf: (node: Node) => readonly Node[],
  placeOf: (node: Node) => number,
  seen = new Set<Node>(),
): Node[] {
  const visit = (node: Node) => {
    seen.add(node);
    return { node, waiting: successorsOf(node).toSorted((a, b) => placeOf(a) - placeOf(b)) };
  };
  const finished: Node[] = [];
  const stack = [visit(root)];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const successor = top.waiting.pop();
    if (successor === undefined) finished.push(stack.pop()!.node);
    else if (!seen.has(successor)) stack.push(visit(successor));
  }
  return finished.reverse();
}
