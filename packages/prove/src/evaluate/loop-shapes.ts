// What can be read off a loop's text.
import { type Block, type Loop, successorsOf } from '@asmgold/ir';
import { semanticsOf } from '@asmgold/isa';
import type { Statement } from '@asmgold/ptx';
import { isLoopPragma, type Program } from './program.js';

export const sizeOfLoop = ({ blocks }: Loop): number => blocks.reduce((size, { start, end }) => size + end - start, 0);

export const exitingBlocks = ({ exiting }: Program, { blocks }: Loop): Block[] =>
  blocks.filter((block) => exiting.has(block));

/**
 * The blocks at which a trip could as well begin: those that follow a way out of the loop, and that every trip passes.
 * A compiler that rotates the loop makes one of them its header.
 */
export function turningPoints(program: Program, loop: Loop): Block[] {
  const firstInner = loop.children[0]?.header.index ?? Number.POSITIVE_INFINITY;
  const points: Block[] = [];
  // A block is on every way round if no edge from before it goes past it.
  let reach = loop.header.index;
  for (const block of loop.blocks) {
    if (block.index > firstInner) break;
    const followsExit = block.predecessors.some((predecessor) => program.exiting.has(predecessor));
    const isIdle = !program.body
      .slice(block.start, block.end)
      .some((it) => it.kind === 'instruction' && it !== block.exit);
    const isOnlyWayBack = isIdle && successorsOf(block).every((successor) => successor === loop.header);
    if (block !== loop.header && block.index === reach && followsExit && !isOnlyWayBack) points.push(block);
    for (const successor of successorsOf(block)) {
      if (successor === loop.header) return points;
      if (!loop.exits.includes(successor)) reach = Math.max(reach, successor.index);
    }
  }
  return points;
}

const statementsOf = ({ body }: Pick<Program, 'body'>, { start, end }: Block): Statement[] => body.slice(start, end);

/** Whether it matters which lanes make a trip together: to a convergent instruction, or to a promise that they agree. */
export function dependsOnLanes(program: Program, { blocks }: Loop): boolean {
  const isConvergent = (statement: Statement) =>
    statement.kind === 'instruction' && semanticsOf(statement).effect === 'convergent';
  const isPromise = (exit: Block['exit']) => exit?.modifiers.includes('uni') && (exit.guard || exit.opcode === 'brx');
  return blocks.some((block) => isPromise(block.exit) || statementsOf(program, block).some(isConvergent));
}

/** A loop pragma counts before the first instruction of the header. */
export function isKeptRolled(program: Pick<Program, 'body'>, { header }: Loop): boolean {
  const first = statementsOf(program, header).find((it) => it.kind === 'instruction' || isLoopPragma(it));
  return first !== undefined && isLoopPragma(first);
}

/** How many loop pragmas stand where ptxas is not documented to heed them. */
export function strayPragmas(program: Program): number {
  const all = program.blocks.flatMap((block) => statementsOf(program, block).filter(isLoopPragma));
  return all.length - program.loops.filter((loop) => isKeptRolled(program, loop)).length;
}

/** How many of its instructions are more than integer arithmetic and branches, which unrolling shares; at least 1. */
export function workOf(program: Program, { blocks }: Loop): number {
  const isWork = (statement: Statement) =>
    statement.kind === 'instruction' &&
    semanticsOf(statement).effect !== 'control' &&
    !isIntegerCode(program, statement);
  return Math.max(1, blocks.flatMap((block) => statementsOf(program, block).filter(isWork)).length);
}

/** Integer arithmetic, and loads of what never changes. */
export function isIntegerCode({ storage }: Program, statement: Statement): boolean {
  if (statement.kind !== 'instruction') return false;
  const treatment = storage.treatmentOf(statement);
  if (treatment === 'parameter') return statement.opcode === 'ld';
  if (treatment === 'load') return storage.regionsOf(semanticsOf(statement).space).length === 0;
  return treatment === 'pure' && semanticsOf(statement).types.every(({ kind }) => kind !== 'float');
}
