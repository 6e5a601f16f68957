export { findCommit, isShallow } from './git/range.js';
export { git } from './git/run.js';
