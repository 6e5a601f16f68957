import { closerOf, depthChange } from '../listing/brackets.js';
import { after, BLANK, type SplitLine } from '../listing/split.js';
import { mention, plain, reference } from '../listing/tokens.js';
import type { Statement, Token } from '../view.js';
import { resolveNames, resultsEnd } from './values.js';

const BEFORE_VALUE = new Set('=,:[(<{');
const AFTER_LOCATION = new Set([undefined, ',', ')', '}']);

const unquoted = (piece: string) => (piece.startsWith('"') ? piece.slice(1, -1) : piece);

/** `@"main"` is `@main`. */
const symbolName = (written: string) => (/^"[A-Za-z_][\w.$]*"$/.test(written) ? unquoted(written) : written);

function operationIndex(pieces: string[]): number {
  const end = resultsEnd(pieces);
  const at = end === -1 ? 0 : after(pieces, end);
  return /^"?[A-Za-z_]/.test(pieces[at] ?? '') ? at : -1;
}

/** `arith.addi`, in the custom form and the generic one. Empty for a line that starts no operation. */
export const operationOf = ({ pieces }: SplitLine) => unquoted(pieces[operationIndex(pieces)] ?? '');

export function withoutLocations({ line, pieces }: SplitLine): SplitLine {
  const kept: string[] = [];
  for (let at = 0; at < pieces.length; at++) {
    const end =
      pieces[at] === 'loc' && pieces[at - 1] === BLANK && pieces[at + 1] === '(' ? closerOf(pieces, at + 1) : -1;
    // As the value of an attribute or an element of one, a location is data.
    const isData = end !== -1 && (BEFORE_VALUE.has(pieces[at - 2]!) || !AFTER_LOCATION.has(pieces[after(pieces, end)]));
    if (end === -1 || isData) kept.push(pieces[at]!);
    else {
      kept.pop();
      at = end;
    }
  }
  return { line, pieces: kept };
}

/** Outside a symbol, as in an excerpt, a name with no definition may come from anywhere. Then no name is renamed. */
export function statementsOf(lines: SplitLine[], aliases: Set<string>, isSymbol: boolean): Statement[] {
  const { mentions, areAllResults } = resolveNames(lines);
  const mayRename = isSymbol || areAllResults;
  return lines.map(({ line, pieces }, index) => {
    const operation = operationIndex(pieces);
    const tokens = pieces.flatMap((piece, at): Token | Token[] => {
      const named = mayRename ? mentions[index]![at] : undefined;
      if (named) return mention(named.local, named.defines);
      if (aliases.has(piece)) return reference(piece);
      if (piece.length > 1 && piece.startsWith('@')) return [plain('@'), reference(symbolName(piece.slice(1)))];
      if (at !== operation) return plain(piece);
      const name: Token = { text: unquoted(piece), role: 'opcode' };
      return name.text === piece ? name : [plain('"'), name, plain('"')];
    });
    return { line, tokens };
  });
}

/** The name that an operation gives itself: `@main`, or `sym_name = "main"` in the generic form. */
export function symbolOf(run: SplitLine[]): string | undefined {
  const { pieces } = run[0]!;
  if (!pieces[0]!.startsWith('"')) {
    const end = pieces.findIndex((piece) => depthChange(piece) > 0);
    const symbol = pieces.slice(0, end === -1 ? undefined : end).find((piece) => piece.startsWith('@'));
    return symbol && symbolName(symbol.slice(1));
  }
  const ends = pieces.concat(run.at(-1)!.pieces);
  const at = ends.indexOf('sym_name');
  const name = at === -1 ? undefined : ends[after(ends, after(ends, at))];
  return name && symbolName(name);
}
