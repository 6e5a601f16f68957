import { type Both, both, SIDES } from '@asmgold/base';
import type { Language, Statement, Token } from '@asmgold/languages';
import { commonSubsequence } from '../sequence.js';
import type { Segment } from './rows.js';

export const loudTokens = (tokens: Token[]) => tokens.filter(({ quiet }) => !quiet);

export function segmentsOf(statement: Statement, note?: Language['note'], withQuiet = false): Segment[] {
  return (withQuiet ? statement.tokens : loudTokens(statement.tokens)).map((token) => {
    const segment: Segment = { text: token.text, role: token.role };
    if (token.local) segment.local = true;
    const text = note?.(token, statement);
    if (text !== undefined) segment.note = text;
    return segment;
  });
}

/** Flags where two partners differ. One that only lacks something gets an empty segment there, so both have a flag. */
export function flagDifferences(sides: Both<Segment[]>): void {
  const texts = both((side) => sides[side].map(({ text }) => text));
  const isSameForm =
    sides.old.length === sides.new.length && sides.old.every(({ role }, index) => role === sides.new[index]!.role);
  const matches = isSameForm
    ? texts.old.flatMap((text, index) => (text === texts.new[index] ? { old: index, new: index } : []))
    : commonSubsequence(texts.old, texts.new);
  if (SIDES.every((side) => sides[side].length === matches.length)) return;
  const parting = matches.findIndex((match, nth) => match.old !== nth || match.new !== nth);
  for (const side of SIDES) {
    const segments = sides[side];
    const same = new Set(matches.map((match) => match[side]));
    if (same.size === segments.length) {
      segments.splice(parting === -1 ? segments.length : parting, 0, { text: '', role: 'plain', differs: true });
    } else for (const [index, segment] of segments.entries()) if (!same.has(index)) segment.differs = true;
  }
}

/** Joins runs of punctuation, which keeps a large result small. */
export function compact(segments: Segment[]): Segment[] {
  const joined: Segment[] = [];
  for (const segment of segments) {
    const last = joined.at(-1);
    if (last?.role === 'plain' && segment.role === 'plain' && last.differs === segment.differs)
      last.text += segment.text;
    else joined.push(segment);
  }
  return joined;
}
