export * from './launch/types.js';
export type * from './result.js';
export { UnsupportedInstruction } from './unsupported.js';
