// Which file, module or item of the old side is which of the new: by name, then base name, then content.
export { type LooseFile, pairFiles } from './pairing/files.js';
export { type Pairing, pairItems } from './pairing/items.js';
export { pairModules } from './pairing/modules.js';
export type { Pair } from './pairing/rounds.js';
