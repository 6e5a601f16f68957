import type { Hunk } from '@asmgold/align';
import { counted, groupBy, printable } from '@asmgold/base';
import type { DiffResult, FileDiff, ItemDiff } from '@asmgold/diff';
import { feedOf, inReadingOrder } from '../excerpt.js';
import { factsOf } from '../explain.js';
import type { Fact } from '../fact.js';
import { diffStat, fileTitle, isShown, itemsOf, type Located, statusOf } from '../items.js';
import { type Label, labeller } from '../labels.js';
import { labelOf } from '../names.js';
import type { RenderOptions } from '../options.js';
import { outline, worstFilesFirst, worstFirst } from '../outline.js';
import { type ShownRow, showHunk } from '../shown-hunk.js';
import { summarize } from '../summary.js';
import { fileNamer, pathOf } from '../wording.js';
import { measureChurn } from './churn.js';
import type { Page, PageEntry, PageHunk, PageOutput, PageRow } from './model.js';
import { RULE_MEANINGS } from './rules.js';

type Content = Omit<PageEntry, 'id' | 'file' | 'group'>;

interface Context extends RenderOptions {
  shortName: Label;
  /** For a sentence that several items have, how many. */
  recurrences: Map<string, number>;
}

function pageRow({ mark, segments, oldLine, newLine, note }: ShownRow): PageRow {
  const edits: [number, number][] = [];
  let text = '';
  for (const segment of segments) {
    if (segment.differs) edits.push([text.length, text.length + segment.text.length]);
    text += segment.text;
  }
  return { mark, text, oldLine, newLine, edits: edits.length > 0 ? edits : undefined, note: note || undefined };
}

function pageHunks(hunks: Hunk[], options: RenderOptions): PageHunk[] {
  return hunks.map((hunk) => {
    const { title, rows } = showHunk(hunk, options);
    return {
      title,
      rows: rows.map(pageRow),
      feeds: feedOf(hunk) === 'value' || undefined,
    };
  });
}

function pageFact({ text, code, ...rest }: Fact, { recurrences }: Context): Fact {
  const others = (recurrences.get(text) ?? 1) - 1;
  const also = others > 0 ? ` (as in ${counted(others, 'other')})` : '';
  return { ...rest, text: printable(text) + also, code: code && printable(code) };
}

function outputsOf({ behaviour }: ItemDiff): PageOutput[] | undefined {
  if (behaviour?.kind !== 'differs' || behaviour.difference.kind !== 'value') return undefined;
  return behaviour.difference.outputs.map((output) => ({ ...output, name: printable(output.name) }));
}

function itemContent({ file, item }: Located, context: Context): Content {
  return {
    symbol: printable(item.name),
    module: item.module && printable(item.module),
    name: printable(labelOf(item, 600, context)),
    shortName: printable(context.shortName(item)),
    kind: item.kind,
    verdict: item.verdict,
    status: statusOf(item),
    stat: diffStat(item.hunks),
    facts: factsOf({ file, item: { ...item, rules: [] } }, context).map((fact) => pageFact(fact, context)),
    outputs: outputsOf(item),
    rules: item.rules.map((name) => [name, RULE_MEANINGS.get(name)]),
    causes: item.reasons.flatMap((reason) => (reason.kind === 'dependency' ? reason.names.map(printable) : [])),
    hunks: pageHunks(inReadingOrder(item.hunks), context),
    raw: item.raw && pageHunks(item.raw, context),
  };
}

function outsideContent({ raw = [] }: FileDiff, options: RenderOptions): Content {
  const name = 'Outside functions';
  const blank = { kind: '', stat: 'raw', facts: [], rules: [], causes: [], hunks: [] };
  return { ...blank, symbol: name, name, shortName: name, status: 'outside', raw: pageHunks(raw, options) };
}

export function pageOf(result: DiffResult, { demangle, headline }: RenderOptions): Page {
  const options = { demangle };
  const files = worstFilesFirst(result.files);
  const numbers = new Map(files.map((file, index) => [file, index]));
  const { entries: changes, repeated } = outline(files, options);
  const context = {
    ...options,
    shortName: labeller(files.flatMap(itemsOf), 36, options),
    recurrences: new Map(repeated.map(({ cause, places }) => [cause.title, places.length])),
  };
  const entries: PageEntry[] = [];
  const add = (file: FileDiff, content: Content, group?: number) =>
    entries.push({ id: entries.length, file: numbers.get(file)!, group, ...content });
  for (const change of changes) {
    const group = change.repeats.length > 0 ? entries.length : undefined;
    for (const each of [change, ...change.repeats]) add(each.file, itemContent(each, context), group);
  }
  const churn = groupBy(
    worstFirst(files, (item) => !isShown(item, options)),
    ({ file }) => file,
  );
  for (const file of files) {
    for (const each of churn.get(file) ?? []) add(file, itemContent(each, context));
    if (file.raw?.length) add(file, outsideContent(file, options));
  }
  const fileName = fileNamer(files);
  return {
    summary: headline ?? summarize(files, result.skipped),
    churn: measureChurn(files),
    files: files.map((file) => ({
      path: printable(pathOf(file)),
      name: printable(fileName(file)),
      title: printable(fileTitle(file)),
      notes: file.notes.map(printable),
      error: file.error && printable(file.error),
    })),
    entries,
  };
}
