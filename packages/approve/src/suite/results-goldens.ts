import { InputError } from '@asmgold/base';
import { detectLanguage } from '@asmgold/languages';
import type { Code } from '../compare/code.js';
import { resultsOf } from '../compare/results.js';
import type { Job } from './job.js';
import { launchFileReader } from './launches.js';
import { resultsFile } from './layout.js';

export interface Results {
  goldens: { file: string; text: string }[];
  /** The launches that raced, faulted or did not finish. */
  violations: string[];
}

export function runForGoldens(job: Job, output: Code): Results {
  const { root, stem, launches } = job.item;
  const { run, maxScopeDepth } = job.limits;
  const results: Results = { goldens: [], violations: [] };
  for (const { launch, golden, maxSteps } of run === false ? [] : launches) {
    if (golden === undefined) continue;
    try {
      if (detectLanguage(output.text, output.file) !== 'ptx') throw new InputError('only PTX can be run');
      const options = { file: output.file, maxSteps, maxScopeDepth, readFile: launchFileReader(root, job) };
      const ran = resultsOf(output.text, launch, options);
      if ('fault' in ran) results.violations.push(`launch ${golden} failed: ${ran.fault}`);
      else results.goldens.push({ file: resultsFile(stem, golden), text: ran.text });
    } catch (error) {
      throw error instanceof InputError ? new InputError(`launch ${golden}: ${error.message}`) : error;
    }
  }
  return results;
}
