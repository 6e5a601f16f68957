// What is left of a function's name when its signature changes. For `_ZN3lib5scaleIfEEvPT_i`, which is
// `void lib::scale<float>(float*, int)`:
//
//   instance    _ZN3lib5scaleIfEE    survives new parameters
//   qualified   lib::scale           and new template arguments
//   bare        scale                and a move to another namespace
//
// This is no demangler. A name that it misreads only pairs less well.

export interface BaseNames {
  instance: string;
  qualified: string;
  bare: string;
}

const ITANIUM = /^_?_ZL?/;
const MSVC = /^\?(?:\?\$)?([^@?]+)@/;
const RUST_HASH = /^h[\da-f]{16}$/;
/** The digits of a literal, a back reference, an array's bound or a constructor's kind are not the length of a name. */
const PIECE = /\d+|L(?:[a-z]|[ST][\dA-Z]*_)n?[\da-f]*E|[ST][\dA-Z]*_|S[a-z]|A\d+_|Dv\d+_|[CD]\d|./y;
const OPENS = /^[INJXLF]$/;

function itanium(symbol: string, start: number): BaseNames | undefined {
  const parts: string[] = [];
  /** The depth at which the function's own name is spelled. */
  const top = symbol[start] === 'N' ? 1 : 0;
  let [at, depth] = [start, 0];
  while (at < symbol.length) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(symbol)?.[0] ?? symbol[at]!;
    at += piece.length;
    if (/^\d/.test(piece)) {
      const part = symbol.slice(at, at + Number(piece));
      at += part.length;
      if (depth === top && !RUST_HASH.test(part)) parts.push(part);
    } else if (OPENS.test(piece) && !(piece === 'L' && depth === top)) depth++;
    else if (piece === 'E') depth--;
    else if (depth === top && /^(?:[a-z]|[CD]\d)$/.test(piece) && parts.length > 0) parts.push(parts.pop() + piece);
    if (depth <= 0 && parts.length > 0 && !(top === 0 && symbol[at] === 'I')) break;
  }
  const bare = parts.at(-1);
  return bare === undefined ? undefined : { instance: symbol.slice(0, at), qualified: parts.join('::'), bare };
}

export function baseNames(symbol: string): BaseNames {
  const prefix = ITANIUM.exec(symbol)?.[0];
  const mangled = prefix && itanium(symbol, prefix.length);
  if (mangled) return mangled;
  const bare = MSVC.exec(symbol)?.[1];
  if (bare) return { instance: symbol.split('@@', 1)[0]!, qualified: symbol.split('@@', 1)[0]!, bare };
  // Compilers name their copies of a function `f.constprop.0` and `f.isra.1`.
  const plain = symbol.replace(/\.(?:constprop|isra|part|llvm|specialized)\..*/, '');
  return { instance: plain, qualified: plain, bare: plain };
}
