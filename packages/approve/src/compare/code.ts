import { InputError } from '@asmgold/base';
import { type DiffOptions, diffTexts, normalize } from '@asmgold/diff';
import { checkAnalysisMemory, checkMemory } from '@asmgold/host/memory';
import type { Comparison } from '../result.js';
import { storedForm } from '../store/golden-file.js';
import { mended } from './older-misreadings.js';
import { changed } from './verdict.js';

export interface Code {
  file: string;
  text: string;
}

export type DiffLimits = Pick<DiffOptions, 'maxScopeDepth' | 'proofBudget' | 'run' | 'runBudget'>;
export type Reading = DiffLimits &
  Pick<DiffOptions, 'raw' | 'launches' | 'readLaunchFile' | 'hints'> & { language: string };

/** A golden that does not parse, perhaps after a merge, differs from everything. Output that does not is an error. */
export function compareCode(golden: Code, output: Code, reading: Reading): Comparison {
  checkMemory(output.file, golden.text, output.text);
  try {
    const beforeAnalysis = (name: string, statements: number) => checkAnalysisMemory(output.file, name, statements);
    const diff = diffTexts(golden, output, { ...reading, beforeAnalysis });
    return { verdict: diff.verdict, diff };
  } catch (error) {
    if (!(error instanceof InputError) || error.file !== golden.file) throw error;
    return changed({ reason: `the golden cannot be read: ${error.message}` });
  }
}

export function compareNormalized(golden: Code, output: Code, reading: Reading): Comparison {
  const texts = mended({ old: golden.text, new: output.text });
  return compareCode({ ...golden, text: texts.old }, { ...output, text: texts.new }, reading);
}

/** In the names of the golden that it replaces, so that a small change is a small `git diff`. */
export function normalizeLike({ file, text }: Code, reading: Reading, golden: string | undefined): string {
  checkMemory(file, text, golden);
  const likeFile = `the golden of ${file}`;
  try {
    return storedForm(normalize(text, { ...reading, file, like: golden, likeFile }));
  } catch (error) {
    if (!(error instanceof InputError) || error.file !== likeFile) throw error;
    return normalizeLike({ file, text }, reading, undefined);
  }
}
