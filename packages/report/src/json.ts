import type { Hunk } from '@asmgold/align';
import type { DiffResult, ItemDiff } from '@asmgold/diff';
import { markedRows, rowText } from './items.js';

function hunkJson(hunk: Hunk) {
  const { rows, ...rest } = hunk;
  const marked = markedRows([hunk]);
  const sources = new Set(marked.flatMap(({ source }) => source ?? []));
  const feeds = (['value', 'place'] as const).find((role) => marked.some((row) => row.feeds?.role === role));
  return { ...rest, feeds, sources: [...sources], lines: rows.map((row) => row.mark + rowText(row)) };
}

const itemJson = (item: ItemDiff) => ({ ...item, hunks: item.hunks.map(hunkJson), raw: undefined });

/** The result model as it is, but for rows, which become text. */
export function renderJson(result: DiffResult): string {
  const files = result.files.map((file) => ({
    ...file,
    functions: file.functions.map(itemJson),
    items: file.items.map(itemJson),
    raw: undefined,
  }));
  return `${JSON.stringify({ ...result, files }, null, 2)}\n`;
}
