// Two tests may share a golden if they agree. If they do not, an update would let each overwrite the other and pass.
// Test files run in processes of their own, so each leaves a note of what it needs in a folder named for the run.
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { cached, InputError } from '@asmgold/base';
import { writeAtomically } from '@asmgold/host';
import { fingerprint, readGolden } from '../store/golden-file.js';
import { currentSnapshots } from './test-runner.js';

interface Need {
  testFile: string;
  /** The fingerprint of the text that the golden must have. */
  text: string;
}

const PREFIX = 'asmgold-run-';
const needsOfThisFile = new WeakMap<object, Map<string, Need>>();

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The runner is this process, or the one that forked it. The first note of a run clears those of finished runs. */
function runFolder(): string {
  const isChild = process.send !== undefined || process.env.NODE_TEST_CONTEXT !== undefined;
  const prefix = `${PREFIX}${process.getuid?.() ?? ''}-`;
  const folder = join(tmpdir(), prefix + (isChild ? process.ppid : process.pid));
  if (mkdirSync(folder, { recursive: true, mode: 0o700 }) === undefined) return folder;
  for (const name of readdirSync(tmpdir())) {
    if (name.startsWith(prefix) && !isRunning(Number(name.slice(prefix.length))))
      rmSync(join(tmpdir(), name), { recursive: true, force: true });
  }
  return folder;
}

/** Each writes its note before it reads the others, so of two that run at once at least one sees the other. */
function rivalInOtherFile(golden: string, need: Need): Need | undefined {
  const folder = join(runFolder(), fingerprint(golden));
  const own = join(folder, fingerprint(need.testFile));
  // A name that starts with a dot is that of a write in progress.
  const notes = () => readdirSync(folder).flatMap((name) => (name.startsWith('.') ? [] : join(folder, name)));
  const forget = (note: string) => rmSync(note, { force: true });
  // A watching runner has come round again, so the notes are those of its last run.
  if (existsSync(own)) notes().forEach(forget);
  writeAtomically(own, JSON.stringify(need), { durable: false });
  const rival = notes()
    .flatMap((note) => readGolden(note) ?? [])
    .map((json): Need => JSON.parse(json))
    .find(({ text }) => text !== need.text);
  // If the note was stale, the next run must not meet it again.
  if (rival) forget(join(folder, fingerprint(rival.testFile)));
  return rival;
}

/** Records that a test needs `golden` to hold `text`, and throws if another test of this run needs another. */
export function claimGolden(golden: string, text: string, testFile = ''): void {
  const need = { testFile, text: fingerprint(text) };
  const needs = cached(needsOfThisFile, currentSnapshots() ?? globalThis, () => new Map<string, Need>());
  const rival = needs.get(golden) ?? rivalInOtherFile(golden, need);
  if (rival && rival.text !== need.text) {
    const other = `a test in ${relative('.', rival.testFile)}`;
    throw new InputError(`is also the golden of ${other}, which gives another text; give each its own`, {
      file: golden,
    });
  }
  needs.set(golden, need);
}
