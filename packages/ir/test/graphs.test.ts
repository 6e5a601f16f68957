import { Budget } from '@asmgold/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dominators, findLoops, reversePostOrder } from '../src/index.js';

/** `edges[n]` are the successors of node `n`. */
function graphOf(edges) {
  const all = edges.map((_, name) => ({ name, index: -1, predecessors: [] }));
  const successorsOf = ({ name }) => edges[name].map((target) => all[target]);
  const nodes = reversePostOrder(all[0], successorsOf, ({ name }) => name);
  for (const [index, node] of nodes.entries()) {
    node.index = index;
    for (const successor of successorsOf(node)) successor.predecessors.push(node);
  }
  return { nodes, successorsOf };
}

const names = (nodes) => nodes.map(({ name }) => name);
const budget = () => new Budget(1e6);

test('the order keeps to the written one where it can', () => {
  expect(names(graphOf([[2, 1], [3], [3], []]).nodes)).toEqual([0, 1, 2, 3]);
  expect(names(graphOf([[2], [3], [1], [], [0]]).nodes)).toEqual([0, 2, 1, 3]);
});

test('dominators and frontiers agree with their definitions on random graphs', () => {
  const targets = fc.array(fc.integer({ min: 1, max: 7 }), { maxLength: 3 });
  const agree = (edges) => {
    const { nodes, successorsOf } = graphOf(edges);
    const dominators = new Dominators(nodes);
    const frontiers = dominators.frontiers(budget());
    for (const above of nodes) {
      const around = above === nodes[0] ? [] : reversePostOrder(nodes[0], successorsOf, () => 0, new Set([above]));
      const dominated = nodes.filter((node) => !around.includes(node));
      expect(names(nodes.filter((node) => dominators.dominates(above, node)))).toEqual(names(dominated));
      const joins = nodes.filter(
        (node) => (node === above || around.includes(node)) && node.predecessors.some((it) => dominated.includes(it)),
      );
      expect(names(frontiers[above.index])).toEqual(names(joins));
    }
  };
  fc.assert(fc.property(fc.array(targets, { minLength: 8, maxLength: 8 }), agree), { seed: 1, numRuns: 300 });
});

test('loops nest', () => {
  const { loops, innermost } = findLoops(graphOf([[1], [2], [2, 3], [1, 4], []]).nodes, budget());
  const [outer, inner] = loops;
  expect(loops.map(({ blocks, latches }) => [names(blocks), names(latches)])).toEqual([
    [[1, 2, 3], [3]],
    [[2], [2]],
  ]);
  expect(outer.children).toEqual([inner]);
  expect(innermost).toEqual([undefined, outer, inner, outer, undefined]);
});

test('a cycle with two entries is no loop', () => {
  const { loops, irreducible } = findLoops(graphOf([[1, 2], [2], [1]]).nodes, budget());
  expect([loops.length, irreducible.length]).toEqual([0, 1]);
});
