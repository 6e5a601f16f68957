import { describe, expect, test } from 'vitest';
import { verify } from '../src/index.js';
import { approvedProject, FILTERED, gnu, project, ptx, script, statuses } from './support.js';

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

describe('with runs', () => {
  const built = { fixtures: ['*.cu'], build: script('console.log(fs.readFileSync("k.cu", "utf8"))') };

  test('a witness replays from the files that check leaves, which go when it is approved', async () => {
    const p = await approvedProject({ 'k.cu': ptx() }, built);
    const clean = p.list();
    p.write({ 'k.cu': ptx({ constant: 8 }) });
    const { stdout } = p.cli(['check']);
    expect(stdout).toContain('FAIL k.cu: changed, differs');
    const replay = /replay: asmgold (.*)/.exec(stdout)[1].split(' ');
    const [old, now] = ['old', 'new'].map((side) => p.cli(replay.map((word) => word.replace('new.', `${side}.`))));
    expect([old.status, now.status]).toEqual([0, 0]);
    expect(old.stdout).not.toBe(now.stdout);
    expect(p.cli(['check', '--format', 'junit']).stdout).toContain('message="changed, differs"');
    expect(p.cli(['check', '--no-run']).stdout).toContain('FAIL k.cu: changed\n');
    await p.check();
    expect((await p.approve()).orphans).toEqual([]);
    expect(p.list()).toEqual(clean);
  });

  test("a suite's launch is tried", async () => {
    // No search comes upon the one value on which these differ.
    const target = (Math.imul(12345 * 12345, 12345) + 12345) | 0;
    const sum = (value) =>
      `.reg .pred %p; mul.lo.s32 %rB, %rA, %rA; mad.lo.s32 %rB, %rB, %rA, %rA; setp.eq.s32 %p, %rB, ${target}; selp.b32 %rB, ${value}, %rA, %p;`;
    const x = { type: 's32', values: [12345] };
    const launches = [{ grid: [1], block: [1], args: [{ buffer: 'x' }], buffers: { x } }];
    const code = (value) => ptx({ sum: sum(value) });
    const p = await approvedProject({ 'k.ptx': code(1) }, { fixtures: ['*.ptx'], launches });
    p.write({ 'k.ptx': code(2) });
    const { behaviour } = (await p.check()).cases[0].goldens[0].diff.functions[0];
    expect(behaviour).toMatchObject({ kind: 'differs', difference: { values: { old: '1', new: '2' } } });
  });

  test('what is only tested passes at that level, and --verbose shows its lines', async () => {
    const p = await approvedProject({ 'k.ptx': ptx({ sum: 'popc.b32 %rB, %rA;' }) }, { fixtures: ['*.ptx'] });
    p.write({ 'k.ptx': ptx({ sum: 'brev.b32 %rB, %rA; popc.b32 %rB, %rB;' }) });
    expect(p.cli(['check', '--accept', 'proved', '--verbose']).stdout).toMatch(/changed, tested.*brev\.b32/s);
    expect(p.cli(['check', '--accept', 'tested']).stdout).toBe('1 case: 1 passed (1 tested)\n');
  });
});
