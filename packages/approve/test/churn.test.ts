import { spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { diffTexts, isAccepted } from '@asmgold/diff';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../../test/support/cli.js';
import { approvedProject, FILTERED, fixture, gnu, project, ptx, script, statuses, verdicts } from './support.js';

/** `--churn` must leave every golden as it is, and the case failing. */
async function expectRefused(p, reason?) {
  const before = p.goldens();
  const result = await p.approve({ churn: true });
  expect(result.status).toBe('failed');
  expect(p.goldens()).toEqual(before);
  if (reason) expect(result.cases[0].goldens[0].reason).toMatch(reason);
  return result;
}

describe('PTX', () => {
  test('renumbering fails only the filtered golden, and is churn', async () => {
    const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
    p.write({ 'fixtures/k.ptx': ptx({ first: 40 }) });
    expect((await p.check()).cases[0].goldens).toMatchObject([
      { verdict: 'renamed', status: 'failed' },
      { status: 'passed' },
    ]);
    expect(statuses(await p.approve({ churn: true }))).toEqual({ 'k.ptx': 'approved' });
    expect((await p.check()).status).toBe('passed');
  });

  test('a change that the filters hide is not churn', async () => {
    const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
    p.write({ 'fixtures/k.ptx': ptx({ first: 40, tuning: '.maxntid 128' }) });
    expect(verdicts(await expectRefused(p))).toEqual(['filtered changed', 'normalized changed']);
  });

  test('nor is it when the normalized golden has been deleted', async () => {
    const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
    rmSync(p.path('approved/k.ptx.approved.ptx'));
    p.write({ 'fixtures/k.ptx': ptx({ first: 40, tuning: '.maxntid 128' }) });
    await expectRefused(p);
  });

  test('nor in a suite that keeps only filtered goldens', async () => {
    const p = await approvedProject(
      { 'k.ptx': ptx() },
      { fixtures: ['*.ptx'], goldens: ['filtered'], accept: 'equivalent' },
    );
    p.write({ 'k.ptx': ptx({ first: 40, tuning: '.maxntid 128' }) });
    await expectRefused(p);
  });

  test('a filtered golden that is out of step with the normalized one is not churn', async () => {
    const p = await approvedProject({ 'fixtures/k.ptx': ptx({ constant: 8 }) });
    const stale = p.read(`approved/k.ptx.${FILTERED}.approved.txt`).replace(', 8;', ', 7;');
    p.write({ [`approved/k.ptx.${FILTERED}.approved.txt`]: stale });
    await expectRefused(p);
  });

  test('`accept` lets churn pass, and nothing more', async () => {
    const p = await approvedProject({ 'k.ptx': ptx() }, { fixtures: ['*.ptx'], accept: 'renamed' });
    const before = p.goldens();
    p.write({ 'k.ptx': ptx({ first: 40 }) });
    expect(statuses(await p.approve())).toEqual({ 'k.ptx': 'passed' });
    expect(p.goldens()).toEqual(before);
    p.write({ 'k.ptx': ptx({ constant: 8 }) });
    expect((await p.check()).status).toBe('failed');
  });

  test('untyped loads, short .maxntid and block order do not break a normalized golden', async () => {
    const blocks = ['A: add.s32 %rB, %rA, 7; bra C;', 'B: sub.s32 %rB, %rA, 7; bra C;'];
    const sum = (order) => `.reg .pred %p; setp.eq.s32 %p, %rA, 0; @%p bra A; bra B; ${order.join(' ')} C:`;
    const suite = { fixtures: ['*.ptx'], goldens: ['normalized'], accept: 'equivalent' };
    const p = await approvedProject({ 'k.ptx': ptx({ tuning: '.maxntid 128, 1, 1', sum: sum(blocks) }) }, suite);
    p.write({
      'k.ptx': ptx({ tuning: '.maxntid 128', sum: sum(blocks.toReversed()) }).replaceAll('global.u32', 'global.b32'),
    });
    expect(statuses(await p.check())).toEqual({ 'k.ptx': 'passed' });
  });

  test('one inserted instruction is a small change to the normalized golden', async () => {
    const source = fixture('ptx/clang-19/showcase.ptx');
    const p = await approvedProject({ 'fixtures/k.ptx': source });
    p.write({ 'old.ptx': p.read('approved/k.ptx.approved.ptx') });
    const inserted = '.reg .b32 %t;\nld.param.u32 %t, [saxpy_param_3];\nadd.s32 %r2, %t, 1;';
    p.write({ 'fixtures/k.ptx': source.replace(/ld\.param\.u32\s+%r2, \[saxpy_param_3\];/, inserted) });
    expect(statuses(await p.approve())).toEqual({ 'k.ptx': 'approved' });
    const { stdout } = spawnSync('git', ['diff', '--no-index', '--numstat', 'old.ptx', 'approved/k.ptx.approved.ptx'], {
      cwd: p.root,
      encoding: 'utf8',
    });
    const [added, removed] = stdout.split('\t').map(Number);
    expect(added).toBeGreaterThan(0);
    expect(added + removed).toBeLessThan(7);
  });
});

test('across compilers, with line info, --churn accepts exactly what diff clears', async () => {
  const built = (...compilers) =>
    Object.fromEntries(
      compilers.flatMap((compiler, index) =>
        ['line-info', 'control', 'memory'].map((name) => [
          `fixtures/${index}${name}.ptx`,
          fixture(`ptx/${compiler}/${name}.ptx`),
        ]),
      ),
    );
  const [old, upgraded] = [built('clang-19', 'nvrtc-12.0', 'clang-19'), built('clang-23', 'nvrtc-13.3', 'nvrtc-13.3')];
  const p = await approvedProject(old);
  p.write(upgraded);
  const { cases } = await p.approve({ churn: true, run: false });
  const isCleared = (file) =>
    isAccepted(diffTexts({ file, text: old[file] }, { file, text: upgraded[file] }, { review: false }), 'equivalent');
  const accepted = cases.map(({ status }) => status !== 'failed');
  expect(accepted).toEqual(cases.map(({ fixture }) => isCleared(fixture)));
  expect(new Set(accepted).size).toBe(2);
});

describe('other assembly', () => {
  test('renumbered labels are churn', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() });
    p.write({ 'fixtures/f.s': gnu({ label: 17 }) });
    expect(verdicts(await p.approve({ churn: true }))).toEqual(['filtered renamed']);
    expect((await p.check()).status).toBe('passed');
  });

  test('what the filters hide fails, and is shown against the baseline', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() });
    p.write({ 'fixtures/f.s': gnu().replace('.globl', '.weak') });
    expect(p.cli(['check'])).toMatchObject({ status: 1, stdout: expect.stringMatching(/baseline\.txt.*\.weak f/s) });
    expect(verdicts(await expectRefused(p))).toEqual(['filtered identical', 'baseline changed']);
    expect(p.list()).toContain('f.s.baseline.received.txt');
    expect(statuses(await p.approve())).toEqual({ 'f.s': 'approved' });
    expect(await p.check()).toMatchObject({ status: 'passed', orphans: [] });
    expect(p.list()).toHaveLength(2);
  });

  test('so it does in assembly that no reader takes', async () => {
    const listing = (name) => `\tmov eax, 1\n\t.hidden ${name}\n`;
    const p = await approvedProject({ 'f.out': listing('a') }, { fixtures: ['*.out'] });
    p.write({ 'f.out': listing('b') });
    expect((await expectRefused(p)).cases[0].goldens[1].patch).toContain('+\t.hidden b');
  });

  test('with filtered goldens alone it passes, but stops later churn from being approved', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() }, { fixtures: ['fixtures/*'], goldens: ['filtered'] });
    p.write({ 'fixtures/f.s': gnu().replace('.globl', '.weak') });
    expect((await p.approve({ churn: true })).status).toBe('passed');
    p.write({ 'fixtures/f.s': gnu({ label: 17 }).replace('.globl', '.weak') });
    await expectRefused(p);
  });

  test('with no baseline, nothing is churn', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() });
    rmSync(p.path('approved/f.s.baseline.txt'));
    p.write({ 'fixtures/f.s': gnu({ label: 17 }) });
    await expectRefused(p, /cannot be told/);
  });
});

