export { evaluate } from './evaluate/evaluate.js';
export type { Evaluation } from './evaluate/evaluation.js';
export { prepare } from './evaluate/program.js';
export { sizeOf } from './evaluate/storage.js';
export { type Computation, type LoopRun, soloContext, type Trace } from './evaluate/trace.js';
export { assumedWidths } from './evaluate/undeclared.js';
export type * from './proof.js';
export { prove } from './prove.js';
