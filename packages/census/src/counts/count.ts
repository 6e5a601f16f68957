import { findBlocks } from '@asmgold/ir';
import { type Code, instructionsOf } from '../code.js';
import { withinBudget } from '../limits.js';
import { operationsOf } from '../operations/index.js';
import { countBytes } from './bytes.js';
import { type Census, tally } from './census.js';
import { countLiveRegisters, countLoops } from './control.js';
import { countInstructions } from './instructions.js';

/** Each step of liveness keeps sixteen entries in memory, so it gets fewer. */
const LIVENESS_SHARE = 1 / 4;

/** `notes` receives what the figures leave out. */
export function takeCensus(code: Code, notes: string[] = []): Census {
  const { ptx } = code;
  if (!ptx) {
    const operations = operationsOf(code).map(({ operation }) => operation);
    return {
      instructions: operations.length,
      operations: tally(operations, ({ name }) => name),
      forms: tally(operations, ({ form }) => form),
    };
  }
  let loops: Partial<Census> = {};
  let registers: Partial<Census> = {};
  const obstacle = withinBudget(
    ptx,
    (budget) => {
      const blocks = findBlocks(ptx.body!);
      loops = countLoops(blocks);
      registers = countLiveRegisters(ptx.body!, blocks, budget);
    },
    LIVENESS_SHARE,
  );
  if (obstacle) notes.push(`${'loops' in loops ? '' : 'loops and '}live registers were not counted: ${obstacle}`);
  return { ...countInstructions(instructionsOf(ptx)), ...loops, ...countBytes(ptx, notes), ...registers };
}