describe.each([
  ['gnu', 'f.s', gnu(), gnu({ label: 17 })],
  [
    'PTX',
    'k.ptx',
    ...[1, 40].map((first) => `${ptx({ first }).replace('ld.param', '.loc 1 3 5\n\tld.param')}.file 1 "example.cu"\n`),
  ],
])('a filter of %s that starts to', (_, name, original, renumbered) => {
  const filter = (damage) => `import { filterAssembly } from ${JSON.stringify(`${ROOT}dist/index.js`)};
    export default (text) => { const listing = filterAssembly(text); for (const line of listing.asm) { ${damage} } return listing; };`;

  async function broken(damage, text) {
    const suite = { fixtures: [name], filter: { module: 'good.mjs' } };
    const p = await approvedProject({ [name]: original, 'good.mjs': filter(''), 'bad.mjs': filter(damage) }, suite);
    p.write({
      [name]: text,
      'asmgold.config.json': JSON.stringify({ suites: [{ ...suite, filter: { module: 'bad.mjs' } }] }),
    });
    return p;
  }

  const faults = [
    ['drop a comment', String.raw`line.text = line.text.replace(/ (#|\/\/) the .*/, '')`],
    ['shift `source`', 'if (line.source) line.source = { ...line.source, line: line.source.line + 1 }'],
    ['lose an instruction', "if (/add/.test(line.text)) line.text = line.text.replace(/add[^#/]*/, '')"],
  ];

  test.each(faults)('%s is not churn', async (_, damage) => {
    await expectRefused(await broken(damage, original), /the filter/);
  });

  test.each(faults)('%s is not churn during a renumbering either', async (_, damage) => {
    await expectRefused(await broken(damage, renumbered), /the filter/);
  });
});

