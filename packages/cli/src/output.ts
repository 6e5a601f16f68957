import { fstatSync, writeFileSync } from 'node:fs';
import { printable } from '@asmgold/base';
import { fileError } from '@asmgold/host/files';

const STDOUT = 1;

/** Text for standard output. A terminal must not obey the control characters in it; a pipe gets them as they are. */
export function forOutput(text: string): string {
  return process.stdout.isTTY ? text.split('\n').map(printable).join('\n') : text;
}

/**
 * The one writer to standard output. Node's stream takes a short write to a file for a whole one, so a disk that fills
 * would cut the output in silence. Like that stream, this gives `false` to ask for a wait for `drain`.
 */
export function print(data: string | Uint8Array): boolean {
  if (!fstatSync(STDOUT).isFile()) return process.stdout.write(data);
  try {
    writeFileSync(STDOUT, data);
    return true;
  } catch (error) {
    throw fileError(error, 'cannot write the output');
  }
}

/** One line on standard error, and under it what a program that failed had printed. */
export function warn(message: string, log = ''): void {
  const lines = [`asmgold: ${message}`, ...(log.match(/.+/g) ?? [])];
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
}
