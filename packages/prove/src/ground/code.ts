import { Budget, cached } from '@asmgold/base';
import { type Block, findBlocks, findLoops, type LoopTree } from '@asmgold/ir';
import { type Decoded, decode, type Semantics } from '@asmgold/isa';
import type { PtxFunction, Variable } from '@asmgold/ptx';

/** Only loops that are nested thousands deep take more. */
const MOST_LOOP_STEPS = 1 << 22;

/** A function as it is written. */
export class Code {
  readonly instructions: Decoded[] = [];
  readonly variables: Variable[] = [];
  /** How many instructions have each spelling. There are few spellings, so most questions are put to them. */
  readonly spellings = new Map<Semantics, number>();
  private tree: LoopTree | undefined;
  private flow: Map<Block, Decoded[]> | undefined;

  constructor(readonly fn: PtxFunction) {
    const { instructions, spellings } = this;
    fn.body!.forEach((statement) => {
      if (statement.kind === 'variable') this.variables.push(statement);
      if (statement.kind !== 'instruction') return;
      const decoded = decode(statement);
      instructions.push(decoded);
      spellings.set(decoded.semantics, (spellings.get(decoded.semantics) ?? 0) + 1);
    });
  }

  has(test: (semantics: Semantics) => unknown): boolean {
    return [...this.spellings.keys()].some(test);
  }

  /** In the order of the text. */
  select(test: (semantics: Semantics) => unknown): Decoded[] {
    const wanted = new Set([...this.spellings.keys()].filter(test));
    return wanted.size === 0 ? [] : this.instructions.filter(({ semantics }) => wanted.has(semantics));
  }

  /** The instructions of each block that can be reached, in reverse post-order. */
  get blocks(): Map<Block, Decoded[]> {
    const body = this.fn.body!;
    const within = ({ start, end }: Block) =>
      body
        .slice(start, end)
        .filter((statement) => statement.kind === 'instruction')
        .map(decode);
    this.flow ??= new Map(findBlocks(body).map((block) => [block, within(block)]));
    return this.flow;
  }

  get loopTree(): LoopTree {
    this.tree ??= findLoops([...this.blocks.keys()], new Budget(MOST_LOOP_STEPS));
    return this.tree;
  }
}

const known = new WeakMap<PtxFunction, Code>();

export const codeOf = (fn: PtxFunction): Code => cached(known, fn, () => new Code(fn));
