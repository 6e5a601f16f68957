// Runs the vendors' tools. A task says what to run, a batch at a time, so that it is written once for callers that
// cannot wait on a promise and for those that must be stoppable.
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { decodeText, InputError } from '@asmgold/base';
import { checkSize, fileError, type ReadOptions } from './files.js';

export interface ToolCall {
  program: string;
  args: string[];
  cwd: string;
  /** Standard output goes to this file, and standard error to one beside it. */
  output: string;
}

interface Ending {
  status: number | null;
  signal: string | null;
  /** Why it did not start. */
  error?: { code?: string; errno?: number; message?: string };
}

export interface ToolResult {
  failed: boolean;
  /** What it printed on standard error, or else how it ended if it failed. */
  log: string;
}

export type ToolTask<Result> = Generator<ToolCall[], Result, ToolResult[]>;

const conda = (name: string) => `it comes with the CUDA Toolkit, and with conda-forge's ${name}`;
const ORIGINS: Record<string, string> = {
  ptxas: conda('cuda-nvcc-tools'),
  cuobjdump: conda('cuda-cuobjdump'),
  nvdisasm: conda('cuda-nvdisasm'),
  objdump: 'it comes with GNU binutils',
};

export class MissingTool extends InputError {
  constructor(program: string, file?: string) {
    super(`needs ${program}, which is not on the PATH; ${ORIGINS[program] ?? 'it comes with LLVM'}`, { file });
  }
}

// Most diffs run no tool, and need not load these.
const processes = () => process.getBuiltinModule('child_process');
const cores = () => process.getBuiltinModule('os').availableParallelism();

const logFile = ({ output }: ToolCall) => `${output}.log`;

/** Node can wait for only one program at a time without a promise, so that one runs the others, one to a core. */
const POOL = `
const { spawn } = require('node:child_process');
const { closeSync, openSync, readFileSync } = require('node:fs');
const { calls, width } = JSON.parse(readFileSync(0, 'utf8'));
const [waiting, endings] = [calls.entries(), []];
async function work() {
  for (const [index, { program, args, cwd, output, log }] of waiting) {
    const files = [openSync(output, 'w'), openSync(log, 'w')];
    endings[index] = await new Promise((end) =>
      spawn(program, args, { cwd, stdio: ['ignore', ...files] })
        .on('error', ({ code, errno }) => end({ error: { code, errno } }))
        .on('exit', (status, signal) => end({ status, signal })));
    files.forEach((file) => closeSync(file));
  }
}
Promise.all(Array.from({ length: width }, work)).then(() => console.log(JSON.stringify(endings)));`;

function withOutputs<T>(call: ToolCall, start: (options: { cwd: string; stdio: ['ignore', number, number] }) => T): T {
  const [output, log] = [openSync(call.output, 'w'), openSync(logFile(call), 'w')];
  try {
    return start({ cwd: call.cwd, stdio: ['ignore', output, log] });
  } finally {
    closeSync(output);
    closeSync(log);
  }
}

function runBatch(calls: ToolCall[]): Ending[] {
  const width = Math.min(calls.length, cores());
  if (width <= 1)
    return calls.map((call) => withOutputs(call, (options) => processes().spawnSync(call.program, call.args, options)));
  const input = JSON.stringify({ width, calls: calls.map((call) => ({ ...call, log: logFile(call) })) });
  const pool = processes().spawnSync(process.execPath, ['--input-type=commonjs', '-e', POOL], {
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (pool.status !== 0)
    throw new InputError(`cannot run ${calls[0]!.program}: ${pool.error?.message ?? pool.signal ?? pool.stderr}`);
  return JSON.parse(pool.stdout);
}

function resultOf(call: ToolCall, { status, signal, error }: Ending, file: string | undefined): ToolResult {
  if (error)
    throw error.code === 'ENOENT'
      ? new MissingTool(call.program, file)
      : fileError(error, `cannot run ${call.program}`);
  const failed = status !== 0;
  const log = readFileSync(logFile(call), 'utf8');
  return { failed, log: log || (failed ? `it ended with ${signal ?? `status ${status}`}` : '') };
}

/** `file` is what the task is about, for messages. */
export function runTask<Result>(task: ToolTask<Result>, file: string | undefined): Result {
  let step = task.next();
  while (!step.done) {
    const calls = step.value;
    step = task.next(runBatch(calls).map((ending, index) => resultOf(calls[index]!, ending, file)));
  }
  return step.value;
}

export async function runTaskUntil<Result>(
  task: ToolTask<Result>,
  file: string | undefined,
  stop?: AbortSignal,
): Promise<Result> {
  let step = task.next();
  while (!step.done) {
    const results: ToolResult[] = [];
    const waiting = step.value.entries();
    const work = async () => {
      for (const [index, call] of waiting) {
        const child = withOutputs(call, (options) =>
          processes().spawn(call.program, call.args, { ...options, signal: stop }),
        );
        const ending = await once(child, 'exit').then(
          ([status, signal]): Ending => ({ status, signal }),
          (error): Ending => ({ status: null, signal: null, error }),
        );
        stop?.throwIfAborted();
        results[index] = resultOf(call, ending, file);
      }
    };
    // All must have ended before their folder is removed.
    const endings = await Promise.allSettled(Array.from({ length: cores() }, work));
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
    step = task.next(results);
  }
  return step.value;
}

/** What a call printed, with LF line ends. `name` is what messages call it. */
export function readOutput(output: string, name: string, options: ReadOptions): string {
  checkSize(name, statSync(output).size, options);
  return decodeText(readFileSync(output), name).replaceAll('\r\n', '\n');
}

/** The line of a tool's log that says what went wrong, without its preamble. */
export function complaintIn(log: string): string {
  const line = log.split('\n').find((it) => /\b(?:error|fatal) *:/.test(it)) ?? log.trim().split('\n').at(-1)!;
  return line.replace(/^.*?(?:error|fatal) *: /, '').trim();
}
