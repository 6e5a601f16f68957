import { printable } from '@asmgold/base';

/** Text for standard output. A terminal must not obey the control characters in it; a pipe gets them as they are. */
export function forOutput(text: string): string {
  return process.stdout.isTTY ? text.split('\n').map(printable).join('\n') : text;
}

/** One line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`asmgold: ${printable(message)}\n`);
}
