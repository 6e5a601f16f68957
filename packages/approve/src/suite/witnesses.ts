// A witness is replayed on files, and a case's code may be in none: a build's output is gone, and a baseline has a
// heading. So a failing case leaves both sides and its launches in a folder that the rule for received files ignores.
import { join } from 'node:path';
import { type Both, both } from '@asmgold/base';
import type { Differs, FileDiff } from '@asmgold/diff';
import { readBaseline } from '../store/baseline.js';
import { removeFolder, writeScratch } from '../store/golden-file.js';
import type { Case } from './cases.js';
import type { Judged } from './job.js';
import { baselineFile, pathFrom } from './layout.js';

const folderOf = ({ stem }: Case) => `${stem}.received.witnesses`;

const witnessesIn = (diff: FileDiff | undefined): Differs[] =>
  (diff?.functions ?? []).flatMap(({ behaviour }) => (behaviour?.kind === 'differs' ? behaviour : []));

export const hasWitness = ({ result }: Judged): boolean => witnessesIn(result.diff).length > 0;

export function removeWitnesses(item: Case): void {
  removeFolder({ file: folderOf(item), base: item.root });
}

/** Notes in each witness where it was saved. */
export function saveWitnesses(item: Case, goldens: Judged[], assembly: string): void {
  const { root, stem } = item;
  function save(name: string, text: string): string {
    const file = join(folderOf(item), name);
    writeScratch({ file, base: root }, text);
    return pathFrom(root, file);
  }

  let saved = 0;
  for (const diff of new Set(goldens.filter(hasWitness).map(({ result }) => result.diff!))) {
    const baseline = diff.old === pathFrom(root, baselineFile(stem)) ? readBaseline(baselineFile(stem)) : undefined;
    // The empty line keeps the numbers of the baseline's lines.
    const code: Both<string> = {
      old: baseline?.form === 'raw' ? save('old.ptx', `\n${baseline.assembly}`) : diff.old!,
      new: save('new.ptx', assembly),
    };
    for (const witness of witnessesIn(diff)) {
      saved++;
      witness.code = code;
      witness.files = both((side) =>
        save(`${saved}.${side}.json`, `${JSON.stringify(witness.launches[side], null, 2)}\n`),
      );
    }
  }
}
