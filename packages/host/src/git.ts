export { findCommit, isShallow, parentsOf } from './git/range.js';
export { git } from './git/run.js';
