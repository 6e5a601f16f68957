import { append, cached } from '@asmgold/base';
import type { Item, Language, Statement, Token } from '@asmgold/languages';
import { type KeyOf, statementsOf, textOf } from '@asmgold/languages';
import type { Alignment } from '../align.js';
import { backboneOf, inOldOrder } from '../layout.js';
import { namer } from '../naming.js';
import type { Node } from '../nodes.js';
import { type Entry, hunksOf } from './hunks.js';
import type { Hunk, Row, Segment } from './rows.js';
import { compact, flagDifferences, loudTokens, segmentsOf } from './segments.js';

export type Wording = Pick<Language, 'describe' | 'note'>;

interface NodeEntry extends Entry {
  node: Node;
}

function rowOf({ mark, oldLine, newLine }: Entry, { source }: Statement, segments: Segment[]): Row {
  const row: Row = { mark, segments: compact(segments) };
  if (oldLine !== undefined) row.oldLine = oldLine;
  if (newLine !== undefined) row.newLine = newLine;
  if (source !== undefined) row.source = source;
  return row;
}

const readAlike = (before: Statement | undefined, after: Statement | undefined) =>
  before !== undefined && after !== undefined && textOf(before) === textOf(after);

/** Moves each new statement up to the first that uses its result, so that it is read first. No effect is passed. */
function raiseToUsers(places: Map<Node, number>, before: Node[]): void {
  let lastEffect = -1;
  const effectsUpTo = before.map((node) => {
    if (node.kind === 'effect' || node.kind === 'label' || node.step.targets) lastEffect = node.index;
    return lastEffect;
  });
  for (const [node, place] of [...places].reverse()) {
    if (node.partner || (node.kind !== 'pure' && node.kind !== 'load')) continue;
    for (const user of node.writes[0]?.users ?? []) {
      const above = user.partner ? user.partner.index - 1 : places.get(user);
      if (above === undefined || user.run !== node.run || above < (effectsUpTo[place] ?? -1)) continue;
      places.set(node, Math.min(places.get(node)!, above));
    }
  }
}

/** The old side in its own order, with each marked statement of the new side beside its partner or its neighbours. */
function entriesOf({ graphs: [before, after], marks }: Alignment): NodeEntry[] {
  const ordered = inOldOrder(after);
  const backbone = new Set(backboneOf(ordered.filter((node) => !marks.moved.has(node))));
  // After which statement of the old side each is shown.
  const places = new Map<Node, number>();
  let anchor = -1;
  for (const node of ordered) {
    if (backbone.has(node)) anchor = node.partner!.index;
    if (!marks.has(node)) continue;
    places.set(node, node.partner && !marks.moved.has(node) ? node.partner.index : anchor);
  }
  raiseToUsers(places, before.nodes);
  const additions = new Map<number, NodeEntry[]>();
  for (const [node, place] of places) append(additions, place, { node, mark: '+', newLine: node.statement!.line });
  const entries = additions.get(-1) ?? [];

  for (const node of before.nodes) {
    const oldLine = node.statement!.line;
    const newLine = node.partner?.statement?.line;
    entries.push(marks.has(node) ? { node, mark: '-', oldLine } : { node, mark: ' ', oldLine, newLine });
    for (const entry of additions.get(node.index) ?? []) entries.push(entry);
  }
  return entries;
}

/** The marked statements with their context, the new side in the old side's names. */
export function reviewHunks(alignment: Alignment, keyOf: KeyOf, { describe, note }: Wording): Hunk[] {
  const { graphs, marks, oldLocals } = alignment;
  const oldNames = new Set<string>();
  for (const { statement } of graphs[0].nodes) {
    for (const { local } of statement!.tokens) if (local) oldNames.add(local.name);
  }
  const nameOf = namer(oldNames, oldLocals);
  const respell = (token: Token): Token => {
    const text = token.local ? nameOf(token.local) : token.refers ? keyOf(token.text, 'new') : token.text;
    return text === token.text ? token : { ...token, text };
  };
  const translations = new Map<Node, Statement>();
  const translated = (node: Node) =>
    cached(translations, node, () => ({ ...node.statement!, tokens: node.statement!.tokens.map(respell) }));
  const sidesOf = ({ node, mark }: NodeEntry) => {
    const [before, after] = mark === '-' ? [node, node.partner] : [node.partner, node];
    return [before?.statement, after && translated(after)] as const;
  };
  const reasonFor = (node: Node) => marks.reasons.get(node) ?? (node.partner && marks.reasons.get(node.partner));

  function print(entry: NodeEntry): Row {
    const { node, mark } = entry;
    if (mark === ' ')
      return rowOf(entry, node.partner?.statement ?? node.statement!, segmentsOf(node.statement!.tokens));
    const statements = sidesOf(entry);
    const [oldLoud, newLoud] = statements.map((it) => it && { ...it, tokens: loudTokens(it.tokens) });
    const withQuiet = readAlike(oldLoud, newLoud);
    const [before, after] = statements.map((statement) => statement && segmentsOf(statement.tokens, note, withQuiet));
    if (before && after && !marks.moved.has(node)) flagDifferences(before, after);
    const row = rowOf(entry, node.statement!, (mark === '-' ? before : after)!);
    const why = mark === '+' && readAlike(...statements) ? reasonFor(node) : undefined;
    return why === undefined ? row : { ...row, why };
  }

  function changesOf(entry: NodeEntry): string[] {
    const { node, mark } = entry;
    if (mark === ' ' || (mark === '-' && node.partner && !marks.moved.has(node))) return [];
    const [before, after] = sidesOf(entry);
    const readsAlike = readAlike(before, after);
    const reason = reasonFor(node);
    const named = readsAlike ? [] : (describe?.(before, after) ?? []);
    return reason && (readsAlike || marks.moved.has(node) || node.step.targets) ? [...named, reason] : named;
  }

  return hunksOf(entriesOf(alignment), print, changesOf);
}

/** An item that is on one side only. */
export function wholeHunks(item: Item, mark: '-' | '+', { note }: Wording): Hunk[] {
  const side = mark === '-' ? 'oldLine' : 'newLine';
  const entries = statementsOf(item).map((statement) => ({ statement, mark, [side]: statement.line }));
  return hunksOf(entries, (entry) => rowOf(entry, entry.statement, segmentsOf(entry.statement.tokens, note)));
}
