// Pairs the files that kept neither path nor place. Git would go by their text, which a compiler upgrade rewrites.
import { Ballot, type Both, cached, groupBy, InputError, tidy } from '@asmgold/base';
import { languageFor, type ReadOptions } from '@asmgold/languages';
import { scrubbed, scrubNames } from '../scrub.js';
import { areRelated, type Outline, outliner, outlineScore } from './outline.js';
import { type Likeness, type Pair, Rounds } from './rounds.js';

export interface LooseFile {
  file: string;
  /** Equal for equal content. */
  digest(): unknown;
  /** Nothing for a file that can pair only by its name or digest. */
  text(): string | undefined;
}

export interface FilePairingOptions extends Pick<ReadOptions, 'maxScopeDepth'> {
  language?: string;
  scrub?: readonly (string | RegExp)[];
}

/** A name that more files share points at none of them, and following it would take quadratic time. */
const MAX_HOLDERS = 64;

type FileOutline = Outline & { language: string };

function fileOutliner(options: FilePairingOptions): (file: LooseFile) => FileOutline | null {
  const [outline, known] = [outliner(), new Map<LooseFile, FileOutline | null>()];
  return (loose) =>
    cached(known, loose, () => {
      try {
        const source = { file: loose.file, text: tidy(loose.text() ?? '') };
        const language = languageFor([source], options.language);
        const { modules } = language.read(source.text, { maxScopeDepth: options.maxScopeDepth });
        return { ...outline(scrubNames(modules, options.scrub)), language: language.name };
      } catch (error) {
        // Comparing it will tell.
        if (error instanceof InputError) return null;
        throw error;
      }
    });
}

/** Follows the names of functions, which reach a partner of any size among any number of files. */
function mostFunctionsShared<T>(files: Both<T[]>, namesOf: (file: T) => Iterable<number>, { score }: Likeness<T>) {
  const entries = files.new.flatMap((file) => Array.from(new Set(namesOf(file)), (name) => ({ file, name })));
  const holders = groupBy(entries, ({ name }) => name);
  const ballot = new Ballot<T>();
  for (const old of files.old) {
    const groups = Array.from(namesOf(old), (name) => holders.get(name) ?? []);
    const others = groups.flatMap((group) => (group.length > MAX_HOLDERS ? [] : group.map(({ file }) => file)));
    for (const now of new Set(others)) {
      const likeness = score(old, now);
      if (likeness !== undefined) ballot.vote(old, now, likeness);
    }
  }
  return ballot.winners();
}

/** By each of `keys`, by base name, and then by content. Several files that share a key pair by content too. */
export function pairFiles<T extends LooseFile>(
  files: Both<T[]>,
  options: FilePairingOptions = {},
  keys: ((file: T) => unknown)[] = [],
): Pair<T>[] {
  const outlineOf = fileOutliner(options);
  const baseName = ({ file }: T) => scrubbed(file.split(/[\\/]/).at(-1)!, options.scrub);
  const likeness: Likeness<T> = {
    nameOf: ({ file }) => file,
    sizeOf: (file) => outlineOf(file)?.bodies.length ?? 0,
    fingerprintOf: (file) => file.digest(),
    score(oldFile, newFile) {
      const [old, now] = [outlineOf(oldFile), outlineOf(newFile)];
      if (!old || !now || old.language !== now.language || !areRelated(old, now)) return undefined;
      // Statements in the same order speak for a pair, though less than a name does.
      return outlineScore(old, now) + Number(old.fingerprint === now.fingerprint) / 2;
    },
  };

  const rounds = new Rounds(files);
  for (const keyOf of [...keys, baseName]) {
    rounds.byUnique(keyOf);
    rounds.byContent(keyOf, likeness);
  }
  rounds.by((file) => file.digest());
  const leftovers = rounds.leftovers();
  if (leftovers.old.length === 0 || leftovers.new.length === 0) return rounds.result();
  rounds.take(mostFunctionsShared(leftovers, (file) => outlineOf(file)?.names ?? [], likeness));
  rounds.byContent((file) => outlineOf(file)?.language, likeness);
  return rounds.result();
}
