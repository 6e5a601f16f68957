export type * from './behaviour.js';
