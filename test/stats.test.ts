import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asmgold, ROOT, scratchFolder } from './support/cli.js';
import { crlf, kernel, utf16 } from './support/kernel.js';

const FINDINGS = 'fixtures/census/findings-clang-23.ptx';
const stats = (args, options = {}) => asmgold(['stats', ...args], { cwd: ROOT, ...options });
const functionsOf = (args, options?) => JSON.parse(stats([...args, '--format', 'json'], options).stdout).functions;

test('the table keeps observation, hypothesis and the unverified apart, and findings do not fail the run', () => {
  const { status, stdout } = stats([FINDINGS, '--functions', '^narrow_row$']);
  expect(stdout).toMatch(/^kernel narrow_row .*\n {2}instructions +31 .*\n {2}loads +11 {2}8 x global 16-bit/);
  expect(stdout).toMatch(/observed +8 global loads.*\n +hypothesis +1 load of 128 bits.*\n +not verified +The 16-byte/);
  expect(stdout).toContain('1 function, 1 finding.');
  expect(status).toBe(0);
});

test('json has an object for each function, however the file was saved', () => {
  const functions = functionsOf([FINDINGS]);
  expect(functions).toHaveLength(14);
  expect(functions[1]).toMatchObject({ name: 'narrow_window', findings: [] });
  const input = utf16(crlf(readFileSync(join(ROOT, FINDINGS), 'utf8')));
  expect(functionsOf(['-'], { input: new Uint8Array(input) })).toEqual(functions);
});

test('several files and folders give an entry each, and one that cannot be read hides no other', () => {
  const cwd = scratchFolder({
    'a/one.ptx': kernel({ name: '_Z4fillPi' }),
    'a/notes.md': '',
    'a/b/two.ptx': kernel(),
    'cut.ptx': kernel().slice(0, -4),
  });
  const summary = (...args) => {
    const { status, stdout } = stats([...args, '--format', 'json'], { cwd });
    return [
      status,
      JSON.parse(stdout).files.map(({ file, functions, error }) => [
        file.replaceAll('\\', '/'),
        error ? 'error' : functions.length,
      ]),
    ];
  };
  expect(summary('cut.ptx', 'a')).toEqual([
    2,
    [
      ['cut.ptx', 'error'],
      ['a/b/two.ptx', 1],
      ['a/one.ptx', 1],
    ],
  ]);
  expect(summary('a', '--functions', 'fill\\(int')).toEqual([0, [['a/one.ptx', 1]]]);
  expect(stats(['a'], { cwd }).stdout).toContain('2 functions in 2 listings');
  expect(stats(['a', '--functions', 'absent'], { cwd }).stderr).toContain('there are k and fill(int*)');
});

test('names are demangled, and control characters stay text', () => {
  expect(stats(['-'], { input: kernel({ name: '_Z4fillPi' }) }).stdout).toContain('kernel fill(int*)');
  const mlir = 'func.func @f() {\n"a.b"() {note = "\x1b[2J"} : () -> ()\n}\n';
  expect(stats(['-'], { input: mlir }).stdout).toContain('note = "\\u001b[2J"');
});

test.each([
  [[FINDINGS, '--functions', 'absent'], '', 'no function matches /absent/'],
  [[FINDINGS, '--functions', '('], '', 'Invalid regular expression'],
  [['-'], kernel().slice(0, -4), '<stdin>:'],
  [['-', '--functions', 'k<float>'], kernel(), 'there are k'],
  [['fixtures/sources/brightness.cu'], '', 'is source code; compile it first'],
  [['-'], 'a shopping list', 'is not in a language'],
  [['fixtures/asm/gcc-14/tokens.s', '--ptxas'], '', '--ptxas needs PTX'],
])('%j is an error', (args, input, message) => {
  const { status, stdout, stderr } = stats(args, { input });
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

describe('--ptxas', () => {
  test('a missing ptxas is an error that says so', () => {
    const { status, stdout, stderr } = stats([FINDINGS, '--ptxas'], { env: { PATH: scratchFolder() } });
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain('ptxas, which is not on the PATH');
  });

  test.skipIf(process.platform === 'win32')("a callee's frame is not taken for the kernel's", () => {
    const log = `ptxas info    : Compiling entry function 'k' for 'sm_80'
ptxas info    : Function properties for k
    24 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads
ptxas info    : Used 32 registers, used 1 barriers, 24 bytes cumulative stack size, 128 bytes smem, 360 bytes cmem[0]
ptxas info    : Function properties for f
    0 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads`;
    const folder = scratchFolder({ ptxas: `#!/bin/sh\necho "${log}" >&2\n` });
    chmodSync(join(folder, 'ptxas'), 0o755);
    const input = `${kernel()}.func f() { ret; }\n.func inlined() { ret; }\n`;
    const [k, f, inlined] = functionsOf(['-', '--ptxas'], { input, env: { PATH: folder } });
    const frame = (stackBytes, spillStoreBytes, spillLoadBytes) => ({ stackBytes, spillStoreBytes, spillLoadBytes });
    expect(k.ptxas).toEqual({
      architecture: 'sm_80',
      registers: 32,
      sharedBytes: 128,
      ...frame(24, 8, 12),
      occupancy: 100,
      threads: 256,
    });
    expect(f.ptxas).toEqual(frame(0, 4, 4));
    expect(inlined.notes).toEqual([expect.stringContaining('no figures')]);
  });

  describe.skipIf(spawnSync('ptxas', ['--version']).error)('with the real one', () => {
    const withBody = (body) => kernel().replace('\tret;', `${body}\n\tret;`);
    const each = (line) => Array.from({ length: 60 }, (_, index) => line(`%r${index + 10}`)).join('\n');
    const CROWDED = withBody(
      each((r) => `ld.volatile.u32 ${r}, [%rd1];`) + each((r) => `st.volatile.u32 [%rd1], ${r};`),
    );

    test('spills show when registers are scarce', () => {
      const [free] = functionsOf(['-', '--ptxas'], { input: CROWDED });
      const [scarce] = functionsOf(['-', '--ptxas-option=-maxrregcount=32'], { input: CROWDED });
      expect(free.ptxas.registers).toBeGreaterThanOrEqual(free.census.peakLiveRegisters);
      expect(free.ptxas.spillStoreBytes).toBe(0);
      expect(scarce.ptxas.registers).toBe(32);
      expect(scarce.ptxas.spillStoreBytes).toBeGreaterThan(100);
    });

    test.each([
      ['a target that it has dropped', kernel().replace('sm_80', 'sm_30')],
      [
        'a function of another module',
        withBody('call other, ();').replace('.visible', '.extern .func other();\n.visible'),
      ],
    ])('%s still gives figures', (_, input) => {
      expect(functionsOf(['-', '--ptxas'], { input })[0].ptxas.registers).toBeGreaterThan(0);
    });

    test("its complaint comes with the user's line", () => {
      const { status, stderr } = stats(['-', '--ptxas'], { input: withBody('add.u32 %r1, %r1;') });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/^asmgold: <stdin>:26: ptxas failed: .*'add'/)]);
    });
  });
});
