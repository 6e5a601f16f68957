import type { Graph, Memory } from '@asmgold/terms';
import type { Program } from './program.js';
import type { Trace } from './trace.js';

/** A trace, with all that is needed to read it. */
export interface Evaluation {
  graph: Graph;
  memory: Memory;
  program: Program;
  trace: Trace;
}
