// ptxas unrolls loops, which can bring a product to its sum and so change the last bit:
//
//   L:  add.f32 r, t, z;  mul.f32 t, r, x;  …  @q bra L         FADD, FMUL as it stands
//                                                               FADD, FFMA, FFMA, FFMA, FMUL by four
//
// It chooses by a loop's size, the width of its counter and even the sense of its test. So only loops that are written
// alike are known to be unrolled alike.
import { cached, numbering } from '@asmgold/base';
import type { Loop } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import { type Instruction, type PtxSymbol, printStatement, type Token } from '@asmgold/ptx';
import { isKeptRolled } from './evaluate/loop-shapes.js';
import { isLoopPragma } from './evaluate/program.js';
import type { Code } from './ground/code.js';
import { findFoldings } from './ground/folding.js';
import { mayFuse, surveyOf } from './ground/fusion.js';
import type { Product } from './ground/products.js';

export interface Unrolling {
  /** The first product that may be fused, or approximation worked out, as a loop is unrolled or not. */
  first: Instruction;
  /** The loops that such instructions meet, apart from their names. */
  form: string;
}

/** What leads to an effect in the loop, or to the next trip. Unrolling drops the rest from all trips but the last. */
function neededOnEveryTrip(instructions: Decoded[]): Set<Decoded> {
  const [written, wanted] = [new Set<PtxSymbol>(), new Set<PtxSymbol>()];
  for (const { reads, writes } of instructions) {
    for (const register of reads) if (!written.has(register)) wanted.add(register);
    for (const register of writes) written.add(register);
  }
  const needed = new Set<Decoded>();
  for (const decoded of instructions.toReversed()) {
    const isPure = decoded.semantics.effect === 'none' || decoded.semantics.effect === 'load';
    if (isPure && !decoded.writes.some((register) => wanted.has(register))) continue;
    needed.add(decoded);
    for (const register of decoded.reads) wanted.add(register);
  }
  return needed;
}

/** Compilers differ in the kind of type that they give these. */
const MOVES = /\b(ld|st|mov|selp)\b([\w.:]*)\.[usf](?=\d+ )/g;

function formOf({ fn }: Code, loop: Loop): string {
  const body = fn.body!;
  if (isKeptRolled({ body }, loop)) return 'rolled';
  const targets = new Set(
    loop.blocks.flatMap(({ exit }) => exit?.operands.flatMap((it) => (it.kind === 'name' ? it.symbol : [])) ?? []),
  );
  const numberOf = numbering<PtxSymbol>();
  const spell = (token: Token) => (token.kind === 'symbol' ? `%${numberOf(token.symbol)}` : token.text);
  return loop.blocks
    .flatMap(({ start, end }) => body.slice(start, end))
    .filter(
      (statement) => statement.kind === 'instruction' || (statement.kind === 'label' && targets.has(statement.symbol)),
    )
    .map((statement) => printStatement(statement).map(spell).join('').replace(MOVES, '$1$2.b'))
    .join('');
}

function doubtfulProducts(code: Code): [Instruction, Product][] {
  const products = mayFuse(code) ? [...surveyOf(code).products] : [];
  const candidates = products.filter(([, it]) => it.meetsLoop && (it.sums > 0 || it.mayReachSum) && !it.isApart);
  const needs = new Map<Loop, Set<Decoded>>();

  function turnsOnUnrolling({ firstBlock, hasOtherUse, otherUses, isPastLoop, doubts }: Product): boolean {
    if (!hasOtherUse) return isPastLoop || doubts.size > 0;
    const loop = code.loopTree.innermost[firstBlock];
    const needed =
      loop && cached(needs, loop, () => neededOnEveryTrip(loop.blocks.flatMap((it) => code.blocks.get(it)!)));
    return needed !== undefined && !otherUses.some((use) => needed.has(use));
  }

  return candidates.filter(([, product]) => turnsOnUnrolling(product));
}

/** Absent where no unrolling could change a result. */
export function unrollingOf(code: Code): Unrolling | undefined {
  const products = doubtfulProducts(code);
  const foldings = [...findFoldings(code)].filter(([, loops]) => loops.length > 0);
  const first = (products[0] ?? foldings[0])?.[0];
  if (first === undefined) return undefined;
  const isMet = new Uint8Array(code.blocks.size);
  for (const [, { firstBlock, lastBlock }] of products) isMet.fill(1, firstBlock, lastBlock + 1);
  for (const [, loops] of foldings) for (const { header } of loops) isMet[header.index] = 1;
  const forms = code.loopTree.loops
    .filter((loop) => loop.blocks.some(({ index }) => isMet[index]))
    .map((loop) => formOf(code, loop));
  return { first, form: `${code.fn.body!.filter(isLoopPragma).length} ${forms.sort().join('\n')}` };
}
