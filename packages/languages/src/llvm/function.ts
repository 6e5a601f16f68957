import { depthChange } from '../listing/brackets.js';
import { BLANK, type SplitLine } from '../listing/split.js';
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
  const { header, names } = withNamedParameters(written[0]!);
  const parameters = names.filter((piece) => !context.isType(piece));
  const labelled = withEntryLabel(written.with(0, header), names);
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

const nextNumber = (names: string[]) => Number(names.findLast((name) => /^%\d+$/.test(name))?.slice(1) ?? -1) + 1;

/** A parameter with no name has the next number: `(i32, i32 %x, i32)` is `(i32 %0, i32 %x, i32 %1)`. */
function withNamedParameters({ line, pieces }: SplitLine): { header: SplitLine; names: string[] } {
  const open = pieces.indexOf(
    '(',
    pieces.findIndex((piece) => piece.startsWith('@')),
  );
  const [named, names] = [pieces.slice(0, open + 1), [] as string[]];
  let [at, depth, words, last] = [open + 1, 1, 0, ''];
  for (; at < pieces.length && depth > 0; at++) {
    const piece = pieces[at]!;
    // A vector's or a packed structure's angle brackets hold no comma of their own.
    depth += depthChange(piece);
    if (depth === 0 || (depth === 1 && piece === ',')) {
      const hasName = words > 1 && last.startsWith('%');
      if (hasName) names.push(last);
      else if (words > 0 && last !== '...') {
        names.push(`%${nextNumber(names)}`);
        named.push(BLANK, names.at(-1)!);
      }
      words = 0;
    } else if (piece !== BLANK) [words, last] = [words + 1, piece];
    named.push(piece);
  }
  return { header: { line, pieces: named.concat(pieces.slice(at)) }, names };
}

/** An entry block with no label takes the number after the unnamed parameters, and a `phi` may name it. */
function withEntryLabel(lines: SplitLine[], parameters: string[]): SplitLine[] {
  const [header, first] = lines;
  if (!first || isLabel(first.pieces) || header!.pieces.at(-1) !== '{') return lines;
  return lines.toSpliced(1, 0, { line: header!.line, pieces: [String(nextNumber(parameters)), ':'] });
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
