import { counted, listed } from '@asmgold/base';
import type { Skipped } from '@asmgold/diff';

const MOST_NAMED = 3;

/** Ends the summary: `; 2 sources differ and were not compiled (a.cu and b.cu)`. */
export function skippedClause(skipped: readonly Skipped[] = []): string {
  const clause = (kind: Skipped['kind'], outcome: string, noun: string) => {
    const files = skipped.filter((each) => each.kind === kind).map(({ file }) => file);
    if (files.length === 0) return '';
    const verb = files.length === 1 ? 'differs and was' : 'differ and were';
    return `; ${counted(files.length, noun)} ${verb} ${outcome} (${listed(files, MOST_NAMED)})`;
  };
  return clause('source', 'not compiled', 'source') + clause('other', 'skipped', 'other file');
}
