import type { Hunk } from '@asmgold/align';
import type { DiffResult, ItemDiff } from '@asmgold/diff';
import { feedOf } from './excerpt.js';
import { markedRows, rowText } from './items.js';

function hunkJson(hunk: Hunk) {
  const { rows, ...rest } = hunk;
  const sources = new Set(markedRows([hunk]).flatMap(({ source }) => source ?? []));
  return { ...rest, feeds: feedOf(hunk), sources: [...sources], lines: rows.map((row) => row.mark + rowText(row)) };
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
