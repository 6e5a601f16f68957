// What is left of a function once ptxas has dropped the pure instructions and plain loads whose results lead to no effect,
// and the branches round nothing else. A register that is written again does not keep its earlier value alive:
//
//   abs.f32 t, x;  mov.f32 t, y;  st [p], t        the `abs` is dead
import { append, cached, Unsupported } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** Of blocks, times the registers with several writers that pass between them. */
const MOST_ENTRIES = 1 << 26;

const isRemovable = ({ semantics: { effect, writesCarry, opcode } }: Decoded) =>
  effect === 'load' || (effect === 'none' && !writesCarry) || opcode === 'bra';

/** For each block, the first that control reaches from it which is not idle, or in which ways that differ begin. */
export class Landings {
  private readonly landings = new Map<Block, Block>();

  /** Blocks are given last first. True where the block's branch leads to two places. */
  add(block: Block, isIdle: () => boolean): boolean {
    const [first, ...others] = successorsOf(block).map((each) => this.landings.get(each) ?? each);
    const parts = others.some((other) => other !== first);
    if (first && !parts && first.index > block.index && isIdle()) this.landings.set(block, first);
    return parts;
  }
}

export class LiveCode {
  private readonly live = new Set<Decoded>();
  /** `null` for a register that has several. */
  private readonly writers = new Map<PtxSymbol, Decoded | null>();
  private readonly homes = new Map<Decoded, Block>();
  private readonly busy = new Set<Block>();
  // The rest is of registers with several writers.
  private readonly lastWriters = new Map<Block, Map<PtxSymbol, Decoded>>();
  /** Those that an instruction reads, each with its writer earlier in the block if it has one. */
  private readonly sources = new Map<Decoded, [PtxSymbol, Decoded | undefined][]>();
  /** By the index of a block: 1 where the register is live on entry. */
  private readonly entering = new Map<PtxSymbol, Uint8Array>();

  constructor(private readonly code: Code) {
    const { writers } = this;
    code.instructions.forEach((decoded) => {
      decoded.writes.forEach((register) => void writers.set(register, writers.has(register) ? null : decoded));
    });
    code.blocks.forEach(this.link, this);

    const results = new Set(code.fn.results);
    // Code that was not pasted may read any register.
    const isResult = (register: PtxSymbol) => code.fn.headless || results.has(register);
    this.mark(code.instructions.filter((decoded) => !isRemovable(decoded) || decoded.writes.some(isResult)));
    while (this.markBranches());
  }

  has(decoded: Decoded): boolean {
    return this.live.has(decoded);
  }

  /** `null` where there are several. */
  writerOf(register: PtxSymbol): Decoded | null | undefined {
    return this.writers.get(register);
  }

  /** For a register with several writers. */
  isReadAfter(block: Block, register: PtxSymbol): boolean {
    return successorsOf(block).some(({ index }) => this.entering.get(register)?.[index]);
  }

  private link(instructions: Decoded[], block: Block): void {
    const last = new Map<PtxSymbol, Decoded>();
    this.lastWriters.set(block, last);
    instructions.forEach((decoded) => {
      const { reads, writes, instruction } = decoded;
      this.homes.set(decoded, block);
      // A guarded write may leave the earlier value.
      (instruction.guard ? reads.concat(writes) : reads).forEach((register) => {
        if (this.writers.get(register) === null) append(this.sources, decoded, [register, last.get(register)]);
      });
      writes.forEach((register) => void (this.writers.get(register) === null && last.set(register, decoded)));
    });
  }

  /** Takes over the list. */
  private mark(pending: Decoded[]): void {
    const addSoleWriter = (register: PtxSymbol) => {
      const writer = this.writers.get(register);
      if (writer) pending.push(writer);
    };
    for (let decoded = pending.pop(); decoded; decoded = pending.pop()) {
      const block = this.homes.get(decoded);
      if (block === undefined || this.live.has(decoded)) continue;
      this.live.add(decoded);
      this.busy.add(block);
      decoded.reads.forEach(addSoleWriter);
      this.sources.get(decoded)?.forEach(([register, writer]) => {
        if (writer) pending.push(writer);
        else this.enter(block, register, pending);
      });
    }
  }

  /** Adds the writers whose values of the register reach the start of a block. */
  private enter(start: Block, register: PtxSymbol, writers: Decoded[]): void {
    const { size } = this.code.blocks;
    const entering = cached(this.entering, register, () => new Uint8Array(size));
    if (this.entering.size * size > MOST_ENTRIES)
      throw new Unsupported('too many values pass too many branches', this.code.fn.line);
    const blocks = [start];
    for (let block = blocks.pop(); block; block = blocks.pop()) {
      if (entering[block.index]) continue;
      entering[block.index] = 1;
      for (const predecessor of block.predecessors) {
        const writer = this.lastWriters.get(predecessor)!.get(register);
        if (writer) writers.push(writer);
        else blocks.push(predecessor);
      }
    }
  }

  /** False where it found no more. What a branch tests may lie in a block that a loop reaches later. */
  private markBranches(): boolean {
    const { size } = this.live;
    const landings = new Landings();
    for (const [block, instructions] of [...this.code.blocks].reverse())
      if (landings.add(block, () => !this.busy.has(block))) this.mark(instructions.slice(-1));
    return this.live.size > size;
  }
}
