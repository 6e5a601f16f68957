import { both, cached } from '@asmgold/base';
import type { Edit, Item, Language, Statement, Token } from '@asmgold/languages';
import { type KeyOf, statementsOf, textOf } from '@asmgold/languages';
import type { Aligned, Alignment } from '../alignment.js';
import { namer } from '../match/naming.js';
import { hunksOf } from './hunks.js';
import type { Hunk, Row, Segment } from './rows.js';
import { compact, flagDifferences, loudTokens, segmentsOf } from './segments.js';

export type ReadingAids = Pick<Language, 'describe' | 'note'>;

function rowOf({ mark, statement, partner, inHeader }: Aligned, segments: Segment[]): Row {
  const row: Row = { mark, segments: compact(segments) };
  const newStatement = mark === '+' ? statement : mark === ' ' ? partner : undefined;
  const { source } = newStatement ?? statement;
  if (mark !== '+') row.oldLine = statement.line;
  if (newStatement) row.newLine = newStatement.line;
  if (source !== undefined) row.source = source;
  if (inHeader) row.inHeader = true;
  return row;
}

const readsAlike = (edit: Edit, tokensOf = (tokens: Token[]) => tokens) =>
  edit.old !== undefined &&
  edit.new !== undefined &&
  textOf({ ...edit.old, tokens: tokensOf(edit.old.tokens) }) ===
    textOf({ ...edit.new, tokens: tokensOf(edit.new.tokens) });

/** Puts statements of the new side in the old side's names. */
function translator({ listing, oldLocals }: Alignment, keyOf: KeyOf): (statement: Statement) => Statement {
  const nameOf = namer(oldLocals, () => listing.flatMap(({ mark, statement }) => (mark === '+' ? [] : statement)));
  const respell = (token: Token): Token => {
    const text = token.local ? nameOf(token.local) : token.refers ? keyOf(token.text, 'new') : token.text;
    return text === token.text ? token : { ...token, text };
  };
  const translations = new Map<Statement, Statement>();
  return (statement) =>
    cached(translations, statement, () => ({ ...statement, tokens: statement.tokens.map(respell) }));
}

/** The marked statements with their context, the new side in the old side's names. */
export function reviewHunks(alignment: Alignment, keyOf: KeyOf, { describe, note }: ReadingAids): Hunk[] {
  const translated = translator(alignment, keyOf);
  const editOf = ({ mark, statement, partner }: Aligned): Edit =>
    mark === '-'
      ? { old: statement, new: partner && translated(partner) }
      : { old: partner, new: translated(statement) };

  function print(aligned: Aligned): Row {
    const { mark, moved, reason } = aligned;
    if (mark === ' ') return rowOf(aligned, segmentsOf(aligned.statement));
    const edit = editOf(aligned);
    const withQuiet = readsAlike(edit, loudTokens);
    const segments = both((side) => (edit[side] ? segmentsOf(edit[side], note, withQuiet) : []));
    if (aligned.partner && !moved) flagDifferences(segments);
    const row = rowOf(aligned, segments[mark === '-' ? 'old' : 'new']);
    const why = reason ?? (moved ? 'moved up to its use' : undefined);
    return mark === '+' && why !== undefined && readsAlike(edit) ? { ...row, why } : row;
  }

  function changesOf(shown: Aligned[]): string[] {
    const edits: Edit[] = [];
    const reasons: string[] = [];
    let isPlain = false;
    for (const aligned of shown) {
      const { mark, partner, moved, reason, steers, hasMarkedUser } = aligned;
      if (mark === ' ' || (mark === '-' && partner && !moved)) continue;
      const edit = editOf(aligned);
      const isAlike = readsAlike(edit);
      if (!isAlike && (mark === '+' || !partner)) edits.push({ ...edit, hasMarkedUser });
      if (reason && (isAlike || steers)) reasons.push(reason);
      else if (!isAlike) isPlain = true;
    }
    // Where the text itself shows a change, the reason for a statement that reads the same is left to its row.
    return (describe?.(edits) ?? []).concat(isPlain ? [] : reasons);
  }

  return hunksOf(alignment.listing, print, changesOf);
}

/** An item that is on one side only. */
export function wholeHunks(item: Item, mark: '-' | '+', { note }: ReadingAids): Hunk[] {
  const listing = statementsOf(item).map((statement): Aligned => ({ statement, mark }));
  return hunksOf(listing, (aligned) => rowOf(aligned, segmentsOf(aligned.statement, note)));
}
