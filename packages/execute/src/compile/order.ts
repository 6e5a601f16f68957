import { Budget } from '@asmgold/base';
import { type Block, findLoops, type Loop } from '@asmgold/ir';

/**
 * Reverse post-order, but with each loop's blocks together. Lanes that leave a loop then wait for the rest, as they do
 * on a GPU, since the path that is furthest behind runs first.
 */
export function loopsFirst(blocks: readonly Block[]): readonly Block[] {
  const { loops, innermost } = findLoops(blocks, new Budget(Infinity));
  if (loops.length === 0) return blocks;
  const order: Block[] = [];
  const isPlaced = new Set<Block>();
  const stack: { loop: Loop<Block> | undefined; blocks: readonly Block[]; at: number }[] = [
    { loop: undefined, blocks, at: 0 },
  ];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const block = top.blocks[top.at++];
    const loop = block && innermost[block.index];
    if (block === undefined) stack.pop();
    else if (isPlaced.has(block)) continue;
    else if (loop && loop !== top.loop && loop.header === block) stack.push({ loop, blocks: loop.blocks, at: 0 });
    else {
      isPlaced.add(block);
      order.push(block);
    }
  }
  return order;
}
