import { describe, expect, test } from 'vitest';
import { verify } from '../src/index.js';
import { approvedProject, FILTERED, gnu, project, ptx, statuses } from './support.js';

/** One case at each level that needs no run. */
async function upgraded(suite = {}) {
  const names = ['churn', 'tuned', 'broken'];
  const p = await approvedProject(Object.fromEntries(names.map((name) => [`${name}.ptx`, ptx()])), {
    fixtures: ['*.ptx'],
    ...suite,
  });
  p.write({
    'churn.ptx': ptx({ first: 9 }),
    'tuned.ptx': ptx({ first: 9, tuning: '.maxntid 128' }),
    'broken.ptx': ptx({ constant: 8 }),
  });
  return p;
}

describe('levels', () => {
  test("check --accept stands in for the suite's, and writes no golden", async () => {
    const p = await upgraded({ accept: 'proved' });
    const before = p.goldens();
    expect(statuses(await p.check())).toEqual({ 'broken.ptx': 'failed', 'churn.ptx': 'passed', 'tuned.ptx': 'passed' });
    expect(p.cli(['check']).stdout).toContain('2 passed (1 proved)');
    const { stdout } = p.cli(['check', '--accept', 'equivalent']);
    expect(stdout).toMatch(/FAIL broken.*FAIL tuned\.ptx: changed, proved.*`asmgold approve --accept proved`/s);
    expect(p.goldens()).toEqual(before);
  });

  test('approve --accept takes what its level lets through', async () => {
    const p = await upgraded();
    expect(statuses(await p.approve({ churn: true, dryRun: true }))).toMatchObject({ 'tuned.ptx': 'failed' });
    const result = await p.approve({ accept: 'rounding' });
    expect(statuses(result)).toEqual({ 'broken.ptx': 'failed', 'churn.ptx': 'approved', 'tuned.ptx': 'approved' });
    expect(result.cases[2].goldens).toMatchObject([{ verdict: 'changed', level: 'proved' }, { level: 'proved' }]);
    expect(statuses(await p.check())).toEqual({ 'broken.ptx': 'failed', 'churn.ptx': 'passed', 'tuned.ptx': 'passed' });
    await expect(p.approve({ accept: 'tetsed' })).rejects.toThrow("unknown level 'tetsed'");
  });

  test('no level lets a changed filter through', async () => {
    const p = await upgraded();
    const golden = `approved/tuned.ptx.${FILTERED}.approved.txt`;
    p.write({ [golden]: p.read(golden).replace('ret;', 'exit;') });
    expect(statuses(await p.approve({ accept: 'rounding' }))).toMatchObject({ 'tuned.ptx': 'failed' });
  });

  test('in test code', async () => {
    const p = project();
    const [golden, tuned] = [p.path('k.approved.ptx'), ptx({ tuning: '.maxntid 128' })];
    verify(ptx(), golden, { update: true });
    verify(tuned, golden, { accept: 'proved' });
    expect(() => verify(tuned, golden)).toThrow('changed, proved');
    expect(statuses(await p.approve({ accept: 'proved' }))).toEqual({ 'k.approved.ptx': 'approved' });
  });
});

test('the page holds every kind of failure', async () => {
  const suite = { fixtures: ['*.{s,ptx}'], expect: [{ fixtures: 'k.ptx', operation: 'sub', exactly: 0 }] };
  const p = await approvedProject({ 'k.ptx': ptx(), 'f.s': gnu(), 'ok.s': gnu() }, suite);
  const golden = `approved/f.s.${FILTERED}.approved.txt`;
  p.write({
    'k.ptx': ptx({ sum: 'sub.s32 %rB, %rA, K;' }),
    'new.s': gnu(),
    'empty.s': '',
    [golden]: p.read(golden).replace('ret', 'hlt'),
  });
  const { status, stdout } = p.cli(['check', '--format', 'html']);
  const page = /id="page">(.*)<\/script>/.exec(stdout)[1];
  expect([status, JSON.parse(page).summary]).toEqual([
    2,
    expect.stringMatching(/^5 cases: 1 could not be done, 3 failed/),
  ]);
  for (const part of ['holds no assembly', 'expectation failed', 'sub.s32', 'hlt', 'approved/new.s'])
    expect(page).toContain(part);
});
