import { type Budget, Unsupported } from '@asmgold/base';
import type { Statement } from '@asmgold/ptx';
import type { Block } from './blocks.js';

/** A natural loop: a header, and every block that can come back to it without passing through it. */
export interface Loop {
  header: Block;
  line: number;
  /** In reverse post-order, with the blocks of inner loops. */
  blocks: Block[];
  parent: Loop | undefined;
}

/** For each block, by index, the innermost loop that holds it. */
export function findLoops(body: readonly Statement[], blocks: readonly Block[], budget: Budget): (Loop | undefined)[] {
  const innermost: (Loop | undefined)[] = blocks.map(() => undefined);
  for (const header of blocks) {
    const latches = header.predecessors.filter((block) => block.index >= header.index);
    if (latches.length === 0) continue;
    const { line } = body[header.start]!;
    const members = new Set([header, ...latches]);
    for (const block of members) {
      budget.spend();
      if (block.index < header.index) throw new Unsupported('a loop has more than one entry', line);
      if (block !== header) for (const predecessor of block.predecessors) members.add(predecessor);
    }
    // Outer headers come first in reverse post-order, so inner loops overwrite outer ones.
    const loop = {
      header,
      line,
      blocks: [...members].sort((a, b) => a.index - b.index),
      parent: innermost[header.index],
    };
    for (const block of members) innermost[block.index] = loop;
  }
  return innermost;
}
