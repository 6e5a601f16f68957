import type { Codes } from '../characters.js';
import { directivesOf } from '../syntax/gnu.js';
import { Trait } from './listing.js';

/** Data that Compiler Explorer does not know as such, and so removes from under a label. */
const NOT_DATA = /^\.(?:[su]leb128|sec|rva|gp|incbin|tc|nops)/;
const bare = (names: string[]) => names.map((name) => name.slice(1)).join(' ');

// Directives are known by how they start, so `.dc` covers `.dc.l` and `.dcb.w`.
const PREFIXES: [trait: number, prefixes: string][] = [
  [Trait.Data, `${bare(directivesOf('data').filter((name) => !NOT_DATA.test(name)))} dc ds`],
  [Trait.Export, 'globl global GLB export weak'],
  [Trait.FunctionType, 'type proc'],
  [Trait.Alias, 'set'],
  [Trait.SourceFile, 'file cv_file'],
  [Trait.SourceLine, 'loc cv_loc d2line dbg stabn'],
];

// A trie: `next[node * 128 + character]` is a child, or 0; `leaves[node]` is a trait, or 0.
const next = new Uint8Array(256 * 128);
const leaves = new Int32Array(256);
let nodeCount = 1;
for (const [trait, prefixes] of PREFIXES) {
  for (const prefix of prefixes.split(' ')) {
    let node = 0;
    for (const letter of prefix) node = next[node * 128 + letter.charCodeAt(0)] ||= nodeCount++;
    leaves[node] = trait;
  }
}

/** The trait that the name of the directive at `dot` suggests, or 0. Its operands may yet rule it out. */
export function directiveTrait(codes: Codes, dot: number): number {
  let node = 0;
  for (let at = dot + 1; leaves[node] === 0; at++) {
    const code = codes[at]!;
    node = code < 128 ? next[node * 128 + code]! : 0;
    if (node === 0) break;
  }
  return leaves[node]!;
}
