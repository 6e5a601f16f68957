// A suite's expectations, on one case.
import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import type { Expectation, ExpectationResult } from '@asmgold/census/expectations';
import { type ReadOptions, readText } from '@asmgold/host/files';
import { detectLanguage } from '@asmgold/languages';
import type { Code, DiffLimits } from '../compare/code.js';
import { judgeCode } from '../expectations.js';
import { readGolden } from '../store/golden-file.js';
import type { Case } from './cases.js';
import { baselineFile, normalizedFile, pathFrom } from './layout.js';

type Job = ReadOptions & { item: Case; limits: DiffLimits };

/** The normalized golden, or the baseline that a suite without one keeps. */
function approvedCode(job: Job, language: string): Code | undefined {
  const { root, stem } = job.item;
  for (const file of [normalizedFile(stem, language), baselineFile(stem)]) {
    const text = readGolden(file, job);
    if (text !== undefined) return { file: pathFrom(root, file), text };
  }
  return undefined;
}

export function judgeSuiteExpectations(job: Job, output: Code): ExpectationResult[] {
  const { root, fixture, expectations } = job.item;
  if (expectations.length === 0) return [];
  const language = detectLanguage(output.text, output.file);
  if (language === undefined) throw new InputError('is in no language whose operations can be counted');
  const sideOf = (side: string) =>
    side === 'old' ? approvedCode(job, language) : { file: fixture, text: readText(join(root, fixture), job) };
  return judgeCode(output, expectations as Expectation[], sideOf, { ...job.limits, language });
}
