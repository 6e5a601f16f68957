import { type DataType, dataType } from '@asmgold/isa';
import type { Operand } from '../syntax.js';
import { integerToken, type LiteralPlace, literalToken } from './literals.js';
import { COMMA, keyword, mark, mention, type Token } from './tokens.js';

export const UNTYPED: LiteralPlace = { type: undefined };

const NOT = mark('!');
const PLUS = mark('+');
const SINK = keyword('_');
const OPEN_ADDRESS = mark('[');
const CLOSE_ADDRESS = mark(']');
const BRACKETS = { vector: [mark('{'), mark('}')], list: [mark('('), mark(')')] } as const;

/** ptxas wants the items of a vector to agree, so an untyped literal beside a float register stays a float. */
function itemType(items: Operand[], type: DataType | undefined): DataType | undefined {
  if (type?.kind !== 'bits') return type;
  const float = `f${type.width}`;
  return items.some((item) => item.kind === 'name' && item.symbol.declaration?.type === float) ? dataType(float) : type;
}

export function printList(tokens: Token[], items: Operand[], place: LiteralPlace, separator = COMMA): void {
  for (let index = 0; index < items.length; index++) {
    if (index > 0) tokens.push(separator);
    printOperand(tokens, items[index]!, place);
  }
}

export function printOperand(tokens: Token[], operand: Operand, place: LiteralPlace): void {
  switch (operand.kind) {
    case 'name':
      if (operand.negated) tokens.push(NOT);
      tokens.push(mention(operand.symbol));
      if (operand.selector !== undefined) tokens.push(keyword(`.${operand.selector}`));
      break;
    case 'special':
      tokens.push({ kind: 'special', text: operand.name });
      break;
    case 'integer':
    case 'float':
      tokens.push(literalToken(operand, place));
      break;
    case 'sink':
      tokens.push(SINK);
      break;
    case 'offset':
      printOperand(tokens, operand.base, UNTYPED);
      tokens.push(PLUS, integerToken(operand.offset));
      break;
    case 'address':
      tokens.push(OPEN_ADDRESS);
      if (operand.base) printOperand(tokens, operand.base, UNTYPED);
      if (!operand.base) tokens.push(integerToken(operand.offset));
      else if (operand.offset !== 0n) tokens.push(PLUS, integerToken(operand.offset));
      if (operand.rest.length > 0) tokens.push(COMMA);
      printList(tokens, operand.rest, UNTYPED);
      tokens.push(CLOSE_ADDRESS);
      break;
    case 'vector':
    case 'list':
      tokens.push(BRACKETS[operand.kind][0]);
      printList(tokens, operand.items, place.use === 'data' ? place : { type: itemType(operand.items, place.type) });
      tokens.push(BRACKETS[operand.kind][1]);
      break;
    case 'pair':
      printList(tokens, operand.items, UNTYPED, mark('|'));
      break;
    case 'other':
      for (const [index, text] of operand.text.split('{}').entries()) {
        if (index > 0) printOperand(tokens, operand.items[index - 1]!, UNTYPED);
        if (text !== '') tokens.push(keyword(text));
      }
  }
}
