import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asmgold, ROOT, scratchFolder } from './support/cli.js';

test('after a compiler switch with one source edit, approve --churn leaves just the edit', () => {
  const cwd = scratchFolder();
  const use = (from, name) => cpSync(join(ROOT, 'fixtures/ptx', from, 'showcase.ptx'), join(cwd, 'fixtures', name));
  function run(...args) {
    const { status, stdout } = asmgold([...args, '--format', 'json'], { cwd });
    const { cases } = JSON.parse(stdout);
    return { status, cases, statuses: Object.fromEntries(cases.map(({ name, status }) => [name, status])) };
  }
  const goldensOf = ({ goldens }) => goldens.map(({ path }) => readFileSync(join(cwd, path), 'utf8'));

  use('clang-19', 'edited.ptx');
  use('clang-19', 'untouched.ptx');
  const [edited] = run('approve').cases;
  const before = goldensOf(edited);

  use('edited', 'edited.ptx');
  use('clang-23', 'untouched.ptx');
  expect(run('check').statuses).toEqual({ 'edited.ptx': 'failed', 'untouched.ptx': 'failed' });
  expect(run('approve', '--churn')).toMatchObject({
    status: 1,
    statuses: { 'edited.ptx': 'failed', 'untouched.ptx': 'approved' },
  });
  expect(goldensOf(edited)).toEqual(before);

  const { statuses, cases } = run('check');
  expect(statuses).toEqual({ 'edited.ptx': 'failed', 'untouched.ptx': 'passed' });
  const changed = cases[0].goldens.at(-1).diff.functions.filter(({ verdict }) => verdict === 'changed');
  expect(changed.map(({ name }) => name)).toEqual(['clamp']);
});
