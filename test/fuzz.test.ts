// The readers of code are fuzzed in their own packages. FUZZ_RUNS makes a run longer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, check, renderRun } from '@asmgold/approve';
import { InputError } from '@asmgold/base';
import { diffPatch } from '@asmgold/host';
import { renderDiff } from '@asmgold/report';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder, writeFiles } from './support/cli.js';
import { repository } from './support/git.js';
import { BASE, CHURNED, EDITED } from './support/kernel.js';

const SETTINGS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 60) };
const SPLINTERS = [
  '',
  ...'{}[]",:@+-\\/*. \t\n',
  '@@',
  '---',
  '+++',
  '99999999999',
  'null',
  '/dev/null',
  'diff --git ',
];

const damaged = (text) =>
  fc
    .array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...SPLINTERS)), { minLength: 1, maxLength: 3 })
    .map((edits) => {
      const pieces = text.split(/\b/);
      for (const [at, count, splinter] of edits) pieces.splice(at % pieces.length, count, splinter);
      return pieces.join('');
    });

const holds = (texts, use) =>
  fc.assert(
    fc.asyncProperty(texts, async (text) => {
      await use(text).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
    }),
    SETTINGS,
  );

test('a damaged patch gives a report or an error', async () => {
  const repo = repository({ 'a.ptx': BASE, 'b c.ptx': BASE });
  repo.commit({ 'a.ptx': EDITED, 'b c.ptx': CHURNED, 'new.s': 'f:\n\tret\n' });
  const patch = repo.git('format-patch', '-1', '--stdout');
  await holds(damaged(patch), async (text) => renderDiff(diffPatch(text, { cwd: repo.folder }), 'text'));
});

test.each(['asmgold.config.json', 'approved/s/k.ptx.labels.approved.txt', 'approved/s/k.ptx.approved.ptx'])(
  'a damaged %s gives a report or an error',
  async (name) => {
    const suite = { name: 's', fixtures: ['fixtures/*.ptx'], filters: ['labels'], dialects: { '*.ptx': 'ptx' } };
    const cwd = scratchFolder({ 'fixtures/k.ptx': BASE, 'asmgold.config.json': JSON.stringify({ suites: [suite] }) });
    expect((await approve({ cwd })).status).toBe('passed');
    writeFiles(cwd, { 'fixtures/k.ptx': CHURNED });
    await holds(damaged(readFileSync(join(cwd, name), 'utf8')), async (text) => {
      writeFiles(cwd, { [name]: text });
      await renderRun(await check({ cwd, jobs: 1 }), 'text');
    });
  },
);
