// A failure in test code leaves a record beside its golden, which `approve` and `review` act on later.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { VERDICTS } from '@asmgold/diff';
import { globSync } from 'tinyglobby';
import * as v from 'valibot';
import type { Comparison, GoldenResult } from '../result.js';
import { fingerprint, removeFile, writeScratch } from '../store/golden-file.js';

const SUFFIX = '.received.pending';

const recordSchema = v.object({
  schema: v.literal(1),
  /** From the record's folder. */
  testFile: v.string(),
  testStamp: v.string(),
  /** Of the golden that was compared. */
  replaces: v.string(),
  text: v.string(),
  kind: v.picklist(['filtered', 'normalized', 'results', 'text']),
  comparison: v.looseObject({ verdict: v.picklist([...VERDICTS, 'new']) }),
});

/** A golden file, or with `line` a call in a test file. It is spelled by the record's name, so it lies beside it. */
export interface Target {
  file: string;
  line?: number;
}

export interface Pending extends Target {
  testFile: string;
  testStamp: string;
  replaces: string;
  text: string;
  kind: GoldenResult['kind'];
  comparison: Comparison;
}

function recordPlace({ file, line }: Target) {
  return { file: `${file}${line === undefined ? '' : `@${line}`}${SUFFIX}`, base: dirname(file) };
}

export function stampOfTest(testFile: string): string {
  return existsSync(testFile) ? fingerprint(readFileSync(testFile, 'utf8')) : 'missing';
}

export function savePending({ file, line, testFile, ...record }: Pending): void {
  const stored = { schema: 1, testFile: relative(dirname(file), testFile), ...record };
  writeScratch(recordPlace({ file, line }), JSON.stringify(stored));
}

export function removePending(target: Target): void {
  removeFile(recordPlace(target));
}

function readPending(recordFile: string): Pending[] {
  try {
    const record = v.parse(recordSchema, JSON.parse(readFileSync(recordFile, 'utf8')));
    const [name = '', line] = basename(recordFile, SUFFIX).split(/@(\d+)$/);
    const folder = dirname(recordFile);
    const testFile = resolve(folder, record.testFile);
    return [{ ...record, file: join(folder, name), line: line === undefined ? undefined : Number(line), testFile }];
  } catch {
    // Removed by another run, or not ours.
    return [];
  }
}

export function findPending(folder: string, depth: '*' | '**/*' = '**/*'): Pending[] {
  const names = globSync(`${depth}${SUFFIX}`, {
    cwd: folder,
    ignore: ['**/node_modules/**'],
    followSymbolicLinks: false,
  });
  return names
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .flatMap((name) => readPending(join(folder, name)));
}
