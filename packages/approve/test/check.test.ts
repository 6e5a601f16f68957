import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { approvedProject, FILTERED, gnu, project, ptx, script, statuses, verdicts } from './support.js';

describe('with no config', () => {
  test('a missing golden fails and leaves a twin, which approval replaces', async () => {
    const p = project({ 'fixtures/gpu/k.ptx': ptx(), 'fixtures/F one.S': gnu(), 'fixtures/notes.md': 'no' });
    expect(p.cli(['check']).status).toBe(1);
    expect(p.list()).toEqual([
      `F one.S.${FILTERED}.received.txt`,
      `gpu/k.ptx.${FILTERED}.received.txt`,
      'gpu/k.ptx.received.ptx',
    ]);
    expect(p.cli(['approve']).status).toBe(0);
    expect(p.list()).toEqual([
      'F one.S.baseline.txt',
      `F one.S.${FILTERED}.approved.txt`,
      'gpu/k.ptx.approved.ptx',
      'gpu/k.ptx.baseline.txt',
      `gpu/k.ptx.${FILTERED}.approved.txt`,
    ]);
    expect(p.read(`approved/F one.S.${FILTERED}.approved.txt`)).toBe(
      p.cli(['filter', 'fixtures/F one.S', '--format', 'json']).stdout,
    );
    expect(p.cli(['check'])).toMatchObject({ status: 0, stdout: '2 cases: 2 passed\n' });
  });

  test('a case that passes again loses its twin', async () => {
    const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
    const clean = p.list();
    p.write({ 'fixtures/k.ptx': ptx({ constant: 8 }) });
    expect((await p.check()).status).toBe('failed');
    expect(p.list()).toContain('k.ptx.received.ptx');
    p.write({ 'fixtures/k.ptx': ptx() });
    expect((await p.check()).status).toBe('passed');
    expect(p.list()).toEqual(clean);
  });

  test('no fixtures is an error', () => {
    const { status, stderr } = project({ 'fixtures/a.txt': '' }).cli(['check']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/^asmgold: no fixtures found.*`asmgold init`.*\n$/);
  });
});

test('source code with no build is an error, and is never approved', async () => {
  const p = project({ 'k.cu': '__global__ void k(int* x) {\n  *x = 1;\n}\n' }, { fixtures: ['*.cu'] });
  expect((await p.approve()).cases[0]).toMatchObject({ status: 'error', error: expect.stringContaining('"build"') });
});

test('a build that writes its own file is told of {output}', async () => {
  const p = project({ 'k.cu': '' }, { fixtures: ['*.cu'], build: script('') });
  expect((await p.check()).cases[0].error).toContain('write it to {output}');
});

