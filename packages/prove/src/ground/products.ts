// Follows each unrounded product to its uses, and notes what it passes on the way.
import { append } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import { type Decoded, isApproximate, isInteger, type Semantics } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';
import { KnownOperands } from './known-operands.js';
import { LiveCode } from './live-code.js';
import { isHeader, isPrivateStore, Obstacles } from './obstacles.js';

export interface Product {
  isPacked: boolean;
  /** Where a factor is constant, the opcode that makes it, since ptxas sees through some and not others. */
  constantFactor: string | undefined;
  sums: number;
  /** Those of them before which no branch stands, or none that stops it. */
  nearSums: number;
  hasOtherUse: boolean;
  /** One that ptxas cannot find to be dead. */
  hasSureUse: boolean;
  /** The other uses before which no branch stands that ptxas may drop. */
  otherUses: Decoded[];
  /** A branch stands between it and some use, however loops are unrolled. */
  isApart: boolean;
  /** One stands there that unrolling may take away. */
  isPastLoop: boolean;
  /** The indices of its own block, and of the furthest to which it was followed. */
  firstBlock: number;
  lastBlock: number;
  /** The index of the last block of its innermost loop; infinite where it is in none. */
  loopEnd: number;
  flushes: boolean;
  /** It is made in a loop, or passes the start or the end of one. */
  meetsLoop: boolean;
  /** A sum may read it where it is not followed. */
  mayReachSum: boolean;
  doubts: Set<string>;
  /** When it was made, by the clock of the obstacles. */
  born: number;
  droppableBefore: number;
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
export const SCALED = 'is scaled';
const LATER = 'may be used later';

/** A longer one is not followed. */
const LONGEST_ROUTE = 4;

const isFloat = ({ types }: Semantics) => types[0]?.format !== undefined;
const flushes = ({ words }: Semantics) => words.includes('ftz');
const isPairOfSingles = ({ types }: Semantics) => types[0]?.name === 'f32x2';
const mayContract = (semantics: Semantics) =>
  isPairOfSingles(semantics) || (semantics.rounding === undefined && isFloat(semantics));

/** An approximate quotient ends in a multiplication, and so does a reciprocal that keeps subnormals. */
export function isProduct(semantics: Semantics): boolean {
  const { opcode, rounding, words } = semantics;
  if (opcode === 'mul') return mayContract(semantics);
  if (!isApproximate(rounding)) return false;
  return opcode === 'div' || (opcode === 'rcp' && !words.includes('ftz'));
}

export const isSum = (semantics: Semantics) =>
  (semantics.opcode === 'add' || semantics.opcode === 'sub') && mayContract(semantics);

/** ptxas makes a product of one that adds −0, and a sum of one that multiplies by 1. */
export const isPackedFma = (semantics: Semantics) => semantics.opcode === 'fma' && isPairOfSingles(semantics);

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

export class Survey {
  readonly products = new Map<Instruction, Product>();
  readonly sums = new Map<Instruction, Arrivals>();
  private readonly known: KnownOperands;
  private readonly live: LiveCode;
  private readonly obstacles: Obstacles;
  /** The products that each register holds. */
  private readonly held = new Map<PtxSymbol, Carried[]>();
  /** Those of its registers that have other writers, and so are followed only up to a branch. */
  private readonly passing = new Set<PtxSymbol>();
  /** What those held as each block was left. */
  private readonly leaving = new Map<Block, [PtxSymbol, Carried[]][]>();
  private readonly readBySums: Set<PtxSymbol>;
  private blockIndex = 0;

  constructor(code: Code, constants?: ReadonlySet<PtxSymbol>) {
    this.live = new LiveCode(code);
    this.known = new KnownOperands(code, this.live, constants);
    this.obstacles = new Obstacles(code, this.live, this.known.isSettled);
    const mayAdd = (semantics: Semantics) =>
      isSum(semantics) || isPackedFma(semantics) || isNegation(semantics) || semantics.opcode === 'mov';
    this.readBySums = new Set(code.select(mayAdd).flatMap(({ reads }) => reads));
    code.blocks.forEach((instructions, block) => {
      this.enter(block);
      instructions.forEach(this.follow, this);
      this.leave(block);
    });
  }

  private enter(block: Block): void {
    this.blockIndex = block.index;
    this.obstacles.enter(block);
    for (const [register, all] of block.predecessors.flatMap((each) => this.leaving.get(each) ?? []))
      this.hold(register, [...new Set([...(this.held.get(register) ?? NONE), ...all])]);
  }

