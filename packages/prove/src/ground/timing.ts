// Work between two reads of a clock must stay between them, though it has no effect but the time that it takes.
import type { Block } from '@asmgold/ir';
import type { Decoded } from '@asmgold/isa';
import type { Instruction, Operand } from '@asmgold/ptx';
import { throughCalls } from './calls.js';
import type { Code } from './code.js';

const PLACES = new Set(['%warpid', '%smid']);

const isPlace = (source: Operand) => source.kind === 'special' && PLACES.has(source.name);

const readsClock = throughCalls(({ readsVarying, sources }) => readsVarying && !sources.some(isPlace));

/** ptxas makes no instruction of a copy. Other accesses than those of constants keep their order anyway. */
const mayMoveAndTakesTime = ({ semantics: { opcode, effect, space } }: Decoded) =>
  effect === 'none' ? opcode !== 'mov' && opcode !== 'cvta' : effect === 'load' && space === 'const';

/**
 * For each such instruction of a function that reads a clock, a number that tells which reads lie before it: on the
 * shortest way there, and on the longest that goes round each loop once.
 */
export function findPeriods(code: Code): Map<Instruction, number> {
  const periods = new Map<Instruction, number>();
  const total = code.instructions.filter(readsClock).length;
  if (total === 0) return periods;
  const leaving = new Map<Block, { fewest: number; most: number }>();
  // The second pass sees what comes round a back edge.
  for (const [block, instructions] of [...code.blocks, ...code.blocks]) {
    const ways = block.predecessors.flatMap((each) => leaving.get(each) ?? []);
    let fewest = ways.reduce((least, way) => Math.min(least, way.fewest), ways[0]?.fewest ?? 0);
    let most = ways.reduce((greatest, way) => Math.max(greatest, way.most), 0);
    for (const decoded of instructions) {
      if (readsClock(decoded)) [fewest, most] = [fewest + 1, most + 1];
      else if (mayMoveAndTakesTime(decoded)) periods.set(decoded.instruction, most * (total + 1) + fewest);
    }
    leaving.set(block, { fewest, most });
  }
  return periods;
}
