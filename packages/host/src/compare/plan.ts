// Sorts the files of two sides into those to compare and those to skip, and pairs those that moved.
import { both } from '@asmgold/base';
import { type LooseFile, pairFiles, type Skipped } from '@asmgold/diff';
import { detectLanguage } from '@asmgold/languages';
import { checkMemory } from '../memory.js';
import { ENTRY_KEYS, withoutTritonStages } from '../triton/entries.js';
import { FILE_KINDS, type FileKind, isCompiled, kindOf } from './kinds.js';
import { type CompareOptions, hasSameBytes, nameOf, type Pair, sourcesOf } from './pair.js';
import { ifReadable, type Source, textOf } from './source.js';

export interface PlannedPair extends Pair {
  kind: FileKind;
  /** The user named just these two files, so a fault in them is thrown. */
  isAlone?: boolean;
}

export interface Plan {
  pairs: PlannedPair[];
  skipped: Skipped[];
}

export function kindOfPair(pair: Pair): FileKind {
  if (pair.kind) return pair.kind;
  const kinds = sourcesOf(pair).map(kindOf);
  const kind = FILE_KINDS.find((each) => kinds.includes(each))!;
  // A `.ptx` file may be a PreTeXt book, but it may also be output that went wrong. Only a change in it is an error.
  const isStranger = () => ifReadable(() => detectLanguage(textOf(pair.old!)) === undefined);
  return kind === 'assembly' && hasSameBytes(pair) && isStranger() ? 'other' : kind;
}

function looseFile(pair: PlannedPair, options: CompareOptions): LooseFile & { pair: PlannedPair; source: Source } {
  const source = sourcesOf(pair)[0]!;
  return {
    pair,
    source,
    file: source.file,
    digest: () => ifReadable(() => source.digest()),
    text() {
      if (pair.kind !== 'assembly') return undefined;
      options.onStatus?.(`pairing ${source.file}`, source.size());
      const text = textOf(source);
      checkMemory(source.file, text);
      return text;
    },
  };
}

/** Joins each added file to the removed one that it came from, in the place of the added. */
function withMoves(pairs: PlannedPair[], options: CompareOptions): PlannedPair[] {
  const joined = new Map<PlannedPair, PlannedPair | null>();
  const keys = ENTRY_KEYS.map(
    (keyOf) =>
      ({ source }: { source: Source }) =>
        keyOf(source),
  );
  for (const kind of FILE_KINDS) {
    const loose = pairs.filter((pair) => pair.kind === kind && !pair.known && sourcesOf(pair).length === 1);
    const files = both((side) => loose.filter((pair) => pair[side]).map((pair) => looseFile(pair, options)));
    for (const { old, new: now } of pairFiles(files, options, keys)) {
      if (old && now) joined.set(old.pair, null).set(now.pair, { ...now.pair, old: old.source });
    }
  }
  return pairs.flatMap((pair) => (joined.has(pair) ? (joined.get(pair) ?? []) : pair));
}

/** `candidates` are paired by their paths. A file that is skipped and does not differ is not worth a mention. */
export function planComparison(candidates: Pair[], options: CompareOptions): Plan {
  const sorted = withoutTritonStages(candidates).map((pair) => ({ ...pair, kind: kindOfPair(pair) }));
  const plan: Plan = { pairs: [], skipped: [] };
  for (const pair of withMoves(sorted, options)) {
    const { kind } = pair;
    if (isCompiled(kind)) plan.pairs.push(pair);
    else if (!hasSameBytes(pair)) plan.skipped.push({ file: nameOf(pair), kind });
  }
  return plan;
}