  private leave(block: Block): void {
    const { obstacle, isFirm, meetsLoop } = this.obstacles.leave(block);
    for (const register of this.passing) {
      const all = this.live.isReadAfter(block, register) ? this.held.get(register)! : NONE;
      for (const { product, route } of obstacle === 'none' ? NONE : all) {
        product.meetsLoop ||= meetsLoop;
        product.lastBlock = Math.max(
          product.lastBlock,
          ...successorsOf(block)
            .filter(isHeader)
            .map(({ index }) => index),
          block.index,
        );
        product.mayReachSum ||= this.readBySums.has(register);
        if (route.length > 0) continue;
        if (obstacle === 'branch' && product.constantFactor === undefined) this.noteBranch(product, isFirm);
        else product.doubts.add(LATER);
      }
      if (all.length > 0 && obstacle !== 'branch') append(this.leaving, block, [register, all]);
      this.hold(register, NONE);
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
    const mayAddZero = isPackedFma(semantics) && this.known.has(sources[2]);
    if (isProduct(semantics) || mayAddZero) {
      const isGuarded = instruction.guard !== undefined && !this.known.isSettled(instruction.guard.symbol);
      const product = {
        isPacked: semantics.types[0]!.packing > 1,
        constantFactor: this.known.makerOf(sources[0]) ?? this.known.makerOf(sources[1]),
        sums: 0,
        nearSums: 0,
        hasOtherUse: isGuarded,
        hasSureUse: isGuarded,
        otherUses: [],
        isApart: false,
        isPastLoop: false,
        firstBlock: this.blockIndex,
        lastBlock: this.blockIndex,
        loopEnd: this.obstacles.loopEnd,
        flushes: flushes(semantics),
        meetsLoop: this.obstacles.isInLoop,
        mayReachSum: false,
        doubts: new Set(instruction.guard ? ['guarded'] : []),
        born: this.obstacles.now,
        droppableBefore: this.obstacles.droppableCount,
      };
      this.products.set(instruction, product);
      results = [[{ product, route: [] }]];
    }
    for (let at = 0; at < writes.length; at++) this.hold(writes[at]!, results?.[at] ?? NONE);
  }

  /** Notes what a product has passed on its way to a reader. False where it is followed no further. */
  private arrives({ product, route }: Carried): boolean {
    const { lastBranch, lastFirmBranch, lastLoop, doubts, droppableCount, inArms } = this.obstacles;
    product.lastBlock = Math.max(product.lastBlock, this.blockIndex);
    product.meetsLoop ||= lastLoop > product.born;
    if (lastBranch <= product.born) {
      for (const [opcode, when] of doubts) if (when > product.born) product.doubts.add(`passes ${opcode}`);
      for (const [opcode, count] of inArms)
        if (count > product.droppableBefore) product.doubts.add(`passes an arm with ${opcode}`);
      if (droppableCount > product.droppableBefore + 1)
        product.doubts.add(`passes ${droppableCount - product.droppableBefore} branches`);
    } else if (product.constantFactor) product.doubts.add(`crosses a branch, times ${product.constantFactor}`);
    else if (route.length > 0) return false;
    else this.noteBranch(product, lastFirmBranch > product.born);
    return true;
  }

  /** What comes after a product's loop stands in the way of its last trip alone. */
  private noteBranch(product: Product, isFirm: boolean): void {
    product[isFirm && this.blockIndex <= product.loopEnd ? 'isApart' : 'isPastLoop'] = true;
  }

  /** Gives what each register that the instruction writes then holds. */
  private use(decoded: Decoded, registers: readonly PtxSymbol[], used: Carried[]): Carried[][] {
    const isCopied = isCopy(decoded);
    const copies = isCopied ? this.copied(decoded, used) : undefined;
    if (copies) return copies;
    const mayMultiplyByOne =
      isPackedFma(decoded.semantics) && decoded.sources.slice(0, 2).some((it) => this.known.has(it));
    if (isSum(decoded.semantics) || mayMultiplyByOne) {
      for (const { product, route } of used) {
        if (route.length > 0) product.doubts.add(`by ${route.join('; ')}`);
        if (product.constantFactor || this.obstacles.lastBranch <= product.born) product.nearSums++;
        if (product.flushes !== flushes(decoded.semantics)) product.doubts.add('one of them flushes');
      }
      this.sums.set(
        decoded.instruction,
        used.map((carried) => ({ ...carried, turn: carried.product.sums++ })),
      );
      return [];
    }
    if (isProduct(decoded.semantics) && decoded.sources.some((source) => this.known.mayBeScale(source))) {
      for (const { product } of used) product.doubts.add(SCALED);
      return [];
    }
    if (!isCopied && !this.mayBeCopy(decoded, used)) {
      for (const { product } of used.filter(({ route }) => route.length === 0)) {
        product.hasOtherUse = true;
        product.hasSureUse ||= decoded.semantics.effect === 'store';
        if (product.droppableBefore === this.obstacles.droppableCount) product.otherUses.push(decoded);
      }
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
   * It may keep a local variable in a register.
   */
  private mayBeCopy(decoded: Decoded, used: Carried[]): boolean {
    const { instruction, semantics, sources } = decoded;
    const { effect, opcode, types, words } = semantics;
    if (instruction.guard && this.known.isSettled(instruction.guard.symbol)) return true;
    if (effect === 'store') return isPrivateStore(decoded);
    if (effect !== 'none' || opcode === 'mov') return false;
    if (opcode === 'cvt' && types[0] === types[1] && words.length === 0) return true;
    const isUsedTwice = new Set(used.map(({ product }) => product)).size < used.length;
    if (opcode === 'selp' || opcode === 'slct') return isUsedTwice || this.known.has(sources[2]);
    if (isFloat(semantics) && (opcode === 'min' || opcode === 'max')) return isUsedTwice;
    return isNegation(semantics) ? instruction.guard === undefined : types.every(isInteger);
  }
}
