import { hash } from '../hash.js';
import { highWord, lowWord } from './doubles.js';

/** The seed of the run in progress, or 0 where it has no noise. */
export const noise = { seed: 0 };

/**
 * Random bits that depend on a result's magnitude alone. Threads that work out one value, in any order of operands,
 * must still agree on it, or noise would make races and break `x - x`.
 */
export const noiseOf = (value: number): number => hash(hash(noise.seed, highWord(value) << 1), lowWord(value));
