export { type Block, findBlocks, labelledDirectives, successorsOf } from './blocks.js';
export { Dominators } from './dominators.js';
export { type Footprint, findLiveness, IDLE, type Liveness } from './liveness.js';
export { findLoops, type Loop, type LoopTree, latchesOf, loopsLeft } from './loops.js';
export { reversePostOrder, type Vertex } from './order.js';
export { registerFootprints } from './registers.js';
export { findSwitchTests } from './switches.js';
