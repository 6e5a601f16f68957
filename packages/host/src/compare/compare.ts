import { InputError } from '@asmgold/base';
import { diffTexts, type FileDiff } from '@asmgold/diff';
import { detectLanguage, type Source as Text } from '@asmgold/languages';
import { checkAnalysisMemory, checkMemory } from '../files.js';
import { findMoves } from './moves.js';
import type { CompareOptions, Pair, Source } from './pair.js';

/** A Sass stylesheet ends no line with a semicolon, and a flex scanner has its `%%`. */
function isNamesake({ file, text }: Text): boolean {
  if (/\.ll$/i.test(file)) return /^%%/m.test(text);
  return /\.sass$/i.test(file) && !/;[ \t]{0,80}\r?$/m.test(text) && detectLanguage(text) !== 'sass';
}

type Texts = [before: Text | null, after: Text | null];

function load(pair: Pair): Texts {
  const read = (source: Source | null) => source && { file: source.file, text: source.read() };
  return [read(pair.old), read(pair.new)];
}

export function comparePair(pair: Pair, options: CompareOptions): FileDiff {
  return compareTexts(load(pair), options);
}

function compareTexts([before, after]: Texts, options: CompareOptions, position = ''): FileDiff {
  const { file } = (after ?? before)!;
  checkMemory(file, before?.text, after?.text);
  const heading = position + file;
  options.onStatus?.(heading, (before?.text.length ?? 0) + (after?.text.length ?? 0));
  return diffTexts(before, after, {
    ...options,
    beforeAnalysis: (name, statements) => checkAnalysisMemory(file, name, statements),
    onProgress: ({ done, total }) => options.onStatus?.(`${heading}: ${done} of ${total} functions`),
  });
}

/**
 * Whether a file only has the name of assembly. A `.ptx` file may be a PreTeXt book, but it may also be output that
 * went wrong, so it is passed over only while it stays the same.
 */
function isStranger([before, after]: Texts): boolean {
  const sides = [before, after].filter((side) => side !== null);
  return sides.every(isNamesake) || (before?.text === after?.text && detectLanguage(sides[0]!.text) === undefined);
}

function failure({ old, new: now }: Pair, { message }: InputError): FileDiff {
  const names = { old: old?.file ?? null, new: now?.file ?? null };
  return { ...names, language: 'unknown', verdict: 'changed', error: message, notes: [], functions: [], items: [] };
}

/** Compares many files. One that cannot be read is reported as such, and does not hide the rest. */
export function comparePairs(candidates: Pair[], options: CompareOptions): FileDiff[] {
  const compare = (pair: Pair, position?: string): FileDiff | undefined => {
    try {
      const texts = load(pair);
      return isStranger(texts) ? undefined : compareTexts(texts, options, position);
    } catch (error) {
      if (error instanceof InputError) return failure(pair, error);
      throw error;
    }
  };

  const compared = candidates.map((pair, index) => compare(pair, `[${index + 1}/${candidates.length}] `));
  const pairs = candidates.filter((_, index) => compared[index]);
  const files = compared.filter((file) => file !== undefined);
  const moves = findMoves(files);
  for (const [from, to] of moves) files[to] = compare({ old: pairs[from]!.old, new: pairs[to]!.new }) ?? files[to]!;
  return files.filter((_, index) => !moves.has(index));
}
