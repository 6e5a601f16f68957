import { type Both, both, SIDES, tidy } from '@asmgold/base';
import type { DiffOptions, ItemDiff } from '@asmgold/diff';
import { inScratchFolderSync } from '../scratch.js';
import { runTask } from '../tools.js';
import { assemble } from './assemble.js';
import type { AssembleOptions } from './options.js';

/** `texts` are the PTX that `functions` are of. Churn gets its figures too, since ptxas may not take it for churn. */
export function addPtxasCosts(
  functions: ItemDiff[],
  texts: Both<{ file: string; text: string } | null>,
  options: AssembleOptions & Pick<DiffOptions, 'hints'>,
): void {
  const sides = SIDES.filter((side) => texts[side]);
  const sources = sides.map((side) => ({
    file: texts[side]!.file,
    text: tidy(texts[side]!.text),
    hints: options.hints?.[side],
  }));
  const finders = inScratchFolderSync((folder) => runTask(assemble(sources, folder, options), sources.at(-1)!.file));
  for (const item of functions) {
    const places = { old: [item.oldName ?? item.name, item.oldLines], new: [item.name, item.newLines] } as const;
    const { old, new: now } = both((side) => {
      const [name, lines] = places[side];
      return lines && finders[sides.indexOf(side)]!(name, lines[0]);
    });
    if (!old && !now) continue;
    item.ptxas = { old: old?.figures, new: now?.figures };
    if (old?.machineCode && now?.machineCode)
      item.ptxas.sameMachineCode = Buffer.compare(old.machineCode, now.machineCode) === 0;
  }
}
