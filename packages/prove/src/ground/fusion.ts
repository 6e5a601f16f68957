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
import type { Block } from '@asmgold/ir';
import { type Decoded, isInteger, type Semantics } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import type { Fusion } from '@asmgold/terms';
import type { Code } from './code.js';
import { LiveCode } from './live-code.js';
import { isPrivateStore, Obstacles } from './obstacles.js';
import { findConstants, findSettled, type IsSettled } from './settled.js';

interface Product {
  isPacked: boolean;
  /** Where a factor is constant, the opcode that makes it, since ptxas sees through some and not others. */
  constantFactor: string | undefined;
  sums: number;
  hasOtherUse: boolean;
  /** A branch stands between it and some use. */
  isApart: boolean;
  /** It passes the start or the end of a loop on its way to a sum. */
  meetsLoop: boolean;
  doubts: Set<string>;
  /** When it was made, by the clock of the obstacles. */
  born: number;
}

/** A product on its way to a sum. */
interface Carried {
  product: Product;
  /** The instructions that it went through, of those that may or may not be copies to ptxas. */
  route: readonly string[];
  /** Its place in a register that packs several values, as `1 of 2`. */
  lane?: string;
}

/** What reaches a sum, each with the number of sums that it reached before. */
type Arrivals = (Carried & { turn: number })[];

const NONE: Carried[] = [];
const LATER = 'may be used later';

/** A longer one is not followed. */
const LONGEST_ROUTE = 4;

const isFloat = ({ types }: Semantics) => types[0]?.format !== undefined;
const isPairOfSingles = ({ types }: Semantics) => types[0]?.name === 'f32x2';
const mayContract = (semantics: Semantics) =>
  isPairOfSingles(semantics) || (semantics.rounding === undefined && isFloat(semantics));

/** An approximate quotient ends in a multiplication, and so does a reciprocal that keeps subnormals. */
function isProduct(semantics: Semantics): boolean {
  const { opcode, rounding, words } = semantics;
  if (opcode === 'mul') return mayContract(semantics);
  if (rounding !== 'approx' && rounding !== 'full') return false;
  return opcode === 'div' || (opcode === 'rcp' && !words.includes('ftz'));
}

const isSum = (semantics: Semantics) =>
  (semantics.opcode === 'add' || semantics.opcode === 'sub') && mayContract(semantics);

/** ptxas makes a product of one that adds −0, and a sum of one that multiplies by 1. */
const isPackedFma = (semantics: Semantics) => semantics.opcode === 'fma' && isPairOfSingles(semantics);

const isNegation = (semantics: Semantics) => semantics.opcode === 'neg' && isFloat(semantics);

/** It negates `bf16` by arithmetic. */
const isCopy = ({ instruction, semantics }: Decoded) =>
  instruction.guard === undefined &&
  (semantics.opcode === 'mov' || (isNegation(semantics) && semantics.types[0]!.format !== 'bf16'));

const itemsOf = (operand: Operand | undefined) => (operand?.kind === 'vector' ? operand.items : undefined);
const registerOf = (operand: Operand) => (operand.kind === 'name' ? operand.symbol : undefined);

/** `or.b32 d,*,0`, where the star is the product. */
function stepThrough(
  { instruction: { opcode, modifiers, operands } }: Decoded,
  from: PtxSymbol,
  to: PtxSymbol,
): string {
  const spell = (operand: Operand, register: PtxSymbol): string => {
    if (operand.kind === 'vector') return `{${operand.items.map((item) => spell(item, register))}}`;
    return operand.kind === 'integer' ? String(operand.value) : registerOf(operand) === register ? '*' : '_';
  };
  const name = opcode === 'mov' ? opcode : [opcode, ...modifiers].join('.');
  return `${name} ${operands.map((operand, at) => spell(operand, at === 0 ? to : from))}`;
}

class Survey {
  readonly products = new Map<Instruction, Product>();
  readonly sums = new Map<Instruction, Arrivals>();
  private readonly isSettled: IsSettled;
  private readonly isConstant: (register: PtxSymbol) => boolean;
  private readonly live: LiveCode;
  private readonly obstacles: Obstacles;
  /** The products that each register holds. */
  private readonly held = new Map<PtxSymbol, Carried[]>();
  /** Those of its registers that have other writers, and so are followed only up to a branch. */
  private readonly passing = new Set<PtxSymbol>();
  private readonly readBySums: Set<PtxSymbol>;

