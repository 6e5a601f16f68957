import { spawnSync } from 'node:child_process';
import { InputError } from '@asmgold/base';
import { fileError } from '../files.js';

interface GitCall {
  cwd?: string;
  input?: string;
  /** Added to the environment. */
  env?: Record<string, string>;
  /** The exit statuses that are answers rather than failures. */
  statuses?: number[];
}

/** Runs git without a shell. A failure becomes an `InputError` in git's own words. */
export function gitBytes(args: string[], { cwd, input = '', env, statuses = [0] }: GitCall = {}): Buffer {
  const { error, status, signal, stdout, stderr } = spawnSync('git', args, {
    cwd,
    input,
    env: env && { ...process.env, ...env },
    maxBuffer: Infinity,
  });
  if (status !== null && statuses.includes(status)) return stdout;
  if (status === null && error) throw fileError(error, 'git');
  const lines = stderr.toString().split('\n');
  const cause = lines.find((line) => /^(fatal|error): /.test(line))?.replace(/^\w+: /, '') ?? lines[0];
  throw new InputError(cause || `ended with ${signal ?? status}`, { file: 'git' });
}

/** The start of git's output. Git is stopped once it has given that much. */
export function gitHead(args: string[], length: number, cwd?: string): Buffer {
  return spawnSync('git', args, { cwd, maxBuffer: length }).stdout.subarray(0, length);
}

/** Git's output, less the line break that ends it. */
export function git(args: string[], call?: GitCall): string {
  return gitBytes(args, call).toString().replace(/\n$/, '');
}

export function workTreeRoot(cwd?: string): string {
  return git(['rev-parse', '--show-toplevel'], { cwd });
}

/** Nothing outside a repository, or where git is not installed. */
export function findWorkTree(cwd?: string): string | undefined {
  try {
    return workTreeRoot(cwd);
  } catch {
    return undefined;
  }
}
