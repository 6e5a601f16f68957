import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asmgold, CLI, scratchFolder } from './support/cli.js';

const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=64' };
const FILE = 'fixtures/k.ptx';
const PARSING = [
  `normalize ${FILE}`,
  `stats ${FILE}`,
  `diff ${FILE} ${FILE}`,
  'diff fixtures fixtures',
  'check',
  'approve',
];

test.each([...PARSING, `filter ${FILE}`, `diff --patch ${FILE}`])('%s refuses a large file unread', (command) => {
  const cwd = scratchFolder({ [FILE]: '' });
  truncateSync(join(cwd, FILE), 3 * 2 ** 30);
  const { status, stderr } = asmgold(command.split(' '), { cwd, env });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^.*k\.ptx: .*256 MB; --max-file-mb raises it\n$/)]);
});

test.each(PARSING)('%s refuses deep scopes, and the flag that it names lets them in', (command) => {
  const body = `${'{\n'.repeat(300)}ret;\n${'}\n'.repeat(300)}`;
  const cwd = scratchFolder({ [FILE]: `.version 7.0\n.target sm_80\n.entry k()\n${body}` });
  const { status, stderr } = asmgold(command.split(' '), { cwd, env });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^.*k\.ptx:\d+:\d+: .*--max-scope-depth.*\n$/)]);
  expect(asmgold([...command.split(' '), '--max-scope-depth', '300'], { cwd, env }).stderr).toBe('');
});

test.each(PARSING)('%s refuses code that would exhaust the heap', (command) => {
  const cwd = scratchFolder({ [FILE]: `.version 7.0\n.entry k()\n{\n${'add.s32 %r1, %r2, 3;\n'.repeat(300_000)}}\n` });
  const { status, stderr } = asmgold(command.split(' '), {
    cwd,
    env: { ...env, NODE_OPTIONS: '--max-old-space-size=80' },
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^.*k\.ptx: .*--max-old-space-size=\d+ raises.*\n$/)]);
});

test('diff refuses a changed function that would exhaust the heap, and takes it while it is the same', () => {
  const kernel = (last) => `.version 7.0\n.entry k()\n{\n${'add.s32 %r1, %r2, 3;\n'.repeat(20_000)}${last};\n}\n`;
  const options = { cwd: scratchFolder({ 'a.ptx': kernel('ret'), 'b.ptx': kernel('trap') }), env };
  const { status, stderr } = asmgold(['diff', 'a.ptx', 'b.ptx'], options);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/b\.ptx: comparing k needs .*--max-old-space-size/)]);
  expect(asmgold(['diff', 'a.ptx', 'a.ptx'], options).status).toBe(0);
});

test.skipIf(process.platform === 'win32')('Ctrl-C during ptxas leaves no temporary file', async () => {
  const cwd = scratchFolder({
    'k.ptx': '.version 7.0\n.entry k() { ret; }\n',
    ptxas: '#!/bin/sh\ntouch started\nexec sleep 100\n',
  });
  const TMPDIR = scratchFolder();
  chmodSync(join(cwd, 'ptxas'), 0o755);
  const run = spawn(process.execPath, [CLI, 'stats', '--ptxas', 'k.ptx'], {
    cwd,
    env: { ...env, TMPDIR, PATH: `${cwd}:${env.PATH}` },
  });
  const ended = once(run, 'close');
  await expect.poll(() => readdirSync(cwd), { timeout: 60_000 }).toContain('started');
  run.kill('SIGINT');
  expect([await ended, readdirSync(TMPDIR)]).toEqual([[null, 'SIGINT'], []]);
});