describe('while the compiler rearranges the code, a filter that starts to', () => {
  const sum = (add) => `// a line\n\tbra.uni L;\nL:\n\t${add} // the step\n\tmov.b32 %rB, %rB;`;
  const filter = (change) => `import { filterAssembly } from ${JSON.stringify(`${ROOT}dist/index.js`)};
    export default (text) => { const listing = filterAssembly(text), { asm } = listing; ${change}; return listing; };`;

  async function upgraded(change) {
    const suite = (module) => ({ fixtures: ['k.ptx'], filter: { module } });
    const files = { 'k.ptx': ptx({ sum: sum('add.s32 %rB, %rA, K;') }), 'a.mjs': filter(''), 'b.mjs': filter(change) };
    const p = await approvedProject(files, suite('a.mjs'));
    p.write({
      'k.ptx': ptx({ sum: sum('sub.s32 %rB, %rA, -K;') }),
      'asmgold.config.json': JSON.stringify({ suites: [suite('b.mjs')] }),
    });
    return (await p.approve({ churn: true })).cases[0].goldens[0];
  }

  test('do nothing else leaves churn', async () => {
    expect(await upgraded('')).toMatchObject({ status: 'approved', verdict: 'equivalent' });
  });

  test.each([
    ['drop one comment', "for (const line of asm) line.text = line.text.replace(' // the step', '')"],
    ['let comments through', "asm.push({ text: '// a line' })"],
    ['link no labels', 'for (const line of asm) line.labels = []'],
  ])('%s is not churn', async (_, change) => {
    expect(await upgraded(change)).toMatchObject({ status: 'failed', reason: expect.stringContaining('the filter') });
  });
});

