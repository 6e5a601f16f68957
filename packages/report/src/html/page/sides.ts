import { type Both, both } from '@asmgold/base';
import type { PageRow } from '../model.js';
import { tokenize } from './tokens.js';

/** One line of the side-by-side view. */
export type Pair = Both<PageRow | undefined>;

/** Sets removals against additions. An edited statement, which comes just before its partner, gets a line with it. */
export function sideBySide(rows: readonly PageRow[]): Pair[] {
  const pairs: Pair[] = [];
  let run = { '-': [] as PageRow[], '+': [] as PageRow[] };
  const endRun = () => {
    const length = Math.max(run['-'].length, run['+'].length);
    for (let index = 0; index < length; index++) pairs.push({ old: run['-'][index], new: run['+'][index] });
    run = { '-': [], '+': [] };
  };
  for (const row of rows) {
    if (row.mark === ' ' || (row.edits && row.mark === '-')) endRun();
    if (row.mark === ' ') pairs.push({ old: row, new: row });
    else run[row.mark].push(row);
    if (row.edits && row.mark === '+') endRun();
  }
  endRun();
  return pairs;
}

/** Marks the tokens in which two raw lines of the same shape differ. */
export function withTokenEdits(pair: Pair): Pair {
  if (!pair.old || !pair.new || pair.old === pair.new) return pair;
  const tokens = both((side) => tokenize(pair[side]!.text));
  if (tokens.old.length !== tokens.new.length) return pair;
  return both((side) => {
    let end = 0;
    const edits = tokens[side].flatMap(({ text }, index): [number, number][] => {
      end += text.length;
      return tokens.old[index]!.text === tokens.new[index]!.text ? [] : [[end - text.length, end]];
    });
    return { ...pair[side]!, edits };
  });
}
