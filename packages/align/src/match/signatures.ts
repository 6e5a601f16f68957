import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';

export function mix(hash: number, part: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + Math.imul(part ^ (part >>> 13), 0x297a2d39) + 1;
  return (mixed ^ (mixed >>> 16)) & 0x3fffffff;
}

/** A hash of an operation and of what `hashOf` says about its operands. */
export function hashOfOperands(node: FlowNode, hashOf: (root: Value) => number): number {
  let hash = node.operation;
  for (let slot = 0; slot < node.reads.length; slot++) {
    hash += mix(node.step.commutes && slot === 1 ? 0 : slot, hashOf(node.reads[slot]!.root));
  }
  return mix(node.operation, hash & 0x3fffffff);
}

/**
 * Hashes of each statement's place in the dataflow, by index, from the most telling to the least. A
 * change spoils the deep ones for everything before or after it, and the shallow ones only nearby.
 */
export function signaturesOf(graph: FlowGraph): Int32Array[] {
  const { nodes } = graph;
  const code = graph.code.filter((node) => node.kind !== 'copy');
  function fromOperands(known?: Int32Array): Int32Array {
    const hashes = new Int32Array(nodes.length);
    const hashOf = (value: Value) => {
      const { writer } = value;
      return writer?.statement ? mix((known ?? hashes)[writer.index]!, writer.writes.indexOf(value)) : -value.constant;
    };
    for (const node of code) hashes[node.index] = hashOfOperands(node, hashOf);
    return hashes;
  }
  function fromUsers(own: Int32Array, known?: Int32Array): Int32Array {
    const hashes = new Int32Array(nodes.length);
    for (const node of code.toReversed()) {
      let hash = 0;
      node.writes.forEach(({ users }, slot) => {
        for (const user of users) hash = (hash + mix(slot, (known ?? hashes)[user.index] ?? 0)) | 0;
      });
      hashes[node.index] = mix(own[node.index]!, hash);
    }
    return hashes;
  }
  const bare = fromOperands(new Int32Array(nodes.length));
  const near = fromOperands(bare);
  const ancestry = fromOperands();
  const descent = fromUsers(bare);
  const both = ancestry.map((hash, index) => mix(hash, descent[index]!));
  return [both, ancestry, descent, fromUsers(fromOperands(near), near), near, bare];
}
