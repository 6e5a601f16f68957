import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, ROOT, scratchFolder } from './support/cli.js';

const [OLD, NEW] = ['clang-19', 'edited'].map((folder) => join(ROOT, 'fixtures/ptx', folder, 'showcase.ptx'));

// A limit on the size of files gives what a full disk does: one short write, and then errors.
test.each([
  ['normalize', OLD],
  ['filter', OLD],
  ['stats', OLD, '--format', 'json'],
  ['diff', OLD, OLD, '--format', 'json'],
  ['diff', OLD, NEW, '-o', 'report.html'],
  ['diff', '--help'],
])('%s exits 2 when its output is cut short', (...args) => {
  const script = 'ulimit -f 1; "$@" > out';
  const run = spawnSync('bash', ['-c', script, 'bash', process.execPath, CLI, ...args], { cwd: scratchFolder() });
  expect([run.status, `${run.stderr}`]).toEqual([2, expect.stringMatching(/^asmgold: .*file too large\n$/)]);
});

test('no command writes to standard output but through print', () => {
  const folder = join(ROOT, 'packages/cli/src');
  const writers = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .filter((file) => /stdout\.write|console\.log/.test(readFileSync(join(folder, file), 'utf8')));
  expect(writers).toEqual(['output.ts']);
});
