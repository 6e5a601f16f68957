// Where the values that instructions read come from.
import { append, cached } from '@asmgold/base';
import type { Block } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** A register, where an instruction reads it. */
export type Use = [reader: Decoded, register: PtxSymbol];

/** A write, with the one before it in its block. */
interface Write {
  writer: Decoded;
  earlier: Write | undefined;
}

export class ReachingWriters {
  private readonly writers = new Map<PtxSymbol, Decoded[]>();
  /** For each register that an instruction reads, the last write earlier in its block. */
  private readonly places = new Map<Decoded, { block: Block; writes: (Write | undefined)[] }>();
  private readonly lastWrites = new Map<Block, Map<PtxSymbol, Write>>();
  /** The writes that were given, and the blocks whose start was passed. */
  private readonly followed = new Map<PtxSymbol, Set<Write | Block>>();

  constructor(code: Code) {
    for (const [block, instructions] of code.blocks) {
      const last = new Map<PtxSymbol, Write>();
      this.lastWrites.set(block, last);
      for (const writer of instructions) {
        this.places.set(writer, { block, writes: writer.reads.map((register) => last.get(register)) });
        for (const register of writer.writes) {
          last.set(register, { writer, earlier: last.get(register) });
          append(this.writers, register, writer);
        }
      }
    }
  }

  /** The writers whose values may reach a use. Those that were given for an earlier use may be left out. */
  newlyFoundFor([reader, register]: Use): Decoded[] {
    const [place, all = []] = [this.places.get(reader), this.writers.get(register)];
    if (place === undefined) return [];
    if (all.length < 2) return all;
    const followed = cached(this.followed, register, () => new Set());
    const found: Decoded[] = [];
    const pending: [Block, Write | undefined][] = [[place.block, place.writes[reader.reads.indexOf(register)]]];
    for (const [block, write] of pending) {
      if (followed.has(write ?? block)) continue;
      followed.add(write ?? block);
      if (write) found.push(write.writer);
      else for (const each of block.predecessors) pending.push([each, this.lastWrites.get(each)!.get(register)]);
      // A guarded write may leave the earlier value.
      if (write?.writer.instruction.guard) pending.push([block, write.earlier]);
    }
    return found;
  }
}
