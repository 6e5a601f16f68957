import { type ChildProcessWithoutNullStreams, spawnSync } from 'node:child_process';
import { InputError } from '@asmgold/base';
import spawn from 'cross-spawn';
import { checkSize, fileError, type ReadOptions } from './files.js';

/** The first errors are the ones that explain a failure. */
const MAX_LOG_LENGTH = 16_000;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';
/** How long the output of a program that has exited must be silent to count as whole. */
const QUIET_MS = 200;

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
  input?: Uint8Array;
  signal?: AbortSignal;
}

function killTree(pid: number): void {
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-pid, 'SIGKILL');
    else spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  } catch {
    // It had already ended.
  }
}

function startError(error: NodeJS.ErrnoException, program: string): unknown {
  const file = `cannot run ${program}`;
  // On Windows this one comes from cross-spawn, with no number.
  return error.code === 'ENOENT' ? new InputError('no such file or directory', { file }) : fileError(error, file);
}

/** Runs a program and gives its standard output. No shell reads the arguments; those of a `.cmd` program are escaped. */
export function runCommand([program = '', ...args]: string[], options: CommandOptions): Promise<Buffer> {
  const { cwd, timeoutSeconds, input, signal } = options;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    // In a group of its own, so that stopping a compiler driver also stops the programs that it started.
    const child = spawn(program, args, { cwd, detached: HAS_PROCESS_GROUPS }) as ChildProcessWithoutNullStreams;
    const output: Buffer[] = [];
    let size = 0;
    let errors = '';
    let failure: unknown;

    // Some compilers print their errors on standard output.
    const log = () => (errors || Buffer.concat(output).toString('utf8', 0, MAX_LOG_LENGTH)).slice(0, MAX_LOG_LENGTH);
    function hangUp(): void {
      child.stdout.destroy();
      child.stderr.destroy();
    }
    function stop(error: unknown): void {
      failure ??= error;
      hangUp();
      if (child.pid !== undefined) killTree(child.pid);
    }
    // A server that the program started, such as a compiler cache's, keeps the pipes open and is left running.
    function hangUpOnceQuiet(): void {
      const heard = size;
      // A timer that is late fires before what waits in the pipe is read.
      setTimeout(() => setImmediate(() => (size === heard ? hangUp() : hangUpOnceQuiet())), QUIET_MS).unref();
    }
    const abort = () => stop(signal?.reason);
    const timer = setTimeout(() => {
      stop(new CommandError(`${program} ${ranOver(timeoutSeconds)}`, log()));
    }, timeoutSeconds * 1000);
    signal?.addEventListener('abort', abort);

    child.on('error', (error) => stop(startError(error, program)));
    child.on('exit', hangUpOnceQuiet);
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
