import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';

export function mix(hash: number, part: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + Math.imul(part ^ (part >>> 13), 0x297a2d39) + 1;
  return (mixed ^ (mixed >>> 16)) & 0x3fffffff;
}

/** Operands that may trade places count alike. */
const placeOf = ({ step }: FlowNode, slot: number) => (step.commutes && slot === 1 ? 0 : slot);

/** A hash of an operation and of what `hashOf` says about its operands. */
export function hashOfOperands(node: FlowNode, hashOf: (root: Value) => number): number {
  let hash = node.operation;
  for (let slot = 0; slot < node.reads.length; slot++)
    hash = (hash + mix(placeOf(node, slot), hashOf(node.reads[slot]!.root))) & 0x3fffffff;
  return mix(node.operation, hash);
}

/** The level that holds only a statement's operation and constants. */
export const BARE = 5;

/**
 * Hashes of each statement's place in the dataflow, by index, from the most telling to the least. A
 * change spoils the deep ones for everything before or after it, and the shallow ones only nearby.
 */
export function signaturesOf({ nodes, code }: FlowGraph): Int32Array[] {
  const row = () => new Int32Array(nodes.length);
  // Its operation and constants; then with those of its operands one step back, two steps back, and all the way.
  const [bare, near, nearer, ancestry] = [row(), row(), row(), row()];
  code.forEach((node) => {
    const { reads, index, operation } = node;
    if (node.kind === 'copy') return;
    let own = 0;
    let oneBack = 0;
    let twoBack = 0;
    let allBack = 0;
    for (let slot = 0; slot < reads.length; slot++) {
      const { root } = reads[slot]!;
      const from = root.writer ? root.writer.index : -1;
      const place = mix(placeOf(node, slot), from < 0 ? -root.constant : root.slot + 1);
      own = (own + place) & 0x3fffffff;
      if (from < 0) continue;
      oneBack = (oneBack + mix(place, bare[from]!)) & 0x3fffffff;
      twoBack = (twoBack + mix(place, near[from]!)) & 0x3fffffff;
      allBack = (allBack + mix(place, ancestry[from]!)) & 0x3fffffff;
    }
    bare[index] = mix(operation, own);
    near[index] = bare[index] ^ oneBack;
    nearer[index] = bare[index] ^ twoBack;
    ancestry[index] = bare[index] ^ allBack;
  });

  const [descent, around, whole] = [row(), row(), row()];
  for (let at = code.length - 1; at >= 0; at--) {
    const { writes, index, kind } = code[at]!;
    if (kind === 'copy') continue;
    let oneOn = 0;
    let allOn = 0;
    for (let slot = 0; slot < writes.length; slot++) {
      const { users } = writes[slot]!;
      for (let nth = 0; nth < users.length; nth++) {
        const to = users[nth]!.index;
        oneOn = (oneOn + mix(slot, to < 0 ? 0 : near[to]!)) & 0x3fffffff;
        allOn = (allOn + mix(slot, to < 0 ? 0 : descent[to]!)) & 0x3fffffff;
      }
    }
    descent[index] = mix(bare[index]!, allOn);
    around[index] = mix(nearer[index]!, oneOn);
    whole[index] = mix(ancestry[index]!, descent[index]);
  }
  return [whole, ancestry, descent, around, near, bare];
}
