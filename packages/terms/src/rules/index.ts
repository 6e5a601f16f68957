import type { RuleFamily } from '../graph.js';
import { bitFields } from './bit-fields.js';
import { bitwise } from './bitwise.js';
import { comparisons } from './comparisons.js';
import { constantChoices } from './constant-choices.js';
import { division } from './division.js';
import { floats } from './floats.js';
import { knownBits } from './known-bits.js';
import { linear } from './linear.js';

/** In the order in which they are tried. */
export const RULE_FAMILIES: readonly RuleFamily[] = [
  constantChoices,
  linear,
  knownBits,
  division,
  bitFields,
  bitwise,
  comparisons,
  floats,
];