test.each([
  ['empty', 'a.s', ' \n', /no assembly/],
  ['comments alone', 'a.s', '# nothing\n', /no assembly was recognised/],
  ['binary', 'a.s', 'ELF\0\u0001x', /NUL/],
  ['truncated', 'a.ptx', ptx().slice(0, -20), /a\.ptx:\d+:\d+/],
  ['in conflict', 'a.s', `${gnu()}<<<<<<< HEAD\n\tnop\n=======\n>>>>>>> topic\n`, /a\.s:15: .*merge conflict/],
  ['a git-lfs pointer', 'a.s', 'version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n', /lfs pull/],
  ['a warning', 'a.s', "a.c: In function 'f':\na.c:1:9: warning: unused variable 'x'\n", /no assembly, only "a\.c: In/],
  ['not PTX', 'a.ptx', '<html>404</html>\n', /a\.ptx/],
])('input that is %s is an error, is never approved, and hides no other case', async (_, name, text, cause) => {
  const p = project({ [`fixtures/${name}`]: text, 'fixtures/good.s': gnu() });
  const result = await p.approve();
  expect(statuses(result)).toEqual({ [name]: 'error', 'good.s': 'approved' });
  expect(result.cases[0].error).toMatch(cause);
  expect(p.list().filter((file) => !file.startsWith('good'))).toEqual([]);
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text) => `\uFEFF${text}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['no final newline', (text) => text.trimEnd()],
])('%s in goldens, fixtures and config still matches', async (_, save) => {
  const p = await approvedProject({ 'fixtures/k.ptx': ptx(), 'fixtures/f.s': gnu() }, { fixtures: ['fixtures/*'] });
  p.write(Object.fromEntries(p.list('.').map((file) => [file, save(p.read(file))])));
  expect((await p.check()).status).toBe('passed');
});

test.each(['nvcc warning : no input files', 'warning: unused', 'Nothing to be done.'])(
  'a build that prints only "%s" is never approved',
  async (line) => {
    const p = project({ 'k.cu': '' }, { fixtures: ['*.cu'], build: script(`console.log('${line}')`) });
    expect((await p.approve()).cases[0].error).toContain(`the build gave no assembly, only "${line}"`);
    expect(existsSync(p.path('approved'))).toBe(false);
  },
);

test.each([undefined, ['filtered'], ['normalized']])('a Latin-1 byte is kept, with the goldens %j', async (goldens) => {
  const saved = (letter, comment = '') =>
    Buffer.from(`${gnu()}\t.globl s\ns:\n\t.string "caf${letter}"${comment}\n`, 'latin1');
  const p = await approvedProject({ 'f.s': saved('é') }, { fixtures: ['*.s'], goldens, accept: 'renamed' });
  for (const text of Object.values(p.goldens())) expect(text).not.toContain('\uFFFD');
  p.write({ 'f.s': saved('é', ' # ça') });
  expect((await p.check()).status).toBe('passed');
  p.write({ 'f.s': saved('è') });
  expect((await p.approve({ churn: true })).status).toBe('failed');
});

test('a golden with merge markers fails, and approval mends it', async () => {
  const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
  const good = p.goldens();
  p.write(
    Object.fromEntries(Object.entries(good).map(([name, text]) => [`approved/${name}`, `<<<<<<< ours\n${text}`])),
  );
  expect(verdicts(await p.approve({ churn: true }))).toEqual(['filtered changed', 'normalized changed']);
  await p.approve();
  expect(p.goldens()).toEqual(good);
});

describe('patterns and shards', () => {
  const files = Object.fromEntries(
    ['a.s', 'data.s', 'x/a.s', 'x/b.s', 'y/sum.s'].map((name) => [`fixtures/${name}`, gnu()]),
  );

  test.each([
    ['fixtures/a.s', ['a.s']],
    ['b.s', ['x/b.s']],
    ['./fixtures/x/', ['x/a.s', 'x/b.s']],
    ['su', ['y/sum.s']],
    ['x/*.s', ['x/a.s', 'x/b.s']],
  ])('%s', async (pattern, names) => {
    expect(Object.keys(statuses(await project(files).check({ patterns: [pattern] })))).toEqual(names);
  });

  test('a pattern that matches nothing is an error', async () => {
    await expect(project(files).approve({ patterns: ['a.s', 'nope'] })).rejects.toThrow('no case matches "nope"');
  });

  test('shards cover each case once', async () => {
    const p = project(files);
    const shards = await Promise.all([1, 2, 3].map((index) => p.check({ shard: { index, count: 3 } })));
    expect(shards.flatMap(({ cases }) => cases.map(({ fixture }) => fixture)).sort()).toEqual(Object.keys(files));
    expect(p.cli(['check', '--shard', '4/3']).status).toBe(2);
  });
});

describe('CI', () => {
  test.each([{ CI: 'true' }, { CI: '1' }, { CI: undefined, TF_BUILD: 'True' }])(
    'never writes a golden: %o',
    async (env) => {
      const p = await approvedProject({ 'fixtures/old.s': gnu(), 'fixtures/gone.s': gnu() });
      const before = p.goldens();
      rmSync(p.path('fixtures/gone.s'));
      p.write({ 'fixtures/old.s': gnu({ constant: 2 }), 'fixtures/new.s': gnu() });
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      expect(statuses(await p.check())).toEqual({ 'new.s': 'failed', 'old.s': 'failed' });
      expect((await p.approve()).cases[0].error).toMatch(/never written in CI; set CI=false/);
      await expect(p.approve({ prune: true })).rejects.toThrow('never written in CI');
      await expect(p.review({ decide: () => 'accept' })).rejects.toThrow('never written in CI');
      expect(p.goldens()).toEqual(before);
    },
  );

  test.each(['0', 'false', ''])('CI=%s is off', async (value) => {
    vi.stubEnv('CI', value);
    expect(statuses(await project({ 'fixtures/f.s': gnu() }).approve())).toEqual({ 'f.s': 'approved' });
  });
});

test('a dry run writes nothing, and says what it would', () => {
  const p = project({ 'fixtures/k.ptx': ptx() });
  expect(p.cli(['approve', '--dry-run']).stdout).toMatch(/would approve new +approved\/k\.ptx\.approved\.ptx/);
  expect(existsSync(p.path('approved'))).toBe(false);
});

describe('reports', () => {
  async function failing() {
    const p = await approvedProject({
      'fixtures/a&<b>.ptx': ptx(),
      'fixtures/ok.s': gnu(),
      'fixtures/churn.ptx': ptx(),
    });
    p.write({
      'fixtures/a&<b>.ptx': ptx({ constant: 8 }),
      'fixtures/churn.ptx': ptx({ first: 5 }),
      'fixtures/bad\u001b.s': '',
    });
    return p;
  }

  test('text shows the assembly once, and not its JSON', async () => {
    const { stdout, stderr, status } = (await failing()).cli(['check']);
    expect(stdout.match(/add\.s32.*8;/g)).toHaveLength(1);
    expect(stdout).toContain('FAIL churn.ptx: renamed');
    expect(stdout).toContain('4 cases: 1 could not be done, 2 failed (1 differs, 1 only churn), 1 passed');
    expect(stdout + stderr).not.toMatch(/"text"/);
    expect(stdout + stderr).not.toContain('\u001b');
    expect([status, stderr]).toEqual([2, 'asmgold: fixtures/bad\\u001b.s: holds no assembly\n']);
  });

  test('json, JUnit and markdown', async () => {
    const p = await failing();
    const report = (format) => p.cli(['check', '--format', format]).stdout;
    expect(JSON.parse(report('json'))).toMatchObject({ schema: 1, status: 'error', cases: { length: 4 } });
    const junit = report('junit');
    expect(junit).toContain('<testsuites name="asmgold" tests="4" failures="2" errors="1">');
    expect(junit).toMatch(/name="a&#38;&#60;b&#62;\.ptx".*\n *<failure type="changed"/);
    expect(junit).not.toContain('\u001b');
    expect(report('markdown')).toMatch(/^### asmgold: 4 cases[\s\S]*<details>[\s\S]*add\.s32/);
  });
});
