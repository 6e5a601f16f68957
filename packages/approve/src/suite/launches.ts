// A suite's launches: tried first on a kernel that changed, and run for goldens of results.
import { isAbsolute, posix, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { type Contents, type Launch, parseLaunch, validateLaunch } from '@asmgold/execute';
import { type ReadOptions, readBytes, readText } from '@asmgold/host/files';
import type { Suite } from '../config/schema.js';
import { suiteLabel } from './fixtures.js';

export interface SuiteLaunch {
  /** The paths of its `.npy` files start at the project's root. */
  launch: Launch;
  fixtures?: string | undefined;
  golden?: string | undefined;
  maxSteps?: number | undefined;
}

function fromFile(root: string, file: string): Launch {
  const launch = parseLaunch(readText(resolve(root, file)), file);
  const contents: Contents[] = [launch.buffers, launch.variables].flatMap((named) => Object.values(named ?? {}));
  for (const each of contents)
    if (each.file !== undefined && !isAbsolute(each.file)) each.file = posix.join(posix.dirname(file), each.file);
  return launch;
}

export function loadLaunches(root: string, suite: Suite): SuiteLaunch[] {
  return suite.launches.map((entry, index) => {
    const { file, fixtures, golden, maxSteps, ...written } = typeof entry === 'string' ? { file: entry } : entry;
    const place = `${suiteLabel(suite)}launches[${index}]`;
    const [stray] = file === undefined ? [] : Object.keys(written);
    if (stray !== undefined) throw new InputError(`${place}: "${stray}" cannot go with "file"`);
    const launch = file === undefined ? validateLaunch(written, place) : fromFile(root, file);
    return { launch, fixtures, golden, maxSteps };
  });
}

export const launchFileReader = (root: string, options: ReadOptions) => (file: string) =>
  readBytes(resolve(root, file), options);
