import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { describe, expect, test, vi } from 'vitest';
import { ROOT } from '../../../test/support/cli.js';
import { verify } from '../src/index.js';
import { dedent, templateLiteral } from '../src/test-code/literal.js';
import { gnu, project, ptx, statuses } from './support.js';

/** A project that has asmgold and vitest installed. */
function installed(files) {
  const p = project(files);
  mkdirSync(p.path('node_modules'));
  symlinkSync(ROOT, p.path('node_modules/asmgold'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/vitest'), p.path('node_modules/vitest'), 'junction');
  const node = (args, env = {}) => {
    const run = spawnSync(process.execPath, args, {
      cwd: p.root,
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: '1', ...env },
    });
    return { status: run.status, output: run.stdout + run.stderr };
  };
  return { ...p, node, vitest: (args = [], env = {}) => node(['node_modules/vitest/vitest.mjs', 'run', ...args], env) };
}

describe('verify', () => {
  test('a new golden fails until it is approved, and PTX is then compared up to names', async () => {
    const p = project();
    const golden = p.path('goldens/k.approved.ptx');
    expect(() => verify(ptx(), golden)).toThrow('new, and not yet approved');
    expect(statuses(await p.approve())).toEqual({ 'goldens/k.approved.ptx': 'approved' });
    verify(ptx({ first: 9 }), golden);
    expect(p.list('goldens')).toEqual(['k.approved.ptx']);
    expect(() => verify(ptx({ constant: 8 }), golden)).toThrow(/changed[\s\S]*add\.s32/);
    expect((await p.approve({ churn: true })).status).toBe('failed');
    verify(ptx(), golden);
    expect(p.list('goldens')).toEqual(['k.approved.ptx']);
  });

  test('filtered output fails with a diff of the assembly', () => {
    const golden = project().path('f.approved.txt');
    verify(gnu(), golden, { filter: {}, update: true });
    expect(() => verify(gnu({ constant: 2 }), golden, { filter: {} })).toThrow(/\n\+ +addl \$2/);
  });

  test('filtered output with line info passes in another checkout', () => {
    const golden = project().path('f.approved.txt');
    const builtIn = (folder) => gnu().replace('example.c', `${folder}/f.c`);
    verify(builtIn('/home/someone'), golden, { filter: {}, update: true });
    verify(builtIn(process.cwd()), golden, { filter: {} });
    expect(() => verify(builtIn('/usr/include'), golden, { filter: {} })).toThrow('"source"');
  });

  test.each([
    ['golden was edited', (p) => p.write({ 'a.approved.txt': 'by hand\n' })],
    ['received file was removed', (p) => rmSync(p.path('a.received.txt'))],
  ])('nothing is approved if the %s after the run', async (_, meddle) => {
    const p = project({ 'a.approved.txt': 'old\n' });
    expect(() => verify('new', p.path('a.approved.txt'))).toThrow();
    meddle(p);
    expect((await p.approve()).status).toBe('error');
    expect(p.read('a.approved.txt')).not.toContain('new');
  });

  test.each([
    [{ ASMGOLD_UPDATE: '1' }, 'new\n'],
    [{ ASMGOLD_UPDATE: '0' }, 'old\n'],
    [{ ASMGOLD_UPDATE: 'false' }, 'old\n'],
    [{ ASMGOLD_UPDATE: '1', CI: 'true' }, 'old\n'],
  ])('with %o the golden holds %j', (env, kept) => {
    const p = project({ 'a.approved.txt': 'old\n' });
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const run = () => verify('new', p.path('a.approved.txt'));
    if (kept === 'new\n') run();
    else expect(run).toThrow('changed');
    expect(p.read('a.approved.txt')).toBe(kept);
  });

  test('empty text and names that differ only in case are refused', () => {
    const p = project({ 'a.approved.txt': 'x\n' });
    expect(() => verify('', p.path('b.approved.txt'), { update: true })).toThrow('empty');
    expect(() => verify('x', p.path('A.approved.txt'), { update: true })).toThrow('differs only in case');
  });
});

describe('inline goldens', () => {
  const HEAD = "import { verifyInline as inline } from 'asmgold';\nimport test from 'node:test';\n";

  test('any text survives being written as a literal', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a \t\n\r\\`{}$é\u2028') });
    const roundTrip = fc.property(text, fc.constantFrom('\n', '\r\n'), (raw, newline) => {
      const stored = dedent(raw);
      expect(dedent(new Function(`return ${templateLiteral(stored, '  x', newline)}`)())).toBe(stored);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 2000 });
  });

  test('several in a file are approved one by one, and nothing else is touched', async () => {
    const source = (first, second) =>
      `\uFEFF${HEAD}// é  odd   spacing ;\ntest("a", ()=>inline( 'x \`y\` $' + '{z} \\\\n' ,${first} ) )\ntest('b', () => {\n\tinline('one\\n  two', ${second});\n});`.replaceAll(
        '\n',
        '\r\n',
      );
    const p = installed({ 'a.test.mjs': source('``', '`old`') });
    expect(p.node(['a.test.mjs']).status).toBe(1);
    expect(statuses(await p.approve({ patterns: ['a.test.mjs:4'] }))).toEqual({ 'a.test.mjs:4': 'approved' });
    expect(statuses(await p.review({ decide: () => 'accept' }))).toEqual({ 'a.test.mjs:8': 'approved' });
    expect(p.read('a.test.mjs')).toBe(source('`\n  x \\`y\\` \\$' + '{z} \\\\n\n`', '`\n\t\tone\n\t\t  two\n\t`'));
    expect(p.node(['a.test.mjs']).status).toBe(0);
    expect(globSync('**/*pending*', { cwd: p.root, dot: true, followSymbolicLinks: false })).toEqual([]);
  });

  test('a file that was edited since the run is left alone', async () => {
    const p = installed({ 'a.mjs': `${HEAD}inline('first', \`\`);\n` });
    p.node(['a.mjs']);
    const edited = `${HEAD}inline('second', \`\`);\n`;
    p.write({ 'a.mjs': edited });
    expect((await p.approve()).cases[0].error).toMatch(/stale/);
    expect(p.read('a.mjs')).toBe(edited);
  });

  test.each([
    ['a loop', "for (const text of ['a', 'b']) inline(text, ``);", /two different texts/],
    ['a substitution', 'inline("a", `$' + '{1}`);', /plain literal/],
  ])('%s is refused', (_, code, message) => {
    const p = installed({ 'a.mjs': HEAD + code });
    expect(p.node(['a.mjs'], { ASMGOLD_UPDATE: '1' })).toEqual({ status: 1, output: expect.stringMatching(message) });
    expect(p.read('a.mjs')).toBe(HEAD + code);
  });
});

