import { cached } from '@asmgold/base';
import { readSassRow, SASS_POSITION, SASS_WORD } from '@asmgold/filters/syntax/sass';
import { BLANK, type Syntax, splitLines } from '../listing/split.js';
import { plain, quiet } from '../listing/tokens.js';
import type { Unseen } from '../unseen.js';
import type { Local, Statement, Token } from '../view.js';
import { decodeWords, type Encoding, PRINTED_ENCODING } from './encodings.js';
import { LABEL, type Line } from './layout.js';

export interface Context {
  /** For a word that is no operation. */
  tokensOf(word: string): Token[];
  /** A label for the place that a branch gives by its address. */
  newLabel(address: number): Local;
  without: ReadonlySet<Unseen>;
}

interface Row {
  line: number;
  pieces: string[];
  address?: number;
  label?: string;
  /** The encoding as it is listed, or else as the normal form has it. */
  words: string[];
  printed?: Encoding;
  source?: string;
}

export const WORD = /[\w.$\u0080-\uffff]+/g;
const SYNTAX: Syntax = {
  word: new RegExp(WORD.source, 'y'),
  isAssembly: true,
  startsComment: (line, at) => line.startsWith('//', at),
};
const TAKES_TARGET = /^(?:BRA|BSSY|CAL|CALL\.REL|RET\.REL|LEPC|SSY|PBK|PCNT|PRET|WARPSYNC\.COLLECTIVE)(?:\.|$)/;
/** Before sm_70, one word schedules several instructions, and has a line to itself. */
export const SCHEDULE_WORD = '.schedule';

function piecesOf(text: string): string[] {
  const pieces = splitLines(text, SYNTAX, undefined)[0]?.pieces ?? [];
  if (pieces.at(-1) === ';') pieces.length -= pieces.at(-2) === BLANK ? 2 : 1;
  return pieces;
}

function readRows(lines: Line[], without: Context['without']): Row[] {
  const rows: Row[] = [];
  let source: string | undefined;
  for (const { line, text: written } of lines) {
    if (written.startsWith('//')) {
      source = SASS_POSITION.exec(written)?.slice(1).join(':') ?? source;
      continue;
    }
    const { address, schedule, text = written } = readSassRow(written) ?? {};
    const isData = text.startsWith('.');
    const word = isData ? null : SASS_WORD.exec(text);
    const printed = isData || word ? null : PRINTED_ENCODING.exec(text);
    const pieces = piecesOf(text.replace((word ?? printed)?.[0] ?? '', ''));
    const last = rows.at(-1);
    if (pieces.length > 0) {
      if (pieces[0] === SCHEDULE_WORD && without.has('scheduling')) continue;
      const encoding = { schedule: schedule ?? printed?.[1], bits: printed?.[2] };
      rows.push({
        line,
        pieces,
        address,
        label: LABEL.exec(text)?.[1],
        words: word?.slice(1) ?? [],
        printed: encoding,
        source,
      });
    } else if (word && last?.words.length === 1 && last.address! % 16 === 0) last.words.push(word[1]!);
    else if (word && !without.has('scheduling'))
      rows.push({ line, pieces: [SCHEDULE_WORD, BLANK, `0x${word[1]}`], words: [] });
  }
  return rows;
}

/** After the brace of a dual issue and the guard. */
function operationIndex(pieces: string[]): number {
  const start = pieces[0] === '{' ? 2 : 0;
  return pieces[start] === '@' ? pieces.indexOf(BLANK, start) + 1 : start;
}

const operations = new Map<string, Token[]>();
const operationTokens = (word: string) =>
  cached(operations, word, () =>
    word.split(/(?=\.)/).map((text, index): Token => ({ text, role: index === 0 ? 'opcode' : 'modifier' })),
  );

export const isSchedule = (token: Token) => token.quiet === true && token.role === 'modifier';

function encodingTokens({ schedule, bits }: Encoding, without: Context['without']): Token[] {
  const parts: Token[] = [];
  if (schedule && !without.has('scheduling')) parts.push({ text: schedule, role: 'modifier', quiet: true });
  if (bits && !without.has('encodings')) parts.push({ text: bits, role: 'literal', quiet: true });
  return parts.length === 0 ? [] : quiet(parts);
}

/** One section's statements. Branches go to labels, so that one new instruction moves no others. */
export function readStatements(lines: Line[], { tokensOf, newLabel, without }: Context): Statement[] {
  const rows = readRows(lines, without);
  const addresses = new Set(rows.map(({ address }) => address));
  const labelAddresses = new Map<string, number | undefined>();
  let following: number | undefined;
  for (const { address, label } of rows.toReversed()) {
    following = address ?? following;
    if (label !== undefined) labelAddresses.set(label, following);
  }

  const placed = new Map<number | undefined, Local>();
  const statements = rows.map(({ line, pieces, address, label, words, printed = {}, source }): Statement => {
    if (label !== undefined) {
      const name = tokensOf(label).map((token) => (token.local ? { ...token, defines: true } : token));
      return { line, tokens: name.concat(plain(':')) };
    }
    const operation = pieces[0]!.startsWith('.') ? -1 : operationIndex(pieces);
    const tokens: Token[] = [];
    for (const [at, piece] of pieces.entries())
      tokens.push(...(at === operation ? operationTokens(piece) : tokensOf(piece)));
    if (operation === -1) return { line, tokens };

    let target = pieces.at(-4) === '`' ? labelAddresses.get(pieces.at(-2)!) : undefined;
    const last = pieces.at(-1)!;
    const givesAddress =
      TAKES_TARGET.test(pieces[operation] ?? '') && pieces.at(-2) === BLANK && /^0x[\da-f]+$/.test(last);
    if (givesAddress && addresses.has(Number(last))) {
      target = Number(last);
      const local = cached(placed, target, () => newLabel(Number(last)));
      tokens.splice(
        -1,
        1,
        plain('`'),
        plain('('),
        { text: local.name, role: 'label', local, defines: false },
        plain(')'),
      );
    }
    const reach = target === undefined || address === undefined ? undefined : target - address;
    const encoding = words.length > 0 ? decodeWords(words, reach) : printed;
    return { line, tokens: tokens.concat(encodingTokens(encoding, without)), source };
  });
  return statements.flatMap((statement, index) => {
    const local = placed.get(rows[index]!.address);
    if (!local) return statement;
    const definition: Token = { text: local.name, role: 'label', local, defines: true };
    return [{ line: statement.line, tokens: [definition, plain(':')] }, statement];
  });
}
