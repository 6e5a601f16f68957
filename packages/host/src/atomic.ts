// A file is replaced by renaming a whole one over it, so that it is old or new, and never torn.
// (write-file-atomic would not do: it renames after a short write, which is what a full disk gives.)
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, promises, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from './files.js';

/** A file's next content, which lies beside it until it is committed or discarded. */
export class Draft {
  private readonly temporary: string;
  private isOnDisk = false;

  constructor(private readonly file: string) {
    // Named so that the ignore rule for received files also covers one that a kill leaves behind.
    this.temporary = join(dirname(file), `.${randomUUID()}.received.tmp`);
  }

  /** `durable` makes it last through a power cut. */
  writeSync(text: string, durable: boolean): void {
    try {
      writeFileSync(this.prepared(), text, { flag: 'wx', flush: durable });
    } catch (error) {
      this.fail(error);
    }
  }

  /** Durable, with the wait for the disk on another thread. */
  async write(text: string): Promise<void> {
    try {
      await promises.writeFile(this.prepared(), text, { flag: 'wx', flush: true });
    } catch (error) {
      this.fail(error);
    }
  }

  commit(): void {
    try {
      const replaced = statSync(this.file, { throwIfNoEntry: false });
      if (replaced) chmodSync(this.temporary, replaced.mode);
      renameSync(this.temporary, this.file);
      this.isOnDisk = false;
    } catch (error) {
      this.fail(error);
    }
  }

  /** Does nothing after a commit. */
  discard(): void {
    if (this.isOnDisk) rmSync(this.temporary, { force: true });
    this.isOnDisk = false;
  }

  private prepared(): string {
    mkdirSync(dirname(this.file), { recursive: true });
    this.isOnDisk = true;
    return this.temporary;
  }

  private fail(error: unknown): never {
    this.discard();
    throw fileError(error, this.file);
  }
}

export function writeAtomically(file: string, text: string, { durable = true } = {}): void {
  const draft = new Draft(file);
  draft.writeSync(text, durable);
  draft.commit();
}
