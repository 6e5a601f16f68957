import type { Hunk } from '@asmgold/align';
import { printable } from '@asmgold/base';
import type { DiffResult, FileDiff, ItemDiff } from '@asmgold/diff';
import { factsOf } from '../explain.js';
import { diffStat, fileTitle, isShown, itemsOf } from '../items.js';
import { type Label, labeller } from '../labels.js';
import { labelOf } from '../names.js';
import type { RenderOptions } from '../options.js';
import { outline, worstFilesFirst, worstFirst } from '../outline.js';
import { type ShownRow, showHunk } from '../shown-hunk.js';
import { summarize } from '../summary.js';
import { measureChurn } from './churn.js';
import type { Page, PageEntry, PageHunk, PageRow } from './model.js';
import { RULE_MEANINGS } from './rules.js';

type Content = Omit<PageEntry, 'id' | 'file' | 'group'>;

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
  return hunks.map((hunk) => showHunk(hunk, options)).map(({ title, rows }) => ({ title, rows: rows.map(pageRow) }));
}

function itemContent(item: ItemDiff, shortName: Label, options: RenderOptions): Content {
  return {
    symbol: printable(item.name),
    module: item.module && printable(item.module),
    name: printable(labelOf(item, 600, options)),
    shortName: printable(shortName(item)),
    kind: item.kind,
    status: item.verdict,
    stat: diffStat(item.hunks),
    facts: factsOf({ ...item, rules: [] }, options).map((fact) => ({ ...fact, text: printable(fact.text) })),
    rules: item.rules.map((name) => [name, RULE_MEANINGS.get(name)]),
    causes: item.reasons.flatMap((reason) => (reason.kind === 'dependency' ? reason.names.map(printable) : [])),
    hunks: pageHunks(item.hunks, options),
    raw: item.raw && pageHunks(item.raw, options),
  };
}

/** A file's entries in the order of the list; those that share a change are in one group. */
function groupsOf(file: FileDiff, options: RenderOptions): Content[][] {
  const changes = outline(file, options).map(({ item, repeats }) => [item, ...repeats]);
  const churn = worstFirst(itemsOf(file).filter((item) => !isShown(item, options))).map((item) => [item]);
  const shortName = labeller(itemsOf(file), 44, options);
  const groups = changes.concat(churn).map((items) => items.map((item) => itemContent(item, shortName, options)));
  if (file.raw?.length) {
    const name = 'Outside functions';
    const blank = { kind: '', status: 'outside' as const, stat: 'raw', facts: [], rules: [], causes: [], hunks: [] };
    groups.push([{ ...blank, symbol: name, name, shortName: name, raw: pageHunks(file.raw, options) }]);
  }
  return groups;
}

export function pageOf(result: DiffResult, { demangle, headline }: RenderOptions): Page {
  const files = worstFilesFirst(result.files);
  const entries: PageEntry[] = [];
  files.forEach((file, index) => {
    for (const contents of groupsOf(file, { demangle })) {
      const group = contents.length > 1 ? entries.length : undefined;
      for (const content of contents) entries.push({ id: entries.length, file: index, group, ...content });
    }
  });
  return {
    summary: headline ?? summarize(files, result.skipped),
    churn: measureChurn(files),
    files: files.map((file) => ({
      path: printable((file.new ?? file.old)!),
      title: printable(fileTitle(file)),
      notes: file.notes.map(printable),
      error: file.error && printable(file.error),
    })),
    entries,
  };
}
