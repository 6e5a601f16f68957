export type * from './behaviour.js';
export { type GuessOptions, guessLaunch } from './guess.js';
export { DEFAULT_RUN_BUDGET, findBehaviour } from './search.js';
export type { Subject, Version } from './subject.js';
