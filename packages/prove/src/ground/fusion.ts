// Which unrounded products ptxas contracts with their sums, which changes the last bit. It does so where every use of a
// product is an unrounded sum, with no branch between them:
//
//   mul.f32 t, x, y;  add.f32 r, t, z                         FFMA
//   mul.f32 t, x, y;  add.f32 r, t, z;  st [p], t             FMUL, FADD
//   mul.f32 t, x, y;  @q st [p], x;  add.f32 r, t, z          FMUL, FADD: it makes a branch of the guard
//
// That is how ptxas 13.0 behaves for sm_80, sm_90 and sm_100. Where we have not seen what it does, a product is
// `unclear`, and matches only another such.
import { type Block, successorsOf } from '@asmgold/ir';
import { type Category, type Decoded, isInteger } from '@asmgold/isa';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import type { Fusion } from '@asmgold/terms';
import type { Code } from './code.js';

interface Product {
  hasSum: boolean;
  hasOtherUse: boolean;
  isUnclear: boolean;
}

/** The products that each register holds; one that packs two floats may hold two. */
type Held = Map<PtxSymbol, Product[]>;

const isFloat = ({ semantics }: Decoded) => semantics.types[0]?.format !== undefined;

/** An approximate quotient ends in a multiplication, and so does a reciprocal that keeps subnormals. */
function isProduct(decoded: Decoded): boolean {
  const { opcode, rounding, words } = decoded.semantics;
  if (opcode === 'mul') return rounding === undefined && isFloat(decoded);
  if (rounding !== 'approx' && rounding !== 'full') return false;
  return opcode === 'div' || (opcode === 'rcp' && !words.includes('ftz'));
}

const isSum = (decoded: Decoded) =>
  (decoded.semantics.opcode === 'add' || decoded.semantics.opcode === 'sub') &&
  decoded.semantics.rounding === undefined &&
  isFloat(decoded);

const isCopy = (decoded: Decoded) =>
  decoded.instruction.guard === undefined &&
  (decoded.semantics.opcode === 'mov' || (decoded.semantics.opcode === 'neg' && isFloat(decoded)));

/** ptxas may find that integer arithmetic gives its operand back, inline a call, or keep a local variable in a register. */
function mayBeCopy({ semantics: { effect, opcode, types, space } }: Decoded): boolean {
  if (effect === 'store') return space === 'local' || space?.startsWith('param') === true;
  return effect === 'none' && opcode !== 'selp' && opcode !== 'mov' && types.every(isInteger);
}

const STRAIGHT = new Set<Category>(['load', 'store', 'atomic', 'barrier', 'warp']);
const STRAIGHT_OPCODES = new Set(['mma', 'cp']);

/** Whether ptxas makes a branch or a call of an instruction; absent where we do not know. */
function branches({ instruction, semantics }: Decoded): boolean | undefined {
  const { opcode, effect, category, rounding, types } = semantics;
  if (category === 'division' || opcode === 'sqrt') {
    if (rounding === undefined) return types[0]?.width === 32 ? false : undefined;
    return rounding !== 'approx' && rounding !== 'full';
  }
  if (effect === 'none' || effect === 'control') return false;
  if (instruction.guard || opcode === 'membar' || opcode === 'fence') return true;
  return STRAIGHT.has(category) || STRAIGHT_OPCODES.has(opcode) ? false : undefined;
}

/** Pure instructions whose results nothing reads, which ptxas drops first. */
function deadIn(instructions: readonly Decoded[]): Set<Decoded> {
  const readers = new Map<PtxSymbol, number>();
  const count = ({ reads }: Decoded, change: number) => {
    for (const register of reads) readers.set(register, (readers.get(register) ?? 0) + change);
  };
  for (const decoded of instructions) count(decoded, 1);
  const dead = new Set<Decoded>();
  for (const decoded of instructions.toReversed()) {
    const { effect, writesCarry } = decoded.semantics;
    if (effect !== 'none' || writesCarry || decoded.writes.some((register) => readers.get(register))) continue;
    dead.add(decoded);
    count(decoded, -1);
  }
  return dead;
}

/** Runs of instructions with no way in or out but at their ends. */
function stretchesOf(code: Code): Decoded[][] {
  const dead = deadIn(code.instructions);
  const stretches: Decoded[][] = [];
  const last = new Map<Block, Decoded[]>();
  const start = () => stretches[stretches.push([]) - 1]!;
  for (const [block, instructions] of code.blocks) {
    const [only, other] = block.predecessors;
    const follows = only && !other && !only.exit?.guard && successorsOf(only).length === 1;
    let stretch = follows ? last.get(only)! : start();
    for (const decoded of instructions) {
      if (dead.has(decoded)) continue;
      if (branches(decoded)) stretch = start();
      stretch.push(decoded);
    }
    last.set(block, stretch);
  }
  return stretches;
}

class Survey {
  readonly products = new Map<Instruction, Product>();
  /** The registers that some stretch reads before it writes them. */
  private readonly exposed = new Set<PtxSymbol>();
  private readonly writers = new Map<PtxSymbol, number>();

  constructor(code: Code) {
    const ends = stretchesOf(code).map((stretch) => this.follow(stretch));
    for (const [register, products] of ends.flatMap((held) => [...held])) {
      if (!this.exposed.has(register)) continue;
      for (const product of products) product[this.writers.get(register) === 1 ? 'hasOtherUse' : 'isUnclear'] = true;
    }
  }

  private follow(stretch: readonly Decoded[]): Held {
    const held: Held = new Map();
    const passed = new Set<Product>();
    const fresh: Product[] = [];
    for (const decoded of stretch) {
      const { instruction, reads, writes } = decoded;
      const used = (instruction.guard ? [...reads, ...writes] : reads).flatMap((register) => {
        if (!held.has(register)) this.exposed.add(register);
        return held.get(register) ?? [];
      });
      if (branches(decoded) === undefined) for (const product of fresh.splice(0)) passed.add(product);
      let results = isCopy(decoded) ? used : [];
      for (const product of results === used ? [] : used) {
        product[isSum(decoded) ? 'hasSum' : mayBeCopy(decoded) ? 'isUnclear' : 'hasOtherUse'] = true;
        product.isUnclear ||= passed.has(product);
      }
      if (isProduct(decoded)) {
        results = [{ hasSum: false, hasOtherUse: instruction.guard !== undefined, isUnclear: false }];
        this.products.set(instruction, results[0]!);
        fresh.push(results[0]!);
      }
      // Lanes that are unpacked go to their own registers, where there is one for each.
      const isUnpacked = writes.length > 1 && writes.length === results.length;
      for (const [lane, register] of writes.entries()) {
        held.set(register, isUnpacked ? [results[lane]!] : [...new Set(results)]);
        this.writers.set(register, (this.writers.get(register) ?? 0) + 1);
      }
    }
    return held;
  }
}

/** A product that is not listed is rounded on its own. */
export function findFusions(code: Code): Map<Instruction, Fusion> {
  const fusions = new Map<Instruction, Fusion>();
  if (!code.instructions.some(isProduct) || !code.instructions.some(isSum)) return fusions;
  for (const [instruction, { hasSum, hasOtherUse, isUnclear }] of new Survey(code).products) {
    if (!hasOtherUse && (hasSum || isUnclear)) fusions.set(instruction, isUnclear ? 'unclear' : 'fused');
  }
  return fusions;
}
