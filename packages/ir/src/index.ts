export { type Block, findBlocks, labelledDirectives, successorsOf } from './blocks.js';
export { type Footprint, findLiveness, type Liveness } from './liveness.js';
export { findLoops, type Loop } from './loops.js';
export { findSwitchTests } from './switches.js';
