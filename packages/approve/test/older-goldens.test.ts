import { cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { verify } from '../src/index.js';
import { approvedProject, project, ptx } from './support.js';

function older() {
  const p = project();
  cpSync(new URL('written-by-0.1.0', import.meta.url), p.root, { recursive: true });
  const edit = (file, from, to) => {
    expect(p.read(file)).toMatch(from);
    p.write({ [file]: p.read(file).replace(from, to) });
  };
  return { ...p, edit };
}

const failing = ({ cases }) => cases.filter(({ status }) => status !== 'passed').map(({ name }) => name);

test('they pass on unchanged fixtures, and approve brings them up to date', async () => {
  const p = older();
  const before = p.goldens();
  const checked = await p.check();
  expect(failing(checked)).toEqual([]);
  expect(checked).toMatchObject({ orphans: [], warnings: [expect.stringContaining('passed on older goldens')] });
  await p.approve({ churn: true });
  expect(p.cli(['approve', '--dry-run']).stdout).toMatch(/\d+ would be brought up to date/);
  expect(p.goldens()).toEqual(before);

  expect(failing(await p.approve())).toEqual([]);
  expect(await p.check()).toMatchObject({ status: 'passed', orphans: [], warnings: [] });
  expect(p.read('approved/library/unit.s.directives.labels.comments.library.approved.txt')).toContain('movslq');
  p.edit('fixtures/host-variable.ptx', '{205,', '{206,');
  expect(failing(await p.check())).toEqual(['default/host-variable.ptx']);
});

test.each([
  ['a hidden directive', 'constructor.s', '.init_array', '.fini_array', ['default', 'own']],
  ['code that `library` lost', 'unit.s', /addl\t\$1/, 'addl\t$2', ['default', 'library']],
  [
    'an instruction added where `library` lost the code',
    'unit.s',
    '\tret',
    '\tincl\t%eax\n\tret',
    ['default', 'library'],
  ],
  [
    'a constant bank',
    'bank.sass',
    /(\.nv\.constant[234]\S*:\n(?:.*\n)*?.*\.byte\s+0x)../,
    '$1ab',
    ['default', 'normalized'],
  ],
  ["AMD's metadata", 'amdgpu.s', /(kernarg_segment_size: +)16/, '$124', ['default', 'normalized']],
  ['tuning, beside what was dropped', 'host-variable.ptx', /^\{/m, '.maxntid 64\n{', ['default']],
  ["a kernel's name", 'julia.ptx', /julia_set_3/g, 'julia_set_5', ['default']],
])('they fail on what they hold: %s', async (_, name, from, to, suites) => {
  const p = older();
  p.edit(`fixtures/${name}`, from, to);
  const before = p.goldens();
  const result = await p.approve({ churn: true, patterns: [name] });
  expect(failing(result)).toEqual(suites.map((suite) => `${suite}/${name}`));
  expect(p.goldens()).toEqual(before);
});

describe('a normalized golden with nothing beside it', () => {
  const LOSSY = ['banner.ptx', 'host-variable.ptx', 'julia.ptx', 'quoted.ll'];
  const suites = [{ name: 'default', fixtures: LOSSY.map((name) => `fixtures/${name}`), goldens: ['normalized'] }];
  const reasons = ({ cases }) =>
    cases.map(({ status, goldens }) => status === 'failed' && (goldens[0].reason ?? 'none'));
  const LACKS = expect.stringMatching(/0\.1\.0.*cannot show.*`asmgold approve`/);

  test('says so where it lacks what would show the code to be the same, until it is approved', async () => {
    const p = older();
    const config = { suites };
    expect(reasons(await p.approve({ config, churn: true }))).toEqual(LOSSY.map(() => LACKS));
    await p.approve({ config });
    expect(await p.check({ config })).toMatchObject({ status: 'passed', warnings: [] });
    p.edit('fixtures/host-variable.ptx', /^\.visible \.entry/m, '.global .u32 added;\n.visible .global .u32 more;\n$&');
    expect(reasons(await p.check({ config }))).toEqual([false, 'none', false, false]);
  });

  test('does not excuse what it can show to be a change', async () => {
    const p = older();
    p.edit('fixtures/host-variable.ptx', /\bret;/, 'membar.gl;\nret;');
    p.edit('fixtures/quoted.ll', 'ret i32 10', 'ret i32 11');
    expect(reasons(await p.check({ config: { suites } }))).toEqual([LACKS, 'none', LACKS, 'none']);
  });

  test('gains a baseline, and may still be replaced by its twin by hand', async () => {
    const p = await approvedProject({ 'k.ptx': ptx() }, { fixtures: ['k.ptx'], goldens: ['normalized'] });
    expect(p.list()).toEqual(['k.ptx.approved.ptx', 'k.ptx.baseline.txt']);
    p.write({ 'k.ptx': ptx({ constant: 8 }) });
    expect((await p.check({ run: false })).status).toBe('failed');
    p.write({ 'approved/k.ptx.approved.ptx': p.read('approved/k.ptx.received.ptx') });
    expect((await p.check()).status).toBe('passed');
  });
});

test.each([
  ['stub.s', '_ZTIi\n', '_ZTIl\n'],
  ['pool.s', 'first 7', 'first 8'],
  ['distances.s', /(_set_3, LBB0_)3/, '$14'],
  ['hash.s', '$7', '$$8'],
  ['handler.s', 'stackalloc 64', 'stackalloc 80'],
  ['tables.objdump', '07000000', '08000000'],
  ['relocation.objdump', 'int, long', 'int, char'],
])('what was stored in another shape still fails on a change: %s', async (name, from, to) => {
  const p = older();
  p.edit(`misread/${name}`, from, to);
  expect(failing(await p.check({ patterns: [name] }))).toEqual([expect.stringContaining(name)]);
});

test('churn is approved, and a listing that lost an instruction is not', async () => {
  const p = older();
  p.edit('sources/k.ptx', /%r1/g, '%r7');
  const golden = 'approved/default/constructor.s.directives.labels.comments.approved.txt';
  const listing = JSON.parse(p.read(golden));
  p.write({ [golden]: JSON.stringify({ ...listing, asm: listing.asm.filter(({ text }) => !text.includes('ret')) }) });
  const { cases } = await p.approve({ churn: true, patterns: ['built', 'default/constructor.s'] });
  expect(cases.map(({ status }) => status)).toEqual(['failed', 'approved']);
});

test.each([
  ['sources/k.ptx', 'k.approved.ptx', {}],
  ['fixtures/amdgpu.s', 'amdgpu.approved.s', { normalize: true }],
  ['fixtures/constructor.s', 'text.approved.txt', {}],
  ['fixtures/constructor.s', 'filtered.approved.txt', { filter: {} }],
  ['fixtures/indented.s', 'indented.approved.txt', { filter: {} }],
])('in test code, %s matches %s, and no longer once edited', (fixture, golden, options) => {
  const p = older();
  const check = (text) => verify(text, p.path(`goldens/${golden}`), options);
  check(p.read(fixture));
  expect(() => check(p.read(fixture).replace(/\b(?:ret|s_endpgm)\b/, 'trap'))).toThrow('changed');
});
