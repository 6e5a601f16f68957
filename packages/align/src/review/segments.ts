import { type Both, both, SIDES } from '@asmgold/base';
import type { Language, Statement, Token } from '@asmgold/languages';
import { commonSubsequence } from '../sequence.js';
import type { Segment } from './rows.js';

const isLoud = ({ quiet }: Token) => !quiet;
export const loudTokens = (tokens: Token[]) => (tokens.every(isLoud) ? tokens : tokens.filter(isLoud));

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
  const isSameForm =
    sides.old.length === sides.new.length && sides.old.every(({ role }, index) => role === sides.new[index]!.role);
  if (isSameForm) {
    sides.old.forEach((segment, index) => {
      if (segment.text !== sides.new[index]!.text) segment.differs = sides.new[index]!.differs = true;
    });
    return;
  }
  const texts = both((side) => sides[side].map(({ text }) => text));
  const matches = commonSubsequence(texts.old, texts.new);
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
  let last: Segment | undefined;
  return segments.filter((segment) => {
    if (last?.role === 'plain' && segment.role === 'plain' && last.differs === segment.differs)
      last.text += segment.text;
    else last = segment;
    return last === segment;
  });
}
