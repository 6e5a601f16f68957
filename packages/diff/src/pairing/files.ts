// Pairs the files that kept neither path nor place. Git would go by their text, which a compiler upgrade rewrites.
import { type Both, cached, InputError, tidy } from '@asmgold/base';
import { languageFor, type ReadOptions } from '@asmgold/languages';
import { scrubbed, scrubNames } from '../scrub.js';
import { areRelated, type Outline, outliner, outlineScore } from './outline.js';
import { type Likeness, type Pair, Rounds } from './rounds.js';

export interface LooseFile {
  file: string;
  /** Equal for equal content. */
  digest(): string | undefined;
  /** Nothing for a file that can pair only by its name or digest. */
  text(): string | undefined;
}

export interface FilePairingOptions extends Pick<ReadOptions, 'maxScopeDepth'> {
  language?: string;
  scrub?: readonly (string | RegExp)[];
}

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
    cluesOf: (file) => outlineOf(file)?.clues ?? [],
    fingerprintOf: (file) => outlineOf(file)?.fingerprint,
    score(oldFile, newFile) {
      const [old, now] = [outlineOf(oldFile), outlineOf(newFile)];
      if (!old || !now || old.language !== now.language || !areRelated(old, now)) return undefined;
      return outlineScore(old, now);
    },
  };

  const rounds = new Rounds(files);
  // Equal bytes spare the parse.
  const bySameBytes = (keyOf: (file: T) => unknown) =>
    rounds.by((file) => {
      const key = keyOf(file);
      return key === undefined || file.digest() === undefined ? undefined : `${file.digest()} ${key}`;
    });
  for (const keyOf of [...keys, baseName]) {
    rounds.byUnique(keyOf);
    bySameBytes(keyOf);
    rounds.byContent(keyOf, likeness);
  }
  bySameBytes(() => '');
  rounds.byContent((file) => outlineOf(file)?.language, likeness);
  return rounds.result();
}
