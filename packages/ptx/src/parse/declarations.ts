import { dataType } from '@asmgold/isa';
import type { Declaration } from '../syntax.js';
import { readCount, readInteger } from './constants.js';
import type { Lexer } from './lexer.js';

export const SPACES = new Set(['reg', 'param', 'local', 'shared', 'global', 'const', 'tex']);
const LINKAGES = ['visible', 'extern', 'weak', 'common'] as const;
const OPAQUE_TYPES = new Set(['texref', 'samplerref', 'surfref']);

export function atLinkage(lexer: Lexer): Declaration['linkage'] {
  return LINKAGES.find((word) => lexer.atDirective(word));
}

export function readLinkage(lexer: Lexer): Declaration['linkage'] {
  const linkage = atLinkage(lexer);
  if (linkage) lexer.next();
  return linkage;
}

/** From the state space up to the name. The dimensions, which follow the name, are left empty. */
export function readDeclaration(lexer: Lexer, linkage?: Declaration['linkage']): Declaration {
  const declaration: Declaration = { linkage, space: '', type: '', lanes: 1, dimensions: [], attributes: [] };
  while (lexer.is('directive')) {
    const word = lexer.text;
    if (word === 'attribute') declaration.attributes.push(readAttribute(lexer));
    else if (word === 'ptr') declaration.attributes.push(...readPointer(lexer));
    else if (word === 'align' && declaration.align === undefined) {
      lexer.next();
      declaration.align = readCount(lexer);
    } else if (SPACES.has(word) && !declaration.space) declaration.space = lexer.next();
    else if (/^v[248]$/.test(word) && declaration.lanes === 1) declaration.lanes = Number(lexer.next().slice(1));
    else if ((dataType(word) || OPAQUE_TYPES.has(word)) && !declaration.type) declaration.type = lexer.next();
    else break;
  }
  if (!declaration.space) lexer.unexpected('a state space');
  if (!declaration.type) lexer.unexpected('a type');
  return declaration;
}

export function withDimensions(lexer: Lexer, declaration: Declaration): Declaration {
  if (!lexer.at('[')) return declaration;
  const dimensions: Declaration['dimensions'] = [];
  while (lexer.accept('[')) {
    dimensions.push(lexer.at(']') ? undefined : readExtent(lexer));
    lexer.expect(']');
  }
  return { ...declaration, dimensions };
}

function readExtent(lexer: Lexer): number {
  const extent = readInteger(lexer);
  return extent >= 0n && extent <= Number.MAX_SAFE_INTEGER ? Number(extent) : lexer.fail('no array has this size');
}

/** `.attribute(.managed)`, `.attribute(.unified(19, 95))`. */
export function readAttribute(lexer: Lexer): string {
  lexer.next();
  lexer.expect('(');
  const attributes = lexer.list(() => {
    const name = `.${lexer.read('directive', 'an attribute')}`;
    if (!lexer.accept('(')) return name;
    const values = lexer.list(() => readInteger(lexer));
    lexer.expect(')');
    return `${name}(${values.join(', ')})`;
  });
  lexer.expect(')');
  return `.attribute(${attributes.join(', ')})`;
}

/** `.ptr .align 1` promises nothing, so it is left out. With no `.align`, a pointer is aligned to 4. */
function readPointer(lexer: Lexer): string[] {
  lexer.next();
  const space = lexer.is('directive') && SPACES.has(lexer.text) ? ` .${lexer.next()}` : '';
  let align = 4;
  if (lexer.atDirective('align')) {
    lexer.next();
    align = readCount(lexer);
  }
  return space === '' && align === 1 ? [] : [`.ptr${space} .align ${align}`];
}
