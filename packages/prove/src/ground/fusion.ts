// Which unrounded products ptxas contracts with their sums, which changes the last bit. It does so where every use of a
// product is an unrounded sum, with no branch between them:
//
//   mul.f32 t, x, y;  add.f32 r, t, z                         FFMA
//   mul.f32 t, x, y;  add.f32 r, t, z;  st [p], t             FMUL, FADD
//   mul.f32 t, x, y;  @q st [p], x;  add.f32 r, t, z          FMUL, FADD: it makes a branch of the guard
//   mul.rn.f32x2 t, x, y;  add.rn.f32x2 r, t, z               FFMA2, against the manual
//
// That is how ptxas 13.0 behaves for sm_80, sm_90 and sm_100. Where we cannot say what it does, a product is `unclear`
// with a note of what stands in the way, and matches only one with the same note:
//
//   mul.f32 t, x, y;  or.b32 u, t, 0;  add.f32 r, u, z        it sees through some such copies, and not others
//   mul.f32 t, x, 3;  @q st [p], x;  add.f32 r, t, z          a constant factor takes a product across branches
//   add.f32 r, t, u;  sub.f32 s, u, t                         of products that share sums, it picks by count and order
import { cached } from '@asmgold/base';
import type { Semantics } from '@asmgold/isa';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import type { Fusion } from '@asmgold/terms';
import type { Code } from './code.js';
import { isPackedFma, isProduct, isSum, type Product, SCALED, Survey } from './products.js';

export const mayFuse = (code: Code): boolean => (code.has(isProduct) && code.has(isSum)) || code.has(isPackedFma);

/** With a constant among its operands, it may be a copy, a product or a sum, be fused across a branch, or make none. */
export const turnsOnConstants = (semantics: Semantics): boolean =>
  ['selp', 'slct', 'sqrt'].includes(semantics.opcode) ||
  semantics.category === 'division' ||
  isPackedFma(semantics) ||
  isProduct(semantics);

function fusionOf({
  sums,
  nearSums,
  hasOtherUse,
  hasSureUse,
  isApart,
  isPastLoop,
  doubts,
}: Product): Fusion | undefined {
  if (hasSureUse || sums + doubts.size === 0) return undefined;
  if (hasOtherUse) return sums > 0 && sums === nearSums ? 'unclear unless its other use is dead' : undefined;
  if (isApart) return undefined;
  if (isPastLoop) return 'unclear past a loop';
  return doubts.size === 0 ? 'fused' : `unclear ${Math.min(sums, 1)} ${[...doubts].sort()}`;
}

type Surveyed = Pick<Survey, 'products' | 'sums'>;
const surveys = new WeakMap<Code, Surveyed>();

export function surveyOf(code: Code): Surveyed {
  return cached(surveys, code, () => {
    const { products, sums } = new Survey(code);
    return { products, sums };
  });
}

/** The sums that a product reaches whose fusion is unclear. */
export function findUnclearSums(code: Code): Instruction[] {
  if (!mayFuse(code)) return [];
  const isUnclear = ({ product }: { product: Product }) => fusionOf(product)?.startsWith('unclear');
  return [...surveyOf(code).sums].flatMap(([sum, arrivals]) => (arrivals.some(isUnclear) ? sum : []));
}

/**
 * A product that is not listed is rounded on its own. A sum is listed where two products meet in it and which of them is
 * fused depends on more than the order of its operands. ptxas may know the `constants`, besides what comes from literals.
 */
export function findFusions(code: Code, constants?: ReadonlySet<PtxSymbol>): Map<Instruction, Fusion> {
  const fusions = new Map<Instruction, Fusion>();
  const hasSums = mayFuse(code);
  if (!hasSums && code.select(isProduct).length < 2) return fusions;
  const { products, sums } = constants ? new Survey(code, constants) : surveyOf(code);
  for (const [instruction, arrivals] of sums) {
    const rivals = arrivals.filter(({ product }) => !product.hasOtherUse && !product.isApart);
    if (rivals.length < 2 || rivals.every(({ product, route }) => product.sums === 1 && route.length === 0)) continue;
    fusions.set(instruction, `unclear ${rivals.map(({ product, turn }) => `${turn} of ${product.sums}`)}`);
  }
  for (const [instruction, product] of products) {
    const fusion = (hasSums || product.doubts.has(SCALED)) && fusionOf(product);
    if (fusion) fusions.set(instruction, fusion);
  }
  return fusions;
}
