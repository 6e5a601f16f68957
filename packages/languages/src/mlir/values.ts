import { after, type SplitLine } from '../listing/split.js';
import type { Local } from '../view.js';

/** What lies between a pair of braces. */
interface Scope {
  outer?: Scope;
  /** Results, blocks and their arguments, wherever in the scope they stand. */
  defined: Map<string, Local>;
  /** The last line of the scope. */
  end: number;
}

export interface Mention {
  local: Local;
  defines: boolean;
}

const isName = (piece: string) => piece.length > 1 && (piece[0] === '%' || piece[0] === '^');
const localFor = (name: string): Local => ({ name, type: name[0] === '^' ? 'label' : 'value' });

/** The index of the `=` after an operation's results, or -1. */
export function resultsEnd(pieces: string[]): number {
  if (!pieces[0]!.startsWith('%')) return -1;
  const end = pieces.findIndex((piece) => !/^(?:%.+|[,: ]|\d+)$/.test(piece));
  return pieces[end] === '=' ? end : -1;
}

/**
 * The value or block that each piece of each line names. Every operation has its own way to introduce the arguments
 * of its regions, so two mentions of such a name are taken for one value unless they clearly are not. That can
 * only hide a renaming, whereas taking one value for two could hide a change.
 */
export function resolveNames(lines: SplitLine[]): { mentions: (Mention | undefined)[][]; areAllResults: boolean } {
  let scope: Scope = { defined: new Map(), end: Infinity };
  const placed = lines.map(({ pieces }, index) => {
    const definitionsEnd = pieces[0]!.startsWith('^') ? blockHeaderEnd(pieces) : resultsEnd(pieces);
    const scopes = pieces.map((piece, at) => {
      if (piece === '{') scope = { outer: scope, defined: new Map(), end: Infinity };
      else if (piece === '}') {
        scope.end = index;
        scope = scope.outer ?? scope;
      } else if (at < definitionsEnd && isName(piece) && !scope.defined.has(piece))
        scope.defined.set(piece, localFor(piece));
      return scope;
    });
    return { scopes, definitionsEnd };
  });

  const regionArguments = new Map<string, { local: Local; region: Scope }>();
  const mentions = lines.map(({ pieces }, index) => {
    const { scopes, definitionsEnd } = placed[index]!;
    return pieces.map((piece, at) => {
      if (!isName(piece)) return undefined;
      for (let around: Scope | undefined = scopes[at]; around; around = around.outer) {
        const local = around.defined.get(piece);
        if (local) return { local, defines: at < definitionsEnd };
      }
      const latest = regionArguments.get(piece);
      const isBinding = pieces.at(-1) === '{' && pieces[after(pieces, at)] === '=';
      if (latest && !(isBinding && latest.region.end < index)) return { local: latest.local, defines: false };
      const local = localFor(piece);
      regionArguments.set(piece, { local, region: scopes.at(-1)! });
      return { local, defines: true };
    });
  });
  return { mentions, areAllResults: regionArguments.size === 0 };
}

function blockHeaderEnd(pieces: string[]): number {
  if (pieces[1] === ':') return 1;
  const end = pieces.findIndex((piece, at) => piece === ')' && pieces[at + 1] === ':');
  return pieces[1] === '(' ? end : -1;
}
