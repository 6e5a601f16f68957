// Guesses which statements stand for each other. Nothing here can hide a change: the audits and the listing check every
// guess.
//
//   ld  %r1, [a]       ld  %r5, [a]      paired by signature: no other statement has these operands and users
//   mul %r2, %r1, 3    mul %r6, %r5, 4   paired by place: the one `mul` between two pairs
//   st  [b], %r2       st  [b], %r6      paired by spreading from `b`, and its vote links %r2 with %r6
//
// Statements are paired and values are linked apart. So a user of a changed result can be the same statement as before.
import { type Both, both } from '@asmgold/base';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode } from '../graph/nodes.js';
import { pair, sameOperation, unpair } from './correspondence.js';
import { backboneOf } from './layout.js';
import { fits, Matcher, mayHaveBecome } from './matcher.js';
import { relink } from './relink.js';

const opcodeOf = (node: FlowNode) =>
  node.statement!.tokens.find((token) => token.role === 'opcode')?.text ?? node.operation;

/** Pairs by position where the sides differ only in the locals that they name, and so in which labels are left. */
function pairInStep(graphs: Both<FlowGraph>): boolean {
  const isLabel = ({ statement }: FlowNode) => statement!.tokens[0]?.role === 'label';
  const code = both((side) => graphs[side].nodes.filter((node) => !isLabel(node)));
  const isAlike = (a: FlowNode, b: FlowNode) =>
    sameOperation(a, b) && a.reads.every((value, slot) => value.constant === b.reads[slot]!.constant);
  if (code.old.length !== code.new.length || !code.old.every((node, index) => isAlike(node, code.new[index]!)))
    return false;
  code.old.forEach((node, index) => {
    pair(node, code.new[index]!);
    for (let back = 1; ; back++) {
      const above = both((side) => graphs[side].nodes[code[side][index]!.index - back]);
      if (!above.old || !above.new || !isLabel(above.old) || !isLabel(above.new)) break;
      pair(above.old, above.new);
    }
  });
  // The first vote links the results, and the second weighs each use against those links.
  relink(graphs);
  relink(graphs);
  return true;
}

/** Statements that are the same on both sides. */
function pairUnchanged(matcher: Matcher, graphs: Both<FlowGraph>): void {
  // Parameters come first, as all else is computed from them.
  matcher.byPosition();
  matcher.bySignature();
  // Unrolled code repeats its signatures, so there the order of the text decides.
  matcher.byPlace(matcher.bareSignature, fits);
  if (graphs.old.ordered) {
    // Where nothing may move, a pair that is out of order is more likely wrong than moved.
    const backbone = new Set(backboneOf(graphs.new.nodes));
    for (const node of graphs.new.nodes) if (!backbone.has(node)) unpair(node);
  }
  // A guess by order may have crossed two twins, which their operands now tell apart.
  matcher.byOperands();
}

/** Statements that have another operand. */
function pairRewired(matcher: Matcher, graphs: Both<FlowGraph>): void {
  matcher.byPlace((node) => node.operation, sameOperation);
  // With the edits paired, users outvote the links that the edits made, and more statements turn out unchanged.
  relink(graphs);
  matcher.byOperands();
  // Before a looser test can take a copy's place for an edit's.
  matcher.copies(false);
}

/** Statements that have another modifier or type. */
function pairModified(matcher: Matcher, graphs: Both<FlowGraph>): void {
  matcher.byPlace(opcodeOf, mayHaveBecome);
  relink(graphs);
  matcher.byOperands();
}

/** Statements that have another opcode. */
function pairReplaced(matcher: Matcher, graphs: Both<FlowGraph>): void {
  // Any computation could stand for any other, so only its users can vouch for one. Effects go by their kind.
  matcher.byResult();
  matcher.byPlace((node) => (node.kind === 'pure' ? opcodeOf(node) : node.kind), mayHaveBecome);
  // The effects just paired vouch for more.
  relink(graphs);
  matcher.byResult();
}

/** Gives statements and values their partners. The stages go from strong evidence to weak, as a wrong pair spreads. */
export function match(graphs: Both<FlowGraph>): void {
  if (graphs.old.ordered && pairInStep(graphs)) return;
  const matcher = new Matcher(graphs);
  for (const stage of [pairUnchanged, pairRewired, pairModified, pairReplaced]) stage(matcher, graphs);
  // Last, since only now is it known what each copies.
  matcher.copies(true);
}
