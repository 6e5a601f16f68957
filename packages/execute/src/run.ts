import { hasBody, parsePtx } from '@asmgold/ptx';
import { Executable } from './executable.js';
import { validateLaunch } from './launch/schema.js';
import type { Launch } from './launch/types.js';
import type { RunOptions, RunResult } from './result.js';

export interface RunPtxOptions extends Omit<RunOptions, 'only' | 'stopsAtRace'> {
  /** The name that errors give the text. */
  file?: string;
  maxScopeDepth?: number;
}

/** Runs one launch of a kernel on the CPU. Of several modules in the text, it takes the first that has the kernel. */
export function runPtx(text: string, launch: Launch, options: RunPtxOptions = {}): RunResult {
  const valid = validateLaunch(launch);
  const modules = parsePtx(text, options);
  const hasKernel = modules.find(({ items }) =>
    items.some(
      (item) =>
        item.kind === 'function' &&
        hasBody(item) &&
        (valid.kernel === undefined ? item.entry : item.symbol.name === valid.kernel),
    ),
  );
  return new Executable(hasKernel ?? modules[0] ?? { target: [], items: [] }, options).run(valid, options);
}
