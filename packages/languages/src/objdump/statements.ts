import { cached } from '@asmgold/base';
import { withoutUnusedLabels } from '../listing/labels.js';
import { markMnemonic } from '../listing/operation.js';
import { mention, plain, quiet, reference } from '../listing/tokens.js';
import type { Local, Statement, Token } from '../view.js';
import type { Block, Row } from './blocks.js';
import { UNTOLD, withoutDistance } from './encodings.js';
import { piecesOf } from './places.js';
import { RELAXABLE, symbolOfRelocation, type Target } from './targets.js';

export interface Context {
  targets: Map<Row, Target>;
  /** Rows whose address the linker is yet to fill in, so that objdump's account of it is empty. */
  unfilled: Set<Row>;
  nameAt(symbol: string, base: bigint | undefined): string;
  /** Labels that a symbol other than their own uses, which therefore keep their names. */
  sharedLabels: Set<string>;
  withBytes: boolean;
  /** Tokens by the text of their instruction, since most instructions recur. */
  known: Map<string, Token[]>;
  /** The same with their encodings, by those. */
  encoded: Map<string, { text: string; tokens: Token[] }>;
}

function instructionTokens(text: string): Token[] {
  const tokens = piecesOf(text).map(plain);
  return tokens.length > 0 ? markMnemonic(tokens) : tokens;
}

/** A symbol's statements. Branches within it go to labels, so that one new instruction moves no others. */
export function bodyOf(
  block: Block,
  { targets, unfilled, nameAt, sharedLabels, withBytes, known, encoded }: Context,
): Statement[] {
  const starts = new Set<bigint | undefined>();
  const written = new Map<string, Local>();
  for (const { kind, text, address } of block.rows) {
    if (kind === 'instruction') starts.add(address);
    else if (kind === 'label' && !sharedLabels.has(text)) written.set(text, { name: text, type: 'label' });
  }
  const placed = new Map<bigint | undefined, Local>();
  const named = (name: string, defines = false) =>
    written.has(name) ? mention(written.get(name)!, defines) : reference(name);

  function destination({ address, symbol, offset, base }: Target): Token[] {
    const isInside = offset !== '' && symbol === block.name && base === block.address && address !== undefined;
    if (isInside && (starts.has(address) || address === block.end))
      return [mention(cached(placed, address, () => ({ name: `.L${address - base!}`, type: 'label' })))];
    return [written.has(symbol) ? named(symbol) : reference(nameAt(symbol, base))].concat(
      offset === '' ? [] : plain(offset),
    );
  }

  function codeTokens(row: Row): Token[] {
    const target = targets.get(row);
    const text = target?.before ?? row.text;
    const tokens = cached(known, text, () => instructionTokens(text));
    if (!target || unfilled.has(row)) return tokens;
    const rest = target.after === '' ? [] : piecesOf(target.after).map(plain);
    return tokens.concat(plain(' <'), destination(target), plain(rest.length > 0 ? '> ' : '>'), rest);
  }

  const withEncoding = (row: Row, text: string) =>
    codeTokens(row).concat(quiet([{ text, role: 'literal', quiet: true }]));

  function tokensOf(row: Row): Token[] {
    const { kind, text, bytes, address } = row;
    if (kind === 'label') return [named(text, true), plain(':')];
    if (kind === 'relocation') {
      const [type = ''] = text.split(/\s/, 1);
      const [symbol, value] = [symbolOfRelocation(text), text.slice(type.length).trimStart()];
      // The instruction shows where it leads, which a label's name does not.
      if (RELAXABLE.test(type) && symbol.startsWith('.L'))
        return [plain(type), plain(' .L'), plain(value.slice(symbol.length))];
      return [plain(type), plain(' '), named(symbol), plain(value.slice(symbol.length))];
    }
    if (!withBytes || bytes === '' || text.startsWith(UNTOLD)) return codeTokens(row);
    const target = targets.get(row);
    if (target) {
      const reached = unfilled.has(row) || address === undefined ? undefined : target.address;
      return withEncoding(row, reached === undefined ? bytes : withoutDistance(bytes, address!, reached));
    }
    const earlier = encoded.get(bytes);
    if (earlier?.text === text) return earlier.tokens;
    const tokens = withEncoding(row, bytes);
    encoded.set(bytes, { text, tokens });
    return tokens;
  }

  const statements = block.rows.map((row) => ({ line: row.line, tokens: tokensOf(row), source: row.source }));
  const labelled: Statement[] = [];
  block.rows.forEach(({ kind, address, line }, index) => {
    const label = kind === 'instruction' ? placed.get(address) : undefined;
    if (label) labelled.push({ line, tokens: [mention(label, true), plain(':')] });
    labelled.push(statements[index]!);
  });
  const last = placed.get(block.end);
  if (last) labelled.push({ line: block.rows.at(-1)!.line, tokens: [mention(last, true), plain(':')] });
  // A label that was placed here is used.
  return written.size === 0 ? labelled : withoutUnusedLabels(labelled);
}
