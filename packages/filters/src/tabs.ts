import { Char, type Codes, codesOf, textOf, withOriginals, wordsOf } from './characters.js';
import { lineEnds, lineStarts } from './text.js';

/** Stretches of a text, each a line without its line feed. */
export interface Lines {
  starts: Int32Array;
  ends: Int32Array;
}

/** Whether any of four bytes is a tab: the subtraction borrows only from a byte that the xor made zero. */
function holdsTab(word: number): boolean {
  const zeroed = word ^ 0x09090909;
  return ((zeroed - 0x01010101) & ~zeroed & 0x80808080) !== 0;
}

/** Gives the end of what it wrote. Compiler Explorer's drift is off, so these are not true tab stops. */
function copyLine(source: DataView, start: number, end: number, target: DataView, from: number): number {
  let to = from;
  let drift = 0;
  for (let at = start; at < end; ) {
    const word = at + 4 <= end ? source.getInt32(at, true) : Char.Tab;
    if (!holdsTab(word)) {
      target.setInt32(to, word, true);
      at += 4;
      to += 4;
    } else if (source.getUint8(at) !== Char.Tab) target.setUint8(to++, source.getUint8(at++));
    else {
      const column = (at++ - start + drift) & 7;
      drift += column - 1;
      target.setInt32(to, 0x20202020);
      target.setInt32(to + 4, 0x20202020);
      to += 8 - column;
    }
  }
  target.setUint8(to, Char.Newline);
  return to;
}

/** Joins lines of a text into a new one with no tabs, and says where each now ends. */
export function layOut(text: string, source: Codes, { starts, ends }: Lines) {
  const words = wordsOf(source);
  const newEnds = new Int32Array(ends.length);
  let given = ends.length;
  for (let line = 0; line < ends.length; line++) given += ends[line]! - starts[line]!;
  // Most lines have a tab or two.
  let buffer = new Uint8Array(given + Math.min(given, 12 * ends.length) + 4096);
  let target = wordsOf(buffer);
  let length = 0;
  for (let line = 0; line < ends.length; line++) {
    const longest = length + (ends[line]! - starts[line]!) * 8 + 1;
    if (longest > buffer.length) {
      const full = buffer;
      buffer = new Uint8Array(Math.max(longest, full.length * 2));
      buffer.set(full);
      target = wordsOf(buffer);
    }
    newEnds[line] = copyLine(words, starts[line]!, ends[line]!, target, length);
    length = newEnds[line]! + 1;
  }
  const codes = buffer.subarray(0, length);
  const original = () => Array.from(ends, (end, line) => text.slice(starts[line], end)).join('');
  return { text: withOriginals(textOf(codes), original), codes, ends: newEnds };
}

/** Expands the tabs of a text that ends with a line feed. */
export function expandTabs(text: string): string {
  const ends = lineEnds(text);
  return layOut(text, codesOf(text), { starts: lineStarts(ends), ends }).text;
}
