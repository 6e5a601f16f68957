import { printable } from '@asmgold/base';
import { expectToCompare } from './engine.js';

const QUIET_MS = 1000;
const REDRAW_MS = 100;
/** Reading a longer text is one step that may take a second, and nothing can be drawn during it. */
const LONG_TEXT = 1 << 20;
const CLEAR_LINE = '\r\x1b[K';

/**
 * Says what is being done now; an empty status erases the line. `length` is that of the text about to be read. Cheap
 * enough to call for every function of a module.
 */
export type ShowProgress = (status: string, length?: number) => void;

/**
 * Runs `work`, which may keep one status line on the terminal once it has taken a second. The line is drawn from the
 * calls themselves as well as from a timer, as none fires during synchronous work. It is gone when `work` ends.
 */
export async function withProgress<T>(
  work: (show: ShowProgress) => T | Promise<T>,
  terminal: Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'> = process.stderr,
): Promise<T> {
  if (!terminal.isTTY || process.env.TERM === 'dumb') return work(() => {});
  let due = performance.now() + QUIET_MS;
  let latest = '';
  let drawn = '';

  function show(status: string, length = 0): void {
    latest = status;
    if (status === drawn || (status !== '' && length < LONG_TEXT && performance.now() < due)) return;
    due = performance.now() + REDRAW_MS;
    drawn = status;
    // A line that wraps could not be erased.
    terminal.write(CLEAR_LINE + printable(status).slice(0, (terminal.columns || 80) - 1));
  }

  const timer = setInterval(() => show(latest), REDRAW_MS).unref();
  try {
    return await work(show);
  } finally {
    clearInterval(timer);
    show('');
  }
}

/** For work that reads code: the lengths in its progress also tell when tuning V8 will pay. */
export function withTunedProgress<T>(work: (show: ShowProgress) => T | Promise<T>): Promise<T> {
  return withProgress((show) =>
    work((status, length = 0) => {
      expectToCompare(length);
      show(status, length);
    }),
  );
}
