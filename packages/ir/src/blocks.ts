import { Unsupported } from '@asmgold/base';
import { semanticsOf } from '@asmgold/isa';
import { type Directive, type Instruction, isPragma, type PtxSymbol, type Statement } from '@asmgold/ptx';
import { reversePostOrder } from './order.js';

export interface Block {
  /** Its place in reverse post-order. */
  index: number;
  /** Its statements are `body.slice(start, end)`. */
  start: number;
  end: number;
  /** Of its first statement; 0 where it has none. */
  line: number;
  /** The branch or ending with which it closes. */
  exit: Instruction | undefined;
  /** Where `exit` may jump: one block for `bra`, the table for `brx.idx`. */
  targets: Block[];
  /** Where it may fall through to. Absent after an unguarded exit, and at the end of the body. */
  next: Block | undefined;
  predecessors: Block[];
}

export const successorsOf = ({ targets, next }: Block): Block[] => (next ? [...targets, next] : targets);

function split(body: readonly Statement[]): { blocks: Block[]; labelled: Map<PtxSymbol, Block> } {
  const blocks: Block[] = [];
  const labelled = new Map<PtxSymbol, Block>();
  const open = (start: number): Block => {
    const previous = blocks.at(-1);
    const block: Block = {
      index: -1,
      start,
      end: body.length,
      line: body[start]?.line ?? 0,
      exit: undefined,
      targets: [],
      next: undefined,
      predecessors: [],
    };
    if (previous) previous.end = start;
    if (previous && (!previous.exit || previous.exit.guard)) previous.next = block;
    blocks.push(block);
    return block;
  };
  // The first block holds no label, so it is never a loop header.
  let block = open(0);
  for (let position = 0; position < body.length; position++) {
    const statement = body[position]!;
    if (statement.kind === 'label') {
      const followsLabel = body[position - 1]?.kind === 'label';
      // ptxas ties a pragma to the nearest label, and to none before that.
      if (!followsLabel || isPragma(body[position + 1])) block = open(position);
      labelled.set(statement.symbol, block);
    } else if (statement.kind === 'instruction' && semanticsOf(statement).effect === 'control') {
      block.exit = statement;
      block = open(position + 1);
    }
  }
  return { blocks, labelled };
}

/** The directives that a label names: branch tables, call tables and prototypes. */
export function labelledDirectives(body: readonly Statement[]): Map<PtxSymbol, Directive> {
  const directives = body.filter((statement) => statement.kind === 'directive').filter(({ label }) => label);
  return new Map(directives.map((directive) => [directive.label!, directive]));
}

function link(body: readonly Statement[]): Block {
  const { blocks, labelled } = split(body);
  const tables = labelledDirectives(body);
  for (const block of blocks) {
    const { exit } = block;
    if (exit?.opcode !== 'bra' && exit?.opcode !== 'brx') continue;
    const last = exit.operands.at(-1);
    const table = last?.kind === 'name' ? tables.get(last.symbol) : undefined;
    const isWellFormed = exit.opcode === 'bra' ? exit.operands.length === 1 : exit.operands.length === 2 && table;
    for (const name of (exit.opcode === 'brx' && table?.operands) || [last]) {
      const target = isWellFormed && name?.kind === 'name' && labelled.get(name.symbol);
      if (!target) throw new Unsupported('a branch has no known target', exit.line);
      block.targets.push(target);
    }
  }
  return blocks[0]!;
}

/** The blocks that the entry can reach, in reverse post-order, which keeps to the written order where it can. */
export function findBlocks(body: readonly Statement[]): Block[] {
  const blocks = reversePostOrder(link(body), successorsOf, ({ start }) => start);
  for (const [index, block] of blocks.entries()) {
    block.index = index;
    for (const successor of successorsOf(block)) successor.predecessors.push(block);
  }
  return blocks;
}
