// Launch files, and the arrays that a run reads and writes.
import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { bytesOfType, type Launch, npyHeader, type Output, parseLaunch, type RunResult } from '@asmgold/execute';
import { fileError, type ReadOptions, readBytes, readText } from './files.js';

const STRETCH_BYTES = 2 ** 22;
/** A longer buffer is saved only up to the last element that was stored to. */
const WHOLE_BYTES = 2 ** 30;

export interface LaunchFile {
  launch: Launch;
  /** The `.npy` files that it names. */
  arrays: string[];
  /** For `RunOptions`. */
  readFile(path: string): Uint8Array;
}

export const contentsOf = ({ buffers, variables }: Launch) =>
  [buffers, variables].flatMap((all = {}) => Object.values(all));

/** A buffer's `file` is relative to the launch file. */
export function readLaunchFile(file: string, options?: ReadOptions, text = readText(file, options)): LaunchFile {
  const launch = parseLaunch(text, file);
  const beside = (path: string) => (isAbsolute(path) ? path : join(dirname(file), path));
  const arrays = contentsOf(launch).flatMap((contents) => (contents.file === undefined ? [] : beside(contents.file)));
  return { launch, arrays, readFile: (path) => readBytes(beside(path), options) };
}

/** The options of a diff for several launch files. Arrays get absolute paths, so that a witness runs from anywhere. */
export function readLaunches(files: readonly string[], options?: ReadOptions) {
  const launches = files.map((file) => {
    const { launch } = readLaunchFile(file, options);
    for (const contents of contentsOf(launch))
      if (contents.file !== undefined) contents.file = resolve(dirname(file), contents.file);
    return launch;
  });
  return { launches, readLaunchFile: (path: string) => readBytes(path, options) };
}

function identityOf(file: string): string | undefined {
  try {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

function writeArray(file: string, output: Output): void {
  const size = bytesOfType(output.type);
  const length = output.length * size > WHOLE_BYTES ? Math.ceil(output.written!.end / size) : output.length;
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    const descriptor = openSync(temporary, 'w');
    try {
      writeFileSync(descriptor, npyHeader(output.type, length));
      for (let at = 0; at < length * size; at += STRETCH_BYTES) {
        writeFileSync(descriptor, output.bytes(at, Math.min(at + STRETCH_BYTES, length * size)));
      }
      renameSync(temporary, file);
    } finally {
      closeSync(descriptor);
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw fileError(error, file);
  }
}

/** Writes `NAME.npy` for all that was stored to, unless that would replace one of `inputs`. */
export function writeOutputs(folder: string, { outputs }: RunResult, inputs: readonly string[] = []): void {
  const stored = [...outputs.values()].filter(({ written }) => written !== undefined);
  const fileOf = ({ name }: Output) => join(folder, `${name}.npy`);
  const kept = new Set(inputs.flatMap((input) => identityOf(input) ?? []));
  const clash = stored.map(fileOf).find((file) => kept.has(identityOf(file) ?? ''));
  if (clash) throw new InputError('is an input of the launch, so give --out another folder', { file: clash });
  for (const output of stored) writeArray(fileOf(output), output);
}