test('the vitest matchers fail on new goldens, never write in CI, and honour -u', () => {
  const source = `import 'asmgold/vitest';
import { expect, test } from 'vitest';
interface MovesLines {
  when: 'compiled';
}
const [a, b, c]: string[] = ${JSON.stringify([ptx(), ptx({ first: 9 }), ptx({ constant: 8 })])};
test('file', () => expect(a).toMatchApproved('k.approved.ptx'));
test('inline', () => {
  expect('one\\ntwo').toMatchInlineGolden(\`\`);
  expect(a)
    .toMatchInlineGolden(\`\`, { normalize: true });
});
test('equivalence', () => {
  expect(a).toBeEquivalentPtx(b);
  expect(a).not.toBeEquivalentPtx(c);
  expect(() => expect(a).not.toBeEquivalentPtx('{')).toThrow();
  expect(() => expect(Buffer.from(a)).toBeEquivalentPtx(a)).toThrow('expected a string');
});
`;
  const p = installed({ 'test/a.test.ts': source });
  expect(p.vitest().output).toContain('2 failed | 1 passed');
  expect(p.vitest(['-u'], { CI: 'true' }).output).toContain('never written in CI');
  expect(p.goldens('test')).toEqual({ 'a.test.ts': source });
  expect(p.vitest(['-u']).status).toBe(0);
  expect(p.list('test')).toEqual(['a.test.ts', 'k.approved.ptx']);
  expect(p.read('test/a.test.ts')).toMatch(/Golden\(`\n {4}one\n {4}two\n {2}`\);[\s\S]*\.entry k/);
  expect(p.vitest().status).toBe(0);
});

