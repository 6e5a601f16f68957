import type { Hunk } from '@asmgold/align';
import { type FileDiff, type ItemVerdict, worstVerdict } from '@asmgold/diff';
import { hasChangedItem, isWholeFile, markedRows } from '../items.js';
import type { Churn } from './model.js';

export function measureChurn(files: readonly FileDiff[]): Churn {
  const churn = { review: 0, incidental: 0, equivalent: 0, renamed: 0 };
  const count = (verdict: ItemVerdict, raw: Hunk[] = [], shown: Hunk[]) => {
    const lines = markedRows(raw).length;
    if (verdict === 'equivalent') churn.equivalent += lines;
    else if (verdict === 'renamed' || verdict === 'identical') churn.renamed += lines;
    else {
      const review = verdict === 'changed' ? Math.min(lines, markedRows(shown).length) : lines;
      churn.review += review;
      churn.incidental += lines - review;
    }
  };
  for (const file of files) {
    for (const { verdict, raw, hunks } of file.functions) count(verdict, raw, hunks);
    const moduleHunks = file.items.flatMap(({ hunks }) => hunks);
    // A file that came, went, or changed in a way that no item accounts for has no churn outside its functions.
    const isAllNew = isWholeFile(file) || (file.verdict === 'changed' && !hasChangedItem(file));
    count(isAllNew ? 'added' : worstVerdict(file.items.map(({ verdict }) => verdict)), file.raw, moduleHunks);
  }
  return churn;
}
