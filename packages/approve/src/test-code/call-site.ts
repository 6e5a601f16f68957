import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface CallSite {
  file: string;
  line: number;
}

/** The first place on the stack, above `callee`, that is the user's own code. */
export function callSite(callee: (...args: never[]) => unknown): CallSite | undefined {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, callee);
  return siteOf(trace);
}

/** It is read from the text of the trace, since that is where test runners apply their source maps. */
export function siteOf({ stack = '' }: { stack?: string }): CallSite | undefined {
  for (const frame of stack.split('\n')) {
    const [, place, line] =
      /^\s*at (?:async )?(?:[^(/\\]* \()?((?:file:|\/|[a-z]:).+):(\d+):\d+\)?$/i.exec(frame) ?? [];
    if (place === undefined || /[/\\]node_modules[/\\]/.test(place)) continue;
    return { file: place.startsWith('file:') ? fileURLToPath(place) : resolve(place), line: Number(line) };
  }
  return undefined;
}
