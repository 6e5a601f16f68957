// The public library: what `import … from 'asmgold'` gives. docs/library.md lists it.

export type { Hunk, Row, Segment } from '@asmgold/align';
export {
  type ApproveOptions,
  approve,
  type CaseResult,
  type CheckOptions,
  type Config,
  check,
  checkExpectations,
  type Decision,
  type DiffTool,
  type ExpectationOptions,
  type FilterModule,
  type GoldenResult,
  type GoldenVerdict,
  type InitOptions,
  type InitResult,
  init,
  loadDiffTool,
  type Question,
  type ReviewOptions,
  type RunFormat,
  type RunRenderOptions,
  type RunResult,
  renderCase,
  renderRun,
  review,
  type SharedCause,
  type VerifyOptions,
  verify,
  verifyExpectations,
  verifyInline,
} from '@asmgold/approve';
export { type AcceptLevel, RUN_FORMATS } from '@asmgold/approve/formats';
export { decodeText, InputError } from '@asmgold/base';
export type { Census, CensusDiff, CountChange, Finding, FindingKind, Tally } from '@asmgold/census';
export type {
  CountRule,
  Expectation,
  ExpectationResult,
  PtxasRule,
  TensorRule,
  TensorState,
} from '@asmgold/census/expectations';
export type { PtxasCost, PtxasFigures } from '@asmgold/census/ptxas';
export {
  type Behaviour,
  type Difference,
  type DiffOptions,
  type DiffResult,
  diffResult,
  diffTexts,
  type FileDiff,
  type ItemDiff,
  type ItemVerdict,
  isAccepted,
  type LaunchHints,
  LEVELS,
  type Level,
  levelOf,
  type NormalizeOptions,
  normalize,
  type Reason,
  type Unseen,
  VERDICTS,
  type Verdict,
} from '@asmgold/diff';
export { type FileStats, type FunctionStats, type StatsOptions, type StatsResult, stats } from '@asmgold/diff/stats';
export {
  type Argument,
  type Contents,
  type ElementType,
  type Launch,
  type Output,
  type Problem,
  parseLaunch,
  type RunPtxOptions,
  type RunResult as LaunchResult,
  type RunStatus as LaunchStatus,
  runPtx,
  UnsupportedInstruction,
} from '@asmgold/execute';
export {
  DIALECT_NAMES,
  type DialectName,
  detectDialect,
  FILTER_NAMES,
  type FilterName,
  type FilterOptions,
  filterAssembly,
  type GoldenDocument,
  type GoldenLine,
  goldenJson,
  goldenText,
  type LabelMention,
  parseFilters,
  type SourcePosition,
} from '@asmgold/filters';
export type { CompareOptions } from '@asmgold/host';
export {
  diffGit,
  diffPatch,
  diffPaths,
  type GitOptions,
  mergeShards,
  type PatchOptions,
  type PtxasOptions,
  type Shard,
  type ShardResult,
  type StatsPathsOptions,
  setUpGitDriver,
  statsOfPaths,
  statsWithPtxas,
} from '@asmgold/host';
export type { CompilerOptions, GitBuildOptions } from '@asmgold/host/build';
export { detectLanguage, LANGUAGES, type Source } from '@asmgold/languages';
export {
  FORMATS as DIFF_FORMATS,
  type Format as DiffFormat,
  type RenderOptions as DiffRenderOptions,
  renderDiff,
} from '@asmgold/report';
export { type LaunchRenderOptions, renderLaunch } from '@asmgold/report/launch';
export { renderStats, type StatsFormat, type StatsRenderOptions } from '@asmgold/report/stats';
export { type GuessOptions, guessLaunch } from '@asmgold/witness';
export { diffCompilers, diffGitBuilds } from './diff/builds.js';
