import type { CheckOptions, RunResult } from '@asmgold/approve';
import { EXIT } from '../exit-status.js';
import { warn } from '../output.js';
import { withProgress } from '../progress.js';
import { cleanlyStopped } from '../signals.js';

const STATUS = { passed: EXIT.clean, failed: EXIT.differences, error: EXIT.failure };

/** Runs with progress, and sets the exit status. */
export async function supervised(
  run: (options: Required<Pick<CheckOptions, 'signal' | 'onProgress'>>) => Promise<RunResult>,
): Promise<RunResult> {
  const result = await cleanlyStopped((signal) =>
    withProgress((show) =>
      run({ signal, onProgress: (done, total, name) => show(name && `${done}/${total} ${name}`) }),
    ),
  );
  process.exitCode = STATUS[result.status];
  for (const warning of result.warnings) warn(warning);
  return result;
}
