import { validLevel } from './compare/verdict.js';
import type { AcceptLevel } from './formats.js';
import type { RunResult } from './result.js';
import { openSession, type SessionOptions } from './session.js';
import { runCases } from './suite/run.js';
import type { Shard } from './suite/select.js';
import { settle } from './suite/settle.js';

export interface CheckOptions extends SessionOptions {
  shard?: Shard;
  /** The worst level that passes, in place of each suite's `accept`. */
  accept?: AcceptLevel;
  /** Keeps the plain line diff too, which the HTML page can show. */
  raw?: boolean;
}

/** Compares every case with its goldens. It writes received twins, and never a golden. */
export async function check(options: CheckOptions = {}): Promise<RunResult> {
  const { cases, writing, finish } = openSession(options);
  const accept = validLevel(options.accept);
  const judged = accept ? cases.map((item) => ({ ...item, suite: { ...item.suite, accept } })) : cases;
  return finish(await runCases(judged, false, options, (outcome) => settle(outcome, 'check', writing)));
}