test('a `source` that the filter shifts is shown beside the assembly', async () => {
  const p = await approvedProject({ 'fixtures/f.s': gnu() });
  const golden = `approved/f.s.${FILTERED}.approved.txt`;
  p.write({ [golden]: p.read(golden).replaceAll('"line": 3', '"line": 2') });
  const { stdout } = p.cli(['approve', '--churn']);
  expect(stdout).toContain('differs only in "source"');
  expect(stdout).toMatch(/- +testl %edi, %edi .*line 2[\s\S]*\+ +testl %edi, %edi .*line 3/);
});

test('churn is still churn after a commit hook has trimmed the baseline', async () => {
  const untidy = (first) => `${ptx({ first }).replaceAll(';\n', '; \n')}\n\n`;
  const p = await approvedProject({ 'fixtures/k.ptx': untidy(1) });
  const trimmed = p.read('approved/k.ptx.baseline.txt').replace(/ +$/gm, '').trimEnd();
  p.write({ 'approved/k.ptx.baseline.txt': trimmed, 'fixtures/k.ptx': untidy(9) });
  expect(statuses(await p.approve({ churn: true }))).toEqual({ 'k.ptx': 'approved' });
});

test('the goldens of a case stay in step when only some fail', async () => {
  const suite = (...filters) => ({ suites: [{ fixtures: ['*.s'], accept: 'renamed', filters }] });
  const p = await approvedProject({ 'f.s': gnu() }, ...suite('labels').suites);
  p.write({ 'f.s': gnu({ label: 17 }) });
  const config = suite('labels', 'none');
  expect(statuses(await p.approve({ config }))).toEqual({ 'f.s': 'approved' });
  p.write({ 'f.s': gnu({ label: 18 }) });
  expect(statuses(await p.check({ config }))).toEqual({ 'f.s': 'passed' });
});

describe('debug information', () => {
  const withLines = (folder, line = 3) =>
    `${ptx().replace('ld.param', `.loc 1 ${line} 5\n\tld.param`)}.file 1 "${folder}/k.cu"\n`;
  const filters = ['none', 'directives,labels,comments'];

  test('that a build gives names no machine, and passes in another checkout', async () => {
    const build = script(
      "fs.writeFileSync(process.argv[1], fs.readFileSync('k.cu', 'utf8').replace('HERE', process.cwd()) + '// ' + process.argv[1])",
      '{output}',
    );
    const p = await approvedProject({ 'k.cu': withLines('HERE') }, { fixtures: ['*.cu'], filters, build });
    expect(JSON.stringify(p.goldens())).not.toContain(basename(p.root));
    const other = project();
    cpSync(p.root, other.root, { recursive: true });
    expect(statuses(await other.check())).toEqual({ 'k.cu': 'passed' });
  });

  test('that was compiled beforehand passes in another checkout', async () => {
    const p = await approvedProject({ 'k.ptx': withLines('/home/someone/else') }, { fixtures: ['*.ptx'], filters });
    p.write({ 'k.ptx': withLines(p.root) });
    expect(statuses(await p.check())).toEqual({ 'k.ptx': 'passed' });
  });

  test("does not excuse a string that comes to name the project's folder", async () => {
    const withString = (folder) => `${gnu()}\t.globl s\ns:\n\t.string "${folder}/x"\n`;
    const p = await approvedProject({ 'f.s': withString('/etc') }, { fixtures: ['*.s'], goldens: ['filtered'] });
    p.write({ 'f.s': withString(p.root) });
    await expectRefused(p);
  });

  test.each([
    ['lines', withLines('/a', 9)],
    ['folders', withLines('/b')],
  ])('in which %s moved is churn', async (_, moved) => {
    const p = await approvedProject({ 'fixtures/k.ptx': withLines('/a') });
    p.write({ 'fixtures/k.ptx': moved });
    expect(statuses(await p.approve({ churn: true }))).toEqual({ 'k.ptx': 'approved' });
  });
});
