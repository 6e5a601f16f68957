import { createHash } from 'node:crypto';
import { existsSync, lstatSync, rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, relative, sep } from 'node:path';
import { InputError, tidy, withFinalNewline } from '@asmgold/base';
import { Draft, writeAtomically } from '@asmgold/host';
import { fileError, type ReadOptions, readText } from '@asmgold/host/files';

/** A file that the runner keeps. Both paths are absolute. */
export interface Place {
  file: string;
  /** The folder that the user chose. No write may leave it, through `..` or a link. */
  base: string;
}

/** What a golden would become, and what it was when the two were compared. */
export interface Update extends Place {
  text: string;
  replaces: string;
}

/** Without what a checkout or an editor changes: a byte-order mark, CRLF, a missing final newline. */
export function storedForm(text: string): string {
  // A last line that ends in a carriage return gains a CRLF, which reading would take away again.
  return tidy(withFinalNewline(tidy(text)));
}

export function fingerprint(text: string | Uint8Array = ''): string {
  return createHash('sha256').update(text).digest('hex');
}

/** An empty file is no golden: the reporters of `approvals` create one for a golden that is missing. */
export function readGolden(file: string, options?: ReadOptions): string | undefined {
  return (existsSync(file) && storedForm(readText(file, options))) || undefined;
}

export function twinOf(file: string): string {
  const { dir, name, ext } = parse(file);
  return join(dir, `${name.replace(/\.approved$/, '')}.received${ext}`);
}

/** The form in which two names are one file on macOS and Windows. */
export function foldCase(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

function confine({ file, base }: Place): void {
  const inside = relative(base, file);
  if (isAbsolute(inside) || inside.split(sep)[0] === '..') throw new InputError(`lies outside ${base}`, { file });
  for (let path = join(base, inside); relative(base, path) !== ''; path = dirname(path)) {
    if (existsSync(dirname(path)) && isLink(path)) {
      throw new InputError(`is not written, since ${basename(path)} is a symbolic link`, { file });
    }
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch (error) {
    throw fileError(error, path);
  }
}

export const removeFile = (place: Place): void => remove(place, false);
export const removeFolder = (place: Place): void => remove(place, true);

function remove(place: Place, recursive: boolean): void {
  if (!existsSync(place.file)) return;
  confine(place);
  try {
    rmSync(place.file, { force: true, recursive });
  } catch (error) {
    throw fileError(error, place.file);
  }
}

/** For what the next run makes again, so it need not wait for the disk. */
export function writeScratch(place: Place, text: string): void {
  confine(place);
  writeAtomically(place.file, text, { durable: false });
}

export function writeTwin({ file, base, text }: Update): void {
  writeScratch({ file: twinOf(file), base }, text);
}

export function removeTwin({ file, base }: Place): void {
  removeFile({ file: twinOf(file), base });
}

/** Refuses to replace a golden that someone has changed since the comparison. */
function needsWriting(update: Update, options?: ReadOptions): boolean {
  const current = readGolden(update.file, options);
  if (current === update.text) return false;
  if (fingerprint(current) !== update.replaces) {
    throw new InputError('has changed since it was compared; run again', { file: update.file });
  }
  return true;
}

export function writeGolden(update: Update, options?: ReadOptions): void {
  confine(update);
  if (needsWriting(update, options)) writeAtomically(update.file, update.text);
}

/** The goldens go to the disk together, and then take their places in order, each with a call of `onWritten`. */
export async function writeGoldens<Each extends { update: Update }>(
  goldens: Each[],
  options: ReadOptions,
  onWritten: (golden: Each) => void,
): Promise<void> {
  for (const { update } of goldens) confine(update);
  const drafts = goldens.map(({ update }) => new Draft(update.file));
  const writes = await Promise.allSettled(
    goldens.map(({ update: { text, replaces } }, at) => fingerprint(text) !== replaces && drafts[at]!.write(text)),
  );
  try {
    for (const write of writes) if (write.status === 'rejected') throw write.reason;
    for (const [at, golden] of goldens.entries()) {
      if (needsWriting(golden.update, options)) drafts[at]!.commit();
      onWritten(golden);
    }
  } finally {
    for (const draft of drafts) draft.discard();
  }
}
