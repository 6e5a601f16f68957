import { BLANK, type SplitLine } from '../listing/split.js';

interface Node {
  isName?: boolean;
  next: Map<string, Node>;
}

/** Makes one piece of each symbol whose label holds more than a word: `_f@8`, or `square(int)` once demangled. */
export function withLongNames(lines: SplitLine[]): SplitLine[] {
  const root: Node = { next: new Map() };
  for (const { pieces } of lines) {
    if (!isLongLabel(pieces)) continue;
    let node = root;
    for (const piece of pieces.slice(0, -1)) {
      if (!node.next.has(piece)) node.next.set(piece, { next: new Map() });
      node = node.next.get(piece)!;
    }
    node.isName = true;
  }
  if (root.next.size === 0) return lines;
  return lines.map(({ line, pieces }) => {
    const joined: string[] = [];
    for (let start = 0, end = 1; start < pieces.length; start = end++) {
      let node = root.next.get(pieces[start]!);
      for (let at = start + 1; node; node = node.next.get(pieces[at++]!)) if (node.isName) end = at;
      joined.push(pieces.slice(start, end).join(''));
    }
    return { line, pieces: joined };
  });
}

function isLongLabel(pieces: string[]): boolean {
  const startsWithLabel = pieces[1] === ':' && pieces[2] !== ':';
  const isLabel = pieces.at(-1) === ':' && pieces.at(-2) !== BLANK && pieces.length > 2;
  return isLabel && !startsWithLabel && !pieces[0]!.startsWith('.') && !pieces.includes(';');
}
