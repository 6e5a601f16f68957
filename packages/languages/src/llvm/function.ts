import { closerOf, depthChange } from '../listing/brackets.js';
import { BLANK, type SplitLine, solid } from '../listing/split.js';
import { mention, plain } from '../listing/tokens.js';
import type { Local, Statement, Token } from '../view.js';

const CALL_PREFIX = new Set(['tail', 'musttail', 'notail']);
const CONTINUATION = new Set(['to', 'cleanup', 'catch', 'filter', '}']);
const MODIFIERS = new Set(
  `nsw nuw nusw exact disjoint nneg samesign inbounds volatile atomic weak fast nnan ninf nsz arcp contract afn reassoc
   unordered monotonic acquire release acq_rel seq_cst eq ne ugt uge ult ule sgt sge slt sle oeq ogt oge olt ole one ord
   ueq une uno`.split(/\s+/),
);

export interface FunctionContext {
  /** The tokens for a piece that is not one of the function's own names. */
  tokensOf(piece: string): Token[];
  isType(piece: string): boolean;
  /** False where something outside names the function's blocks. */
  mayRename: boolean;
}

const isLabel = (pieces: string[]) => pieces[1] === ':';
const isResult = (pieces: string[]) => pieces[0]!.startsWith('%') && pieces[pieces[1] === BLANK ? 2 : 1] === '=';

/** The statements of a `define`, from its first line to its `}`. */
export function functionStatements(written: SplitLine[], context: FunctionContext): Statement[] {
  const parameters = parametersOf(written[0]!.pieces).filter((piece) => !context.isType(piece));
  const labelled = withEntryLabel(written, parameters);
  const locals = context.mayRename ? localsOf(labelled, parameters, context) : undefined;
  let depth = 0;
  return (locals ? labelled : written).map(({ line, pieces }, index) => {
    const operation = index === 0 || depth > 1 ? -1 : operationIndex(pieces);
    const tokens: Token[] = [];
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces[at]!;
      depth += depthChange(piece);
      const isOwnLabel = at === 0 && isLabel(pieces);
      const local = isOwnLabel || piece[0] === '%' ? locals?.get(isOwnLabel ? `%${piece}` : piece) : undefined;
      if (local && !isOwnLabel) tokens.push(plain('%'));
      if (local) tokens.push(mention(local, index === 0 || isOwnLabel || (at === 0 && isResult(pieces))));
      else if (at === operation) tokens.push({ text: piece, role: 'opcode' });
      else if (operation !== -1 && (MODIFIERS.has(piece) || CALL_PREFIX.has(piece)))
        tokens.push({ text: piece, role: 'modifier' });
      else for (const token of context.tokensOf(piece)) tokens.push(token);
    }
    return { line, tokens };
  });
}

function parametersOf(header: string[]): string[] {
  const start = header.indexOf(
    '(',
    header.findIndex((piece) => piece.startsWith('@')),
  );
  const list = solid(header.slice(start, closerOf(header, start) + 1));
  return list.filter((piece, at) => piece.startsWith('%') && (list[at + 1] === ',' || list[at + 1] === ')'));
}

/** An entry block with no label takes the number after the unnamed parameters, and a `phi` may name it. */
function withEntryLabel(lines: SplitLine[], parameters: string[]): SplitLine[] {
  const [header, first] = lines;
  if (!first || isLabel(first.pieces) || header!.pieces.at(-1) !== '{') return lines;
  const number = parameters.filter((name) => /^%\d+$/.test(name)).length;
  return lines.toSpliced(1, 0, { line: header!.line, pieces: [String(number), ':'] });
}

/** Undefined unless each name is defined once: one that is numbered by its position alone pins all the others. */
function localsOf(lines: SplitLine[], parameters: string[], context: FunctionContext): Map<string, Local> | undefined {
  const definitions = parameters.map((name) => ({ name, type: 'value' }));
  for (const { pieces } of lines) {
    if (isLabel(pieces)) definitions.push({ name: `%${pieces[0]}`, type: 'label' });
    else if (isResult(pieces)) definitions.push({ name: pieces[0]!, type: 'value' });
  }
  const locals = new Map(definitions.map(({ name, type }) => [name, { name: name.slice(1), type }]));
  const isUnclear = (piece: string) => piece.startsWith('%') && locals.has(piece) === context.isType(piece);
  return locals.size < definitions.length || lines.some(({ pieces }) => pieces.some(isUnclear)) ? undefined : locals;
}

function operationIndex(pieces: string[]): number {
  if (isLabel(pieces) || CONTINUATION.has(pieces[0]!)) return -1;
  let at = isResult(pieces) ? pieces.indexOf('=') + 1 : 0;
  while (pieces[at] === BLANK || CALL_PREFIX.has(pieces[at]!)) at++;
  return at;
}
