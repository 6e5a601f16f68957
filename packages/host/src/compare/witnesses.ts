import { basename, join } from 'node:path';
import { both, encodeText } from '@asmgold/base';
import type { DiffShare } from '@asmgold/diff';
import { writeAtomically } from '../atomic.js';
import { hasSameBytes, nameOf, type Pair } from './pair.js';
import { blobId, diskSource, follow, textOf, withExtension } from './source.js';

/** Safe in a path and in a shell, and told apart by a hash of `identity`, since names repeat and may be very long. */
function fileName(name: string, identity: unknown[]): string {
  const hash = blobId(0, [encodeText(JSON.stringify(identity))]).slice(0, 8);
  return `${name.replace(/[^\w-]+|^-/g, '_').slice(0, 60)}-${hash}`;
}

const hasWitness = ({ entries }: DiffShare) => entries.some(({ diff }) => diff.behaviour?.kind === 'differs');

/** Notes where the name in the report would not lead `run` to the new side. */
export function noteUnsaved({ new: now }: Pair, shares: DiffShare[]): void {
  if (!now || !shares.some(hasWitness)) return;
  const named = follow(now.file)?.isFile() ? diskSource(now.file, {}) : null;
  if (!hasSameBytes({ old: named, new: now })) for (const share of shares) share.file.isUnsaved = true;
}

/** Saves the launches on which functions differ, with each side that is not a file for `run` to read, and notes where. */
export function saveWitnesses(folder: string, pair: Pair, shares: DiffShare[]): void {
  const file = nameOf(pair);
  const differing = shares.flatMap(({ entries }) =>
    entries.flatMap(({ place, diff: { name, behaviour } }) =>
      behaviour?.kind === 'differs' ? { place, name, behaviour } : [],
    ),
  );
  if (differing.length === 0) return;
  const save = (name: string, text: string) => {
    writeAtomically(join(folder, name), text, { durable: false });
    return join(folder, name);
  };
  const stem = fileName(withExtension(basename(file), ''), [file]);
  const code = both((side) => pair[side]!.path ?? save(`${stem}.${side}.ptx`, textOf(pair[side]!)));
  for (const { place, name, behaviour } of differing) {
    const launches = fileName(name, [file, place[0], name]);
    behaviour.files = both((side) =>
      save(`${launches}.${side}.json`, `${JSON.stringify(behaviour.launches[side], null, 2)}\n`),
    );
    behaviour.code = code;
  }
}
