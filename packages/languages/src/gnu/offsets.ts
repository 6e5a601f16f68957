// How far from a symbol an operand points:
//
//   table+8     8+table     table[rip+8]     are 8
//   table+2*4   table+SIZE  table+(8)        are unknown, since expressions are not worked out
//   table[rax*4]            table-(.LPC0+8)  are 0: a register's part and a distance are no offsets

/** Larger than any symbol. */
export const UNKNOWN_OFFSET = Infinity;

/** A longer sum is not followed. */
const MOST_TERMS = 16;
const OPERATORS = new Set('*/%<>&|^');
/** Compilers add to these only to allow for the program counter: `f@rel32@hi+12`. */
const COUNTS_FROM_PC = /^(?:rel32|rel64|gotpcrel)/i;
const SIGNS = new Map(Object.entries({ '+': 1, '[': 1, '-': -1 }));

const numberIn = (word = '') => (/^\$?\d/.test(word) ? Number(word.replace('$', '')) : undefined);

/** `words` has no blanks. `isConstant` tells the names that stand for numbers. */
export function offsetAround(words: string[], at: number, isConstant: (word: string) => boolean): number {
  const isValue = (word = '') => numberIn(word) !== undefined || isConstant(word);
  let offset = 0;
  if (words[at - 1] === '+' && isValue(words[at - 2])) {
    const isComputed = (OPERATORS.has(words[at - 3]!) || SIGNS.has(words[at - 3]!)) && isValue(words[at - 4]);
    offset = isComputed ? NaN : (words[at - 3] === '-' ? -1 : 1) * (numberIn(words[at - 2]) ?? NaN);
  }
  for (let next = at + 1, terms = 0; !Number.isNaN(offset); terms++) {
    if (terms > MOST_TERMS) return UNKNOWN_OFFSET;
    if (words[next] === '@' && COUNTS_FROM_PC.test(words[next + 1] ?? '')) break;
    if (words[next] === ')' || words[next] === '@') {
      next += words[next] === '@' ? 2 : 1;
      continue;
    }
    const sign = SIGNS.get(words[next]!);
    if (sign === undefined) break;
    const [term = '', operator = '', operand] = words.slice(next + 1, next + 4);
    // `a[8:9]` is a range of an AMD GPU's registers, whatever else is called `a`.
    if (operator === ':') break;
    if (term === '(' || term === '-' || term === '~') {
      const first = words.slice(next + 1, next + MOST_TERMS).find((word) => !'(-~'.includes(word));
      if (isValue(first)) offset = NaN;
      break;
    }
    const isScaled = OPERATORS.has(operator);
    if (isValue(term) && !isScaled) offset += sign * (numberIn(term) ?? NaN);
    else if (isValue(term) && (operand === '(' || isValue(operand) || operator !== '*')) offset = NaN;
    next += isScaled ? 4 : 2;
  }
  return Number.isNaN(offset) ? UNKNOWN_OFFSET : offset;
}
