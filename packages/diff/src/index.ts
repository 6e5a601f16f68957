export type {
  Behaviour,
  Difference,
  Differs,
  LaunchHints,
  OutputMap,
  Proved,
  Rounded,
  RunCosts,
  Tested,
  Unknown,
} from '@asmgold/witness';
export { diffHunks } from './diff-hunks.js';
export { type DiffShare, diffResult, diffShare, diffTexts, mergeShares } from './diff-texts.js';
export { type NormalizeOptions, normalize } from './normalize.js';
export type { DiffOptions, Share } from './options.js';
export { type LooseFile, pairFiles } from './pairing.js';
export * from './result.js';
export { isAccepted, isChange, type Judged, levelOf, worstLevel, worstVerdict } from './verdict.js';
