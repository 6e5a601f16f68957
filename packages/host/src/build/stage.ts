// Compilers put paths into their output: into the names of anonymous namespaces, and the messages of assertions. So
// both sides are built at one path, which is also the same from run to run, and the one whose turn it is not is moved aside.
import { existsSync, lstatSync, mkdirSync, realpathSync, renameSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Side } from '@asmgold/base';
import { fileError, foldersAbove } from '../files.js';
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

  /** Gives a function that makes the paths into `root` in a text lead here. `samples` may reach it through a link. */
  mover(root: string, samples: string[]): (text: string) => string {
    const folders = new Set(samples.flatMap((path) => foldersAbove(dirname(path))));
    const aliases = [...folders].filter((folder) => existsSync(folder) && realpathSync(folder) === realpathSync(root));
    const forward = (path: string) => path.replaceAll(sep, '/');
    // The stage itself may be under the root.
    const spellings = [this.sources, root, ...aliases].map((path) => forward(path).replace(/[^\w/]/g, '\\$&'));
    const pattern = new RegExp(`(?:${spellings.join('|')})(?![\\w.-])`, 'g');
    return (text) => text.replace(pattern, () => forward(this.sources));
  }

  /** A link among the sources may lead to the user's own files, so none on the way is followed. */
  write(path: string, text: string): void {
    const file = join(this.sources, path);
    for (const each of foldersAbove(file).reverse()) {
      if (each.length > this.sources.length && lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink())
        unlinkSync(each);
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  show(side: Side): void {
    if (side === this.current) return;
    renameSync(join(this.folder, 'stage'), join(this.folder, this.current));
    renameSync(join(this.folder, side), join(this.folder, 'stage'));
    this.current = side;
  }
}
