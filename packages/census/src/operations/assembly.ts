import type { Statement } from '../code.js';
import type { Operation } from './operation.js';

const SASS_ACCESS = /^(?:U?LD[CGLS]?|LDCU|LDGSTS|ST[GLS]?|ATOM[GS]?|REDG?)$/;
const SASS_PRODUCT = /^(?:UTC)?[A-Z]G?MMA$/;

export const wordsOf = ({ tokens }: Statement, role: string): string[] =>
  tokens.filter((token) => token.role === role && !token.quiet).map(({ text }) => text);

export function sassOperation(name: string, statement: Statement): Operation {
  const modifiers = wordsOf(statement, 'modifier').map((word) => word.slice(1));
  const width = modifiers.find((word) => /^[USF]?(?:8|16|32|64|128|256)$/.test(word)) ?? '32';
  return {
    name,
    modifiers,
    attributes: [],
    bits: SASS_ACCESS.test(name) ? Number(width.replace(/^\D/, '')) : undefined,
    form: [name, ...modifiers].join('.'),
    isTensorProduct: SASS_PRODUCT.test(name),
  };
}

/** The only modifiers of a CPU instruction are prefixes, such as `lock`. */
export function cpuOperation(name: string, statement: Statement): Operation {
  const modifiers = wordsOf(statement, 'modifier');
  return { name, modifiers, attributes: [], form: [...modifiers, name].join(' '), isTensorProduct: false };
}