  constructor(code: Code, constants?: ReadonlySet<PtxSymbol>) {
    const [isSettled, isConstant] = [findSettled(code), findConstants(code)];
    this.isSettled = (register) => constants?.has(register) || isSettled(register);
    this.isConstant = (register) => constants?.has(register) || isConstant(register);
    this.live = new LiveCode(code);
    this.obstacles = new Obstacles(code, this.live, this.isSettled);
    const mayAdd = (semantics: Semantics) => isSum(semantics) || isPackedFma(semantics) || semantics.opcode === 'mov';
    this.readBySums = new Set(code.select(mayAdd).flatMap(({ reads }) => reads));
    code.blocks.forEach((instructions, block) => {
      this.obstacles.enter(block);
      instructions.forEach(this.follow, this);
      this.leave(block);
    });
  }

  private leave(block: Block): void {
    const { obstacle, meetsLoop } = this.obstacles.leave(block);
    for (const register of this.passing) {
      const isRead = this.live.isReadAfter(block, register);
      for (const { product, route } of isRead && obstacle !== 'none' ? this.held.get(register)! : NONE) {
        product.meetsLoop ||= meetsLoop && this.readBySums.has(register);
        if (route.length > 0) continue;
        if (obstacle === 'branch' && product.constantFactor === undefined) product.isApart = true;
        else product.doubts.add(LATER);
      }
      if (!isRead || obstacle === 'branch') this.hold(register, NONE);
    }
  }

  private hold(register: PtxSymbol, products: Carried[]): void {
    if (products.length > 0) {
      this.held.set(register, products);
      if (this.live.writerOf(register) === null) this.passing.add(register);
    } else if (this.held.delete(register)) this.passing.delete(register);
  }

  private follow(decoded: Decoded): void {
    if (!this.live.has(decoded)) return;
    const { instruction, semantics, reads, writes, sources } = decoded;
    const registers = instruction.guard ? [...reads, ...writes] : reads;
    this.obstacles.pass(decoded);
    let used = NONE;
    for (let at = 0; at < registers.length; at++) {
      const all = this.held.get(registers[at]!);
      if (all) used = used.concat(all.filter(this.arrives, this));
    }
    let results = used.length > 0 ? this.use(decoded, registers, used) : undefined;
    const mayAddZero = isPackedFma(semantics) && this.isKnown(sources[2]);
    if (isProduct(semantics) || mayAddZero) {
      const product = {
        isPacked: semantics.types[0]!.packing > 1,
        constantFactor: this.makerOfConstant(sources[0]) ?? this.makerOfConstant(sources[1]),
        sums: 0,
        hasOtherUse: instruction.guard !== undefined && !this.isSettled(instruction.guard.symbol),
        isApart: false,
        meetsLoop: false,
        doubts: new Set(instruction.guard ? ['guarded'] : []),
        born: this.obstacles.now,
      };
      this.products.set(instruction, product);
      results = [[{ product, route: [] }]];
    }
    for (let at = 0; at < writes.length; at++) this.hold(writes[at]!, results?.[at] ?? NONE);
  }

  /** Notes what a product has passed on its way to a reader. False where it is followed no further. */
  private arrives({ product, route }: Carried): boolean {
    const { lastBranch, doubts } = this.obstacles;
    if (lastBranch <= product.born) {
      for (const [opcode, when] of doubts) if (when > product.born) product.doubts.add(`passes ${opcode}`);
    } else if (product.constantFactor) product.doubts.add(`crosses a branch, times ${product.constantFactor}`);
    else if (route.length > 0) return false;
    else product.isApart = true;
    return true;
  }

  /** Past any copies. Absent for an operand that is no constant. */
  private makerOfConstant(operand: Operand | undefined, copies = LONGEST_ROUTE): string | undefined {
    if (operand?.kind !== 'name') return operand && 'a literal';
    if (!this.isConstant(operand.symbol)) return undefined;
    const writer = this.live.writerOf(operand.symbol);
    const opcode = writer?.semantics.opcode ?? 'a choice';
    return (opcode === 'mov' && copies > 0 && this.makerOfConstant(writer!.sources[0], copies - 1)) || opcode;
  }

  /** Gives what each register that the instruction writes then holds. */
  private use(decoded: Decoded, registers: readonly PtxSymbol[], used: Carried[]): Carried[][] {
    const isCopied = isCopy(decoded);
    const copies = isCopied ? this.copied(decoded, used) : undefined;
    if (copies) return copies;
    const mayMultiplyByOne =
      isPackedFma(decoded.semantics) && decoded.sources.slice(0, 2).some((it) => this.isKnown(it));
    if (isSum(decoded.semantics) || mayMultiplyByOne) {
      for (const { product, route } of used) {
        if (route.length > 0) product.doubts.add(`by ${route.join('; ')}`);
        product.meetsLoop ||= this.obstacles.lastLoop > product.born;
      }
      this.sums.set(
        decoded.instruction,
        used.map((carried) => ({ ...carried, turn: carried.product.sums++ })),
      );
      return [];
    }
    if (!isCopied && !this.mayBeCopy(decoded, used)) {
      for (const { product, route } of used) product.hasOtherUse ||= route.length === 0;
      return [];
    }
    for (const { product } of used) product.doubts.add('may be copied');
    return decoded.writes.map((to) => {
      const onward = registers.flatMap((from) =>
        (this.held.get(from) ?? [])
          .filter(({ route }) => route.length < LONGEST_ROUTE)
          .map(({ product, route, lane = '' }) => ({
            product,
            route: [...route, stepThrough(decoded, from, to) + lane],
          })),
      );
      return [...new Map(onward.map((carried) => [carried.product, carried])).values()];
    });
  }

