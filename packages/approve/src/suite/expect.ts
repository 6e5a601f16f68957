// A suite's expectations, on one case.
import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import type { Expectation, ExpectationResult } from '@asmgold/census/expectations';
import { readText } from '@asmgold/host/files';
import { detectLanguage } from '@asmgold/languages';
import type { Code } from '../compare/code.js';
import { judgeCode } from '../expectations.js';
import { readBaseline } from '../store/baseline.js';
import { readGolden } from '../store/golden-file.js';
import type { Job } from './job.js';
import { baselineFile, normalizedFile, pathFrom } from './layout.js';

/** The normalized golden, or the baseline that a suite without one keeps. */
function approvedCode(job: Job, language: string): Code | undefined {
  const { root, stem } = job.item;
  const golden = normalizedFile(stem, language);
  const normalized = readGolden(golden, job);
  if (normalized !== undefined) return { file: pathFrom(root, golden), text: normalized };
  const baseline = readBaseline(baselineFile(stem), job);
  // Deleting the normalized golden is how a new count is accepted.
  if (!baseline || baseline.normalizedAs !== undefined) return undefined;
  return { file: pathFrom(root, baselineFile(stem)), text: baseline.assembly };
}

export function judgeSuiteExpectations(job: Job, output: Code): ExpectationResult[] {
  const { root, fixture, expectations } = job.item;
  if (expectations.length === 0) return [];
  const language = detectLanguage(output.text, output.file);
  if (language === undefined) throw new InputError('is in no language whose operations can be counted');
  const sideOf = (side: string) =>
    side === 'old' ? approvedCode(job, language) : { file: fixture, text: readText(join(root, fixture), job) };
  return judgeCode(output, expectations as Expectation[], sideOf, {
    ...job.limits,
    language,
    demangle: (name) => job.demangled?.get(name) ?? name,
  });
}
