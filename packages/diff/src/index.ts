export { diffHunks } from './diff-hunks.js';
export { type DiffOptions, diffResult, diffTexts } from './diff-texts.js';
export { type NormalizeOptions, normalize } from './normalize.js';
export { type LooseFile, pairFiles } from './pairing.js';
export * from './result.js';
