export { Ballot } from './ballot.js';
export { Budget, OutOfSteps, Unsupported } from './budget.js';
export { append, cached, groupBy, numbering, pairsByKey } from './collections.js';
export { decodeText, encodeText, standardText } from './decode.js';
export { InputError, positionAt } from './error.js';
export { printable } from './printable.js';
export { type Both, both, SIDES, type Side } from './sides.js';
export { tidy, withFinalNewline } from './tidy.js';
export { counted, grouped, listed } from './words.js';
