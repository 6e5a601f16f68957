import { spawn } from 'node:child_process';
import { InputError } from '@asmgold/base';
import { checkSize, fileError, type ReadOptions } from './files.js';

/** The first errors are the ones that explain a failure. */
const MAX_LOG_LENGTH = 16_000;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

export const ranOver = (seconds: number) => `ran for over ${seconds} s; "timeoutSeconds" raises the limit`;

/** A build or a filter of the user's that failed, with what it printed. */
export class CommandError extends InputError {
  readonly log: string;

  constructor(reason: string, log: string) {
    super(reason);
    this.log = log;
  }
}

export interface CommandOptions extends ReadOptions {
  cwd: string;
  timeoutSeconds: number;
  input?: string;
  signal?: AbortSignal;
}

/** Runs a program without a shell and gives its standard output. */
export function runCommand([program = '', ...args]: string[], options: CommandOptions): Promise<Buffer> {
  const { cwd, timeoutSeconds, input, signal } = options;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    // In a group of its own, so that stopping a compiler driver also stops the programs that it started.
    const child = spawn(program, args, { cwd, detached: HAS_PROCESS_GROUPS });
    const output: Buffer[] = [];
    let size = 0;
    let errors = '';
    let failure: unknown;

    // Some compilers print their errors on standard output.
    const log = () => (errors || Buffer.concat(output).toString('utf8', 0, MAX_LOG_LENGTH)).slice(0, MAX_LOG_LENGTH);
    function stop(error: unknown): void {
      failure ??= error;
      child.stdout.destroy();
      child.stderr.destroy();
      try {
        if (child.pid !== undefined) process.kill(HAS_PROCESS_GROUPS ? -child.pid : child.pid, 'SIGKILL');
      } catch {
        // It had already ended.
      }
    }
    const abort = () => stop(signal?.reason);
    const timer = setTimeout(() => {
      stop(new CommandError(`${program} ${ranOver(timeoutSeconds)}`, log()));
    }, timeoutSeconds * 1000);
    signal?.addEventListener('abort', abort);

    child.on('error', (error) => stop(fileError(error, `cannot run ${program}`)));
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input);
    child.stdout.on('data', (chunk: Buffer) => {
      output.push(chunk);
      size += chunk.length;
      try {
        checkSize(`the output of ${program}`, size, options);
      } catch (error) {
        stop(error);
      }
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      if (errors.length < MAX_LOG_LENGTH) errors += chunk;
    });
    child.on('close', (status, killedBy) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      if (failure === undefined && status === 0) return resolve(Buffer.concat(output));
      const ending = killedBy ? `was killed by ${killedBy}` : `exited with status ${status}`;
      reject(failure ?? new CommandError(`${program} ${ending}`, log()));
    });
  });
}
