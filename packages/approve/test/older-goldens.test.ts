import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { verify } from '../src/index.js';
import { project } from './support.js';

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
