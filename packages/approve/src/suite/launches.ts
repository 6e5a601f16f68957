// A suite's launches: tried first on a kernel that changed, and run for goldens of results.

import { dirname, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { type Launch, parseLaunch, validateLaunch } from '@asmgold/execute';
import { type ReadOptions, readBytes, readText } from '@asmgold/host/files';
import { contentsOf } from '@asmgold/host/launches';
import type { Suite } from '../config/schema.js';
import { suiteLabel } from './fixtures.js';

export interface SuiteLaunch {
  /** The paths of its `.npy` files are absolute. */
  launch: Launch;
  fixtures?: string | undefined;
  golden?: string | undefined;
  maxSteps?: number | undefined;
}

export function loadLaunches(root: string, suite: Suite): SuiteLaunch[] {
  return suite.launches.map((entry, index) => {
    const { file, fixtures, golden, maxSteps, ...written } = typeof entry === 'string' ? { file: entry } : entry;
    const place = `${suiteLabel(suite)}launches[${index}]`;
    const [stray] = file === undefined ? [] : Object.keys(written);
    if (stray !== undefined) throw new InputError(`${place}: "${stray}" cannot go with "file"`);
    const path = file === undefined ? undefined : resolve(root, file);
    const launch = path === undefined ? validateLaunch(written, place) : parseLaunch(readText(path), file);
    for (const contents of contentsOf(launch))
      if (contents.file !== undefined)
        contents.file = resolve(path === undefined ? root : dirname(path), contents.file);
    return { launch, fixtures, golden, maxSteps };
  });
}

export const launchFileReader = (root: string, options: ReadOptions) => (file: string) =>
  readBytes(resolve(root, file), options);
