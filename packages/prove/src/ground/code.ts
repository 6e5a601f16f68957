import { cached } from '@asmgold/base';
import { type Block, findBlocks } from '@asmgold/ir';
import { type Decoded, decode } from '@asmgold/isa';
import type { PtxFunction } from '@asmgold/ptx';

/** A function as it is written. */
export class Code {
  readonly instructions: Decoded[] = [];
  private flow: Map<Block, Decoded[]> | undefined;

  constructor(readonly fn: PtxFunction) {
    for (const statement of fn.body!) if (statement.kind === 'instruction') this.instructions.push(decode(statement));
  }

  /** The instructions of each block that can be reached, in reverse post-order. */
  get blocks(): Map<Block, Decoded[]> {
    const body = this.fn.body!;
    const within = ({ start, end }: Block) =>
      body.slice(start, end).flatMap((statement) => (statement.kind === 'instruction' ? decode(statement) : []));
    this.flow ??= new Map(findBlocks(body).map((block) => [block, within(block)]));
    return this.flow;
  }
}

const known = new WeakMap<PtxFunction, Code>();

export const codeOf = (fn: PtxFunction): Code => cached(known, fn, () => new Code(fn));
