import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asmgold, CLI, scratchFolder } from './support/cli.js';
import { diffIn, ENV } from './support/git.js';
import { BASE, CHURNED, crlf, EDITED, kernel, utf16 } from './support/kernel.js';

const FILES = { 'base.ptx': BASE, 'churned.ptx': CHURNED, 'edited.ptx': EDITED };
const shell = (script, cwd) =>
  spawnSync('bash', ['-c', `asmgold() { "$0" "${CLI}" "$@"; }; ${script}`, process.execPath], {
    cwd,
    env: ENV,
    encoding: 'utf8',
  });
const many = (addend) =>
  BASE +
  Array.from({ length: 300 }, (_, index) =>
    kernel({ name: `k${index}`, addend })
      .split('\n\n')
      .slice(1)
      .join('\n'),
  ).join('');

describe('two files', () => {
  test.each([
    [['base.ptx', 'churned.ptx'], 0],
    [['base.ptx', 'churned.ptx', '--accept', 'identical'], 1],
    [['base.ptx', 'edited.ptx'], 1],
  ])('%j exits %i', (args, status) => {
    expect(diffIn(scratchFolder(FILES), args)).toMatchObject({ status, stderr: '' });
  });

  test('either may be standard input or a process substitution', () => {
    const folder = scratchFolder(FILES);
    expect(diffIn(folder, ['-', 'churned.ptx'], { input: utf16(crlf(BASE)) }).files).toEqual([
      '<stdin> -> churned.ptx: renamed',
    ]);
    const { stdout } = shell('asmgold diff --format json <(cat base.ptx) <(cat churned.ptx)', folder);
    expect(JSON.parse(stdout).verdict).toBe('renamed');
  });

  test('a file against a folder means its namesake there', () => {
    const folder = scratchFolder({ 'k.ptx': BASE, 'new/k.ptx': CHURNED });
    expect(diffIn(folder, ['k.ptx', 'new']).files).toEqual(['k.ptx -> new/k.ptx: renamed']);
    expect(diffIn(folder, ['new', 'k.ptx']).files).toEqual(['new/k.ptx -> k.ptx: renamed']);
  });

  test('colour needs a terminal or FORCE_COLOR, and never goes into --output', () => {
    const cwd = scratchFolder(FILES);
    const run = (env, ...flags) =>
      asmgold(['diff', 'base.ptx', 'edited.ptx', ...flags], { cwd, env: { ...ENV, ...env } });
    const plain = run({}).stdout;
    expect(plain).not.toContain('\x1b');
    expect(run({ FORCE_COLOR: '1' }).stdout).toContain('\x1b[');
    expect(run({ FORCE_COLOR: '1' }, '--output', 'report.txt')).toMatchObject({ status: 1, stdout: '' });
    expect(readFileSync(join(cwd, 'report.txt'), 'utf8')).toBe(plain);
  });

  test.each([
    [['-o', 'r.HTML'], /^<!doctype html>/i],
    [['-o', 'r.md'], /^### /],
    [['-o', 'r.json'], /^\{/],
    [['-o', 'r.json', '--format', 'patch'], /^--- /],
  ])('the extension of the output chooses the format, unless one is given: %j', (flags, opening) => {
    const cwd = scratchFolder(FILES);
    asmgold(['diff', 'base.ptx', 'edited.ptx', ...flags], { cwd, env: ENV });
    expect(readFileSync(join(cwd, flags[1]), 'utf8')).toMatch(opening);
  });
});

describe('bad input gets exit 2 and one line', () => {
  const files = {
    ...FILES,
    'binary.ptx': Buffer.from([0x7f, 0x45, 0, 1, 2]),
    'cut.ptx': BASE.slice(0, BASE.indexOf('mul.lo')),
    'book.ptx': '<?xml version="1.0"?>\n<pretext/>\n',
    'empty.ptx': '',
    'deep.ptx': BASE.replace('ret;', '{{{{ ret; }}}}'),
    'a/notes.txt': '',
  };
  test.each([
    ['base.ptx gone.ptx', /gone\.ptx: no such file/],
    ['gone a', /gone: no such file/],
    ['base.ptx binary.ptx', /binary\.ptx:1:3: .*binary/],
    ['cut.ptx cut.ptx', /cut\.ptx:\d+:\d+: /],
    ['book.ptx book.ptx', /book\.ptx:1:1: /],
    ['empty.ptx empty.ptx', /empty\.ptx/],
    ['a a', /found no PTX/],
    ['- -', /only one side/],
    ['base.ptx', /needs OLD and NEW/],
    ['base.ptx edited.ptx --colour', /valid options: .*--format/],
    ['base.ptx edited.ptx --format xml', /text, patch, json, markdown, html/],
    ['base.ptx edited.ptx --accept changed', /identical, renamed, equivalent, proved, tested, rounding/],
    ['base.ptx edited.ptx --output gone/report.txt', /gone\/report\.txt: no such file/],
    ['base.ptx deep.ptx --max-scope-depth 2', /--max-scope-depth/],
    ['base.ptx - --max-file-mb 1', /<stdin>: .*--max-file-mb/, `${BASE}${'\n'.repeat(2 ** 20)}`],
  ])('%s', (args, message, input = '') => {
    const { status, stdout, stderr } = asmgold(['diff', ...args.split(' ')], { cwd: scratchFolder(files), input });
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(/^asmgold: .*\n$/);
    expect(stderr).toMatch(message);
  });
});

describe('two folders', () => {
  test('files pair by path, and those that moved by their functions', () => {
    const folder = scratchFolder({
      'old/sub dir/É.PTX': BASE,
      'new/sub dir/É.PTX': utf16(CHURNED),
      'old/gone.ptx': '.version 8.0\n.target sm_80\n.entry gone() { ret; }\n',
      'new/fresh.ptx': kernel({ name: 'fresh' }),
      'old/1f/first.ptx': kernel({ name: 'moved' }),
      'new/9c/second.ptx': kernel({ name: 'moved', first: 20 }),
      'new/notes.txt': 'not assembly',
      'new/site.sass': 'body\n  color: red\n',
    });
    expect(diffIn(folder, ['old', 'new'])).toMatchObject({
      status: 1,
      files: [
        'old/1f/first.ptx -> new/9c/second.ptx: renamed',
        'null -> new/fresh.ptx: changed',
        'old/gone.ptx -> null: changed',
        'old/sub dir/É.PTX -> new/sub dir/É.PTX: renamed',
      ],
    });
  });

  test('files of one name in hashed folders pair by content, whatever their order', () => {
    const variant = (addend, first = 1) => kernel({ addend, scale: addend, first });
    const folder = scratchFolder({
      ...{ 'old/a/k.ptx': variant(5), 'old/b/k.ptx': variant(6), 'old/c/k.ptx': variant(7) },
      ...{ 'new/x/k.ptx': variant(7, 20), 'new/y/k.ptx': kernel({ addend: 5 }), 'new/z/k.ptx': variant(6, 30) },
    });
    expect(diffIn(folder, ['old', 'new']).files).toEqual([
      'old/c/k.ptx -> new/x/k.ptx: renamed',
      'old/a/k.ptx -> new/y/k.ptx: changed',
      'old/b/k.ptx -> new/z/k.ptx: renamed',
    ]);
  });

  test('hashed names are a change until they are scrubbed', () => {
    const twins = (side, ...names) => names.map((name, addend) => [`${side}/${name}.ptx`, kernel({ name, addend })]);
    const files = [...twins('old', 'fill_1f3a', 'fill_e2d4'), ...twins('new', 'fill_f90b', 'fill_07ac')];
    const folder = scratchFolder(Object.fromEntries(files));
    const pairs = ['old/fill_e2d4.ptx -> new/fill_07ac.ptx', 'old/fill_1f3a.ptx -> new/fill_f90b.ptx'];
    expect(diffIn(folder, ['old', 'new']).files).toEqual(pairs.map((pair) => `${pair}: changed`));
    expect(diffIn(folder, ['old', 'new', '--scrub', 'none', '--scrub', '_[0-9a-f]{4}\\b'])).toMatchObject({
      status: 0,
      files: pairs.map((pair) => `${pair}: renamed`),
    });
  });

  test.each([
    ['module.wasm', '\0asm\x01'],
    ['no-extension', 'BC\xc0\xde'],
    ['k.ptx.gz', '\x1f\x8b\x08\0'],
  ])('%s holds code that cannot be read, and so fails unless it is the same', (name, magic) => {
    const run = (last) => {
      const [old, now] = ['a', last].map((byte) => Buffer.from(magic + byte, 'latin1'));
      const files = { 'old/k.ptx': BASE, 'new/k.ptx': BASE, [`old/${name}`]: old, [`new/${name}`]: now };
      return asmgold(['diff', 'old', 'new'], { cwd: scratchFolder(files) });
    };
    expect(run('a')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^No differences\n/) });
    expect(run('b')).toMatchObject({ status: 1, stdout: expect.stringContaining(`new/${name}\nnot compared: `) });
  });

  test('the summary names what differs and was skipped', () => {
    const files = { 'k.ptx': BASE, 'k.cu': 'a', 'mesh.obj': 'v 1', 'same.txt': '' };
    const on = (side, changes) => Object.entries({ ...files, ...changes }).map(([name, it]) => [`${side}/${name}`, it]);
    const cwd = scratchFolder(Object.fromEntries([...on('old'), ...on('new', { 'k.cu': 'b', 'mesh.obj': 'v 2' })]));
    const { status, stdout } = asmgold(['diff', 'old', 'new'], { cwd });
    expect([status, stdout.split('\n')[0]]).toEqual([
      0,
      'No differences; 1 source differs and was not compiled (new/k.cu); 1 other file differs and was skipped (new/mesh.obj)',
    ]);
  });

  test('two strings that differ in a byte which is not UTF-8 differ', () => {
    const text = (byte) => Buffer.from(`\t.data\n\t.globl s\ns:\n\t.string "caf${byte}"\n`, 'latin1');
    const cwd = scratchFolder({ 'old/a.s': text('\xe9'), 'new/a.s': text('\xe8') });
    expect(asmgold(['diff', 'old', 'new'], { cwd })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('caf\\xe8'),
    });
    expect(asmgold(['normalize', 'old/a.s'], { cwd, encoding: 'latin1' }).stdout).toContain('"caf\xe9"');
  });

  test('links are followed, a cycle ends, and a broken link or a pipe is an error', () => {
    const folder = scratchFolder({ 'old/in/k.ptx': BASE, 'elsewhere/k.ptx': EDITED, 'new/notes.txt': '' });
    symlinkSync('../elsewhere', join(folder, 'new/in'));
    symlinkSync('.', join(folder, 'new/cycle'));
    symlinkSync('nowhere', join(folder, 'new/broken.ptx'));
    spawnSync('mkfifo', [join(folder, 'new/pipe.ptx')]);
    expect(diffIn(folder, ['old', 'new'])).toMatchObject({
      status: 2,
      files: ['null -> new/broken.ptx: error', 'old/in/k.ptx -> new/in/k.ptx: changed', 'null -> new/pipe.ptx: error'],
    });
  });

  test('a .ptx file of another kind is passed over only while it stays the same', () => {
    const book = '<?xml version="1.0"?>\n<pretext/>\n';
    const both = (name, before, after = before) => ({ [`old/${name}`]: before, [`new/${name}`]: after });
    const run = (files) => diffIn(scratchFolder(files), ['old', 'new']);
    expect(run({ ...both('k.ptx', BASE, CHURNED), ...both('book.ptx', book) })).toMatchObject({
      status: 0,
      files: ['old/k.ptx -> new/k.ptx: renamed'],
    });
    expect(run({ ...both('k.ptx', BASE), ...both('book.ptx', book, `${book}\n`) }).status).toBe(2);
    expect(run({ ...both('k.ptx', BASE), ...both('cut.ptx', BASE.slice(0, -10)) }).status).toBe(2);
    expect(run(both('book.ptx', book)).status).toBe(2);
  });

  test.each([
    ['style.sass', '.text\n  width: 1px\n', true],
    ['scanner.ll', '%%\n[0-9] { return 1; }\n', true],
    ['out.lst', 'f:\n\taddl $1, %eax\n', false],
    ['gas.lst', '   4 0000 83C001   \taddl $1, %eax\n', false],
    ['excerpt.sass', 'scale:\n  FADD R1, R4, R5\n', false],
    ['lower.sass', 'scale:\n  fadd r1, r4, r5\n', false],
    ['k.ttgir', 'tt.func @k() {\n  %0 = arith.constant 1 : i32\n  tt.return\n}\n', false],
    ['dump.txt', '.version 8.0\n.target sm_80\n.entry k() { st.global.u32 [0], 1; }\n', false],
    ['CMakeFiles/3.25.1/CompilerIdCUDA/tmp/id.s', 'f:\n\taddl $1, %eax\n', true],
    ['page.txt', `It compiles to this.\n\n${BASE}`, true],
    ['by-hand.sass', '--:-:-:-:6 IADD R0, R0, 1;\n', false],
  ])('a change in %s is passed over only if the file is plainly of another kind', (name, text, isPassedOver) => {
    const files = {
      'old/k.ptx': BASE,
      'new/k.ptx': BASE,
      [`old/${name}`]: text,
      [`new/${name}`]: text.replace('1', '2'),
    };
    expect(diffIn(scratchFolder(files), ['old', 'new']).status === 0).toBe(isPassedOver);
  });
});

describe('being stopped', () => {
  test('a closed pipe ends quietly, and a change still exits 1', () => {
    const folder = scratchFolder({ 'old.ptx': many(1), 'new.ptx': many(2) });
    const script = 'set -o pipefail; asmgold diff --format json old.ptx new.ptx | head -c 1';
    expect(shell(script, folder)).toMatchObject({ status: 1, stdout: '{', stderr: '' });
  });

  test('a closed standard error does not turn a fault into a difference', () => {
    expect(shell('set -o pipefail; asmgold diff no.ptx such.ptx 2>&1 | true', scratchFolder()).status).toBe(2);
  });

  test('Ctrl-C ends the run and leaves no file behind', async () => {
    const cwd = scratchFolder(FILES);
    const child = spawn(process.execPath, [CLI, 'diff', 'base.ptx', '-', '--output', 'report.txt'], {
      cwd,
      env: { ...ENV, TMPDIR: cwd },
    });
    // More than a pipe holds, so the write ends only once the command is reading.
    await new Promise((written) => child.stdin.write('\n'.repeat(2 ** 21), written));
    child.kill('SIGINT');
    expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
    expect(readdirSync(cwd)).toEqual(Object.keys(FILES));
  });
});
