import type { Budget } from '@asmgold/base';
import type { PtxFunction } from '@asmgold/ptx';
import { Graph, Memory, RULE_FAMILIES } from '@asmgold/terms';
import { evaluate } from './evaluate.js';
import type { Evaluation } from './evaluation.js';
import { prepare } from './program.js';
import { soloContext } from './trace.js';

/** A function's values, with no other side to compare them with. */
export function evaluateAlone(fn: PtxFunction, budget: Budget): Evaluation {
  const graph = new Graph(budget, RULE_FAMILIES);
  const memory = new Memory(graph);
  const program = prepare(fn, budget);
  return { graph, memory, program, trace: evaluate(program, soloContext(graph, memory)) };
}
