// What the library exports from here must not bring Node's types with it, so `command` and `git` are entries apart.
export { Draft, writeAtomically } from './atomic.js';
export { DRIVER_MARK, setUpGitDriver } from './compare/driver-setup.js';
export { languageOfFile } from './compare/kinds.js';
export type { CompareOptions } from './compare/pair.js';
export { diffPatch, type PatchOptions } from './compare/patch.js';
export { diffPaths } from './compare/paths.js';
export { diffGit, type GitOptions } from './compare/revisions.js';
export { mergeShards, type Shard, type ShardData, type ShardResult } from './compare/shards.js';
export { diskSource } from './compare/source.js';
export { comparePair } from './compare/texts.js';
export { type PtxasOptions, statsWithPtxas } from './cost/stats.js';
export { type StatsPathsOptions, statsOfPaths } from './stats.js';
