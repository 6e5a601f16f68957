export { align } from './align.js';
export { reusableLocals } from './by-flow.js';
export { type Excerpt, rawHunks } from './review/raw.js';
export { reviewHunks, wholeHunks } from './review/review.js';
export type { Hunk, Row, Segment } from './review/rows.js';
export { traceDifference } from './slice.js';
