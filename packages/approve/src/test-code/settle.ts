import { dirname } from 'node:path';
import { append, InputError } from '@asmgold/base';
import { writeAtomically } from '@asmgold/host';
import { behaviourOf } from '../compare/verdict.js';
import { type CaseResult, caseStatus } from '../result.js';
import { fingerprint, readGolden, removeTwin, twinOf, writeGolden } from '../store/golden-file.js';
import { decideWrite, type Intent, REFUSED_IN_CI } from '../store/policy.js';
import { pathFrom } from '../suite/layout.js';
import { attempt, type WriteOptions } from '../suite/settle.js';
import { findPending, type Pending, removePending, savePending, stampOfTest } from './pending.js';
import { inlineCalls, readSource, replaceLiterals, replacementFor } from './rewrite.js';

/** A golden of test code that awaits approval. */
export interface PendingCase extends CaseResult {
  pending: Pending;
}

export function pendingCases(root: string): PendingCase[] {
  return findPending(root).map((pending) => {
    const { file, line, kind, comparison, testFile } = pending;
    const name = pathFrom(root, file) + (line === undefined ? '' : `:${line}`);
    const goldens = [{ path: name, kind, ...comparison, level: behaviourOf(comparison), status: 'failed' as const }];
    return { name, fixture: pathFrom(root, testFile), status: 'failed', goldens, violations: [], pending };
  });
}

export function isStale({ file, line, text, testFile, testStamp }: Pending): boolean {
  return stampOfTest(testFile) !== testStamp || (line === undefined && readGolden(twinOf(file)) !== text);
}

export function discard(pending: Pending): void {
  if (pending.line === undefined) removeTwin({ file: pending.file, base: dirname(pending.file) });
  removePending(pending);
}

function writeInline(file: string, approved: Pending[]): void {
  const before = readSource(file);
  const calls = inlineCalls(file, before);
  const replacements = approved.map(({ line = 0, ...edit }) => replacementFor(file, before, calls, { ...edit, line }));
  const { source, lineAfter } = replaceLiterals(before, calls, replacements);
  if (approved.some(({ testStamp }) => testStamp !== stampOfTest(file))) {
    throw new InputError('was edited during the approval; run its tests again', { file });
  }
  writeAtomically(file, source);
  approved.forEach(removePending);

  // This edit must not make the file's other pending goldens stale.
  const others = findPending(dirname(file), '*').filter(
    (each) => each.file === file && each.testStamp === fingerprint(before),
  );
  others.forEach(removePending);
  for (const each of others) savePending({ ...each, line: lineAfter(each.line ?? 0), testStamp: fingerprint(source) });
}

function write(batch: Pending[], options: WriteOptions): void {
  const first = batch[0]!;
  if (first.line === undefined) {
    writeGolden({ ...first, base: dirname(first.file) }, options);
    discard(first);
  } else writeInline(first.file, batch);
}

/** Approves what the policy allows. The inline goldens of a file are written together, since each moves the rest. */
export function settlePending(
  cases: PendingCase[],
  intentOf: (item: PendingCase) => Intent,
  options: WriteOptions,
): CaseResult[] {
  const batches = new Map<string, PendingCase[]>();
  for (const item of cases) {
    const { pending } = item;
    const action = decideWrite(intentOf(item), { comparison: pending.comparison, passed: false });
    if (action === 'refuse') item.error = REFUSED_IN_CI;
    else if (isStale(pending)) {
      item.error = `is stale: ${item.fixture} or the received file changed after the run; run the test again`;
      if (!options.dryRun) attempt(() => discard(pending));
    } else if (action === 'write-golden') append(batches, pending.file, item);
  }
  for (const batch of batches.values()) {
    const error = options.dryRun
      ? undefined
      : attempt(() =>
          write(
            batch.map(({ pending }) => pending),
            options,
          ),
        );
    for (const item of batch) {
      item.error = error;
      if (error === undefined) item.goldens[0]!.status = 'approved';
    }
  }
  return cases.map(({ pending: _, ...result }) => ({ ...result, status: caseStatus(result) }));
}
