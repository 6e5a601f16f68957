import { type Both, cached } from '@asmgold/base';
import type { Edit, Item, Language, Statement, Token } from '@asmgold/languages';
import { type KeyOf, statementsOf } from '@asmgold/languages';
import type { Aligned, Alignment } from '../alignment.js';
import { hunksOf } from './hunks.js';
import { namer } from './namer.js';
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

const haveSameText = (olds: Token[], news: Token[]) =>
  olds.length === news.length && olds.every(({ text }, at) => text === news[at]!.text);

/** Puts statements of the new side in the old side's names. */
function translator(alignment: Alignment, keyOf: KeyOf): (statement: Statement) => Statement {
  const nameOf = namer(alignment);
  const respell = (token: Token): Token => {
    const text = token.local ? nameOf(token.local) : token.refers ? keyOf(token.text, 'new') : token.text;
    return text === token.text ? token : { ...token, text };
  };
  return (statement) => ({ ...statement, tokens: statement.tokens.map(respell) });
}

/** A marked statement and its partner, as their rows show them. */
interface Printed {
  edit: Edit;
  readsAlike: boolean;
  segments: Both<Segment[]>;
}

/** The marked statements with their context, the new side in the old side's names. */
export function reviewHunks(alignment: Alignment, keyOf: KeyOf, { describe, note }: ReadingAids): Hunk[] {
  const translated = translator(alignment, keyOf);

  function printPair({ mark, statement, partner, moved }: Aligned): Printed {
    const old = mark === '-' ? statement : partner;
    const written = mark === '-' ? partner : statement;
    const now = written && translated(written);
    const withQuiet = !!old && !!now && haveSameText(loudTokens(old.tokens), loudTokens(now.tokens));
    const segments = {
      old: old ? segmentsOf(old, note, withQuiet) : [],
      new: now ? segmentsOf(now, note, withQuiet) : [],
    };
    if (partner && !moved) flagDifferences(segments);
    const readsAlike = withQuiet && haveSameText(old.tokens, now.tokens);
    return { edit: { old, new: now }, readsAlike, segments };
  }

  // By the new statement, where there is one.
  const pairs = new Map<Statement, Printed>();
  const printed = (aligned: Aligned) =>
    cached(pairs, (aligned.mark === '-' && aligned.partner) || aligned.statement, () => printPair(aligned));

  function print(aligned: Aligned): Row {
    const { mark, moved, reason } = aligned;
    if (mark === ' ') return rowOf(aligned, segmentsOf(aligned.statement));
    const { segments, readsAlike } = printed(aligned);
    const row = rowOf(aligned, mark === '-' ? segments.old : segments.new);
    const why = reason ?? (moved ? 'moved up to its use' : undefined);
    if (mark === '+' && why !== undefined && readsAlike) row.why = why;
    return row;
  }

  function changesOf(shown: Aligned[]): string[] {
    const edits: Edit[] = [];
    const reasons: string[] = [];
    let isPlain = false;
    for (const aligned of shown) {
      const { mark, partner, moved, reason, steers, hasMarkedUser } = aligned;
      if (mark === ' ' || (mark === '-' && partner && !moved)) continue;
      const { edit, readsAlike } = printed(aligned);
      if (!readsAlike && (mark === '+' || !partner)) edits.push({ old: edit.old, new: edit.new, hasMarkedUser });
      if (reason && (readsAlike || steers)) reasons.push(reason);
      else if (!readsAlike) isPlain = true;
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
