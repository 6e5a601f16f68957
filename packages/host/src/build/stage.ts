// Compilers put paths into their output: into the names of anonymous namespaces, and the messages of assertions. So
// both sides are built at one path, which is also the same from run to run, and the one whose turn it is not is moved aside.
import { mkdirSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Side } from '@asmgold/base';
import { fileError } from '../files.js';
import { cacheFolder, tidied } from './cache.js';

export class Stage {
  /** Where the side on stage has its files. */
  readonly sources: string;
  /** For what its build system makes. */
  readonly scratch: string;
  private current: Side = 'new';

  private constructor(private readonly folder: string) {
    this.sources = join(folder, 'stage', 'src');
    this.scratch = join(folder, 'stage', 'build');
    for (const name of ['stage', 'old']) mkdirSync(join(folder, name));
  }

  /** Making a folder claims it, so runs at the same time take different ones. */
  static async with<T>(cache: string | undefined, work: (stage: Stage) => Promise<T>): Promise<T> {
    const parent = realpathSync(tidied(join(cacheFolder(cache), 'checkouts')));
    for (let number = 0; ; number++) {
      const folder = join(parent, String(number));
      try {
        mkdirSync(folder);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
        throw fileError(error, folder);
      }
      try {
        return await work(new Stage(folder));
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    }
  }

  show(side: Side): void {
    if (side === this.current) return;
    renameSync(join(this.folder, 'stage'), join(this.folder, this.current));
    renameSync(join(this.folder, side), join(this.folder, 'stage'));
    this.current = side;
  }
}