  /** Absent where a product is cut up, or packed in a way that ptxas may not undo. */
  private copied({ destination, sources: [source], writes }: Decoded, used: Carried[]): Carried[][] | undefined {
    const [packed, unpacked] = [itemsOf(source), itemsOf(destination)];
    if (!packed && !unpacked) return [used];
    if (packed) {
      if (unpacked || used.some(({ product, lane }) => lane || product.isPacked)) return undefined;
      const inLane = (item: Operand, at: number) =>
        (this.held.get(registerOf(item)!) ?? []).map((it) => ({ ...it, lane: ` ${at} of ${packed.length}` }));
      return [packed.flatMap(inLane)];
    }
    if (!used.every(({ lane }) => lane?.endsWith(` of ${unpacked!.length}`))) return undefined;
    return writes.map((register) => {
      const at = unpacked!.findIndex((item) => registerOf(item) === register);
      return used.flatMap(({ product, route, lane }) => (lane!.startsWith(` ${at} `) ? { product, route } : []));
    });
  }

  /**
   * ptxas may find that integer arithmetic, a conversion or a choice gives its operand back, or that a guard never holds.
   * It may inline a call, or keep a local variable in a register.
   */
  private mayBeCopy(decoded: Decoded, used: Carried[]): boolean {
    const { instruction, semantics, sources } = decoded;
    const { effect, opcode, types, words } = semantics;
    if (instruction.guard && this.isSettled(instruction.guard.symbol)) return true;
    if (effect === 'store') return isPrivateStore(decoded);
    if (effect !== 'none' || opcode === 'mov') return false;
    if (opcode === 'cvt' && types[0] === types[1] && words.length === 0) return true;
    const isUsedTwice = new Set(used.map(({ product }) => product)).size < used.length;
    if (opcode === 'selp' || opcode === 'slct') return isUsedTwice || this.isKnown(sources[2]);
    if (isFloat(semantics) && (opcode === 'min' || opcode === 'max')) return isUsedTwice;
    return isNegation(semantics) ? instruction.guard === undefined : types.every(isInteger);
  }

  private isKnown(operand: Operand | undefined): boolean {
    return operand?.kind === 'name' ? this.isSettled(operand.symbol) : operand?.kind !== 'special';
  }
}

export const mayFuse = (code: Code): boolean => (code.has(isProduct) && code.has(isSum)) || code.has(isPackedFma);

/** With a constant among its operands, it may be a copy, a product or a sum, or be fused across a branch. */
export const turnsOnConstants = (semantics: Semantics): boolean =>
  semantics.opcode === 'selp' || semantics.opcode === 'slct' || isPackedFma(semantics) || isProduct(semantics);

/**
 * A product that is not listed is rounded on its own. A sum is listed where two products meet in it and which of them is
 * fused depends on more than the order of its operands. ptxas may know the `constants`, besides what comes from literals.
 */
export function findFusions(code: Code, constants?: ReadonlySet<PtxSymbol>): Map<Instruction, Fusion> {
  const fusions = new Map<Instruction, Fusion>();
  if (!mayFuse(code)) return fusions;
  const { products, sums } = new Survey(code, constants);
  for (const [instruction, arrivals] of sums) {
    const rivals = arrivals.filter(({ product }) => !product.hasOtherUse && !product.isApart);
    if (rivals.length < 2 || rivals.every(({ product, route }) => product.sums === 1 && route.length === 0)) continue;
    fusions.set(instruction, `unclear ${rivals.map(({ product, turn }) => `${turn} of ${product.sums}`)}`);
  }
  for (const [instruction, { sums, hasOtherUse, isApart, doubts }] of products) {
    if (hasOtherUse || isApart || sums + doubts.size === 0) continue;
    fusions.set(instruction, doubts.size === 0 ? 'fused' : `unclear ${Math.min(sums, 1)} ${[...doubts].sort()}`);
  }
  return fusions;
}

/** A product that ptxas may fuse or not as it unrolls a loop or not. */
export function productAcrossLoop(code: Code): Instruction | undefined {
  const products = mayFuse(code) ? [...new Survey(code).products] : [];
  return products.find(([, { meetsLoop, hasOtherUse }]) => meetsLoop && !hasOtherUse)?.[0];
}
