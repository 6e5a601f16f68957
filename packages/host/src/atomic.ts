import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from './files.js';

/**
 * Leaves `file` old or new, never torn. `durable` makes that hold through a power cut too.
 * (write-file-atomic would not do: it renames after a short write, which is what a full disk gives.)
 */
export function writeAtomically(file: string, text: string, { durable = true } = {}): void {
  // Named so that the ignore rule for received files also covers one that a kill leaves behind.
  const temporary = join(dirname(file), `.${randomUUID()}.received.tmp`);
  try {
    mkdirSync(dirname(file), { recursive: true });
    try {
      writeFileSync(temporary, text, { flag: 'wx', flush: durable });
      const replaced = statSync(file, { throwIfNoEntry: false });
      if (replaced) chmodSync(temporary, replaced.mode);
      renameSync(temporary, file);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
  } catch (error) {
    throw fileError(error, file);
  }
}