test('vitest -u writes its own inline snapshots and ours to the right calls, also after .resolves', () => {
  const source = (...[a, b, c, d]) => `import 'asmgold/vitest';
import { verifyInline } from 'asmgold';
import { expect, test } from 'vitest';
test('ours', () => expect('one\\ntwo').toMatchInlineGolden(${a}));
test('other', () => expect(1).toMatchInlineSnapshot(\`1\`));
test('function', () => verifyInline('three', ${b}));
test('other', () => expect(2).toMatchInlineSnapshot(\`2\`));
test('theirs', () => expect([3]).toMatchInlineSnapshot(${c}));
test('later', () => expect(Promise.resolve('four')).resolves.toMatchInlineGolden(${d}));
`;
  const p = installed({ 'a.test.ts': source('``', '``', '', '``') });
  expect(p.vitest(['-u'], { ASMGOLD_UPDATE: '1' }).status).toBe(0);
  expect(p.read('a.test.ts')).toBe(
    source('`\n  one\n  two\n`', '`\n  three\n`', '`\n  [\n    3,\n  ]\n`', '`\n  four\n`'),
  );
});

test.each(['forks', 'threads'])('tests that share a golden pass under -u only if they agree, in %s', (pool) => {
  const file = (...calls) =>
    `import 'asmgold/vitest';\nimport { expect, test } from 'vitest';\n${calls
      .map(([text, golden]) => `test('${golden}', () => expect('${text}').toMatchApproved('${golden}.approved.txt'));`)
      .join('\n')}`;
  const p = installed({
    'across.approved.txt': 'a\n',
    'a.test.ts': file(['a', 'within'], ['b', 'within'], ['a', 'across'], ['a', 'agreed']),
    'b.test.ts': file(['b', 'across'], ['a', 'agreed']),
  });
  const { output } = p.vitest(['-u', `--pool=${pool}`, '--maxWorkers=1']);
  expect(output).toContain('2 failed | 4 passed');
  for (const name of ['within', 'across'])
    expect(output).toContain(`${name}.approved.txt: is also the golden of a test in`);
});

test('expectations are a matcher and a function, and -u does not bend them', () => {
  const source = `import 'asmgold/vitest';
import { verifyExpectations } from 'asmgold/verify';
import { expect, test } from 'vitest';
const text = ${JSON.stringify(ptx())};
test('held', () => expect(text).toMeetExpectations([{ operation: 'ld.local', exactly: 0 }]));
test('vacuous', () => expect(text).toMeetExpectations([{ operation: 'mma', sameAs: 'old' }], { old: text }));
test('matcher', () => expect(text).toMeetExpectations([{ operation: 'ld.global', bits: 128, atLeast: 1 }]));
test('function', () => { verifyExpectations(text, [{ tensorCores: true }]); });
`;
  const { output } = installed({ 'test/a.test.ts': source }).vitest(['-u', '--reporter=verbose']);
  expect(output).toContain('2 failed | 2 passed');
  expect(output).toContain('expectation is vacuous: as many mma as before: it held only as 0 = 0');
  expect(output).toContain('expectation failed: at least 1 ld.global of 128 bits: found 0 in k');
  expect(output).toContain('k fell back to scalar code');
});

test('Jest can require verify, with no settings', async () => {
  const source = "const { verify } = require('asmgold/verify');\ntest('a', () => verify('text', 'a.approved.txt'));";
  const p = installed({ 'package.json': '{}', 'a.test.js': source });
  const jest = () =>
    p.node([join(ROOT, 'node_modules/jest/bin/jest.js'), '--cacheDirectory=node_modules/.cache', '--no-watchman']);
  expect(jest()).toEqual({ status: 1, output: expect.stringContaining('not yet approved') });
  await p.approve();
  expect(jest().status).toBe(0);
});

test("Jest's inline snapshots stay with their calls when ours grow", () => {
  const source = (ours, theirs) => `const { verifyInline } = require('asmgold/verify');
test('a', () => verifyInline('one', ${ours}));
test('b', () => expect(2).toMatchInlineSnapshot(${theirs}));
test('c', () => expect(3).toMatchInlineSnapshot(\`3\`));
`;
  const p = installed({ 'package.json': '{}', 'a.test.js': source('``', '`1`') });
  const flags = ['--cacheDirectory=node_modules/.cache', '--no-watchman', '--prettierPath=', '-u'];
  expect(p.node([join(ROOT, 'node_modules/jest/bin/jest.js'), ...flags], { ASMGOLD_UPDATE: '1' }).status).toBe(0);
  expect(p.read('a.test.js')).toBe(source('`\n  one\n`', '`2`'));
});
