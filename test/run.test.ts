import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asmgold, ROOT, scratchFolder } from './support/cli.js';

const PTX = join(ROOT, 'fixtures/ptx/clang-19/showcase.ptx');
const SAXPY = JSON.parse(readFileSync(join(ROOT, 'fixtures/run/saxpy.json'), 'utf8'));
const withY = (y) => JSON.stringify({ ...SAXPY, buffers: { ...SAXPY.buffers, y } });

function floatsIn(file) {
  const bytes = readFileSync(file);
  expect(bytes.toString('latin1', 0, 128)).toMatch(
    /^\x93NUMPY.{4}\{'descr': '<f4', 'fortran_order': False, 'shape': \(200,\), \} +\n$/s,
  );
  return [0, 1, 199].map((at) => bytes.readFloatLE(128 + 4 * at));
}

test('what one run saves, the next can read, and may not replace', () => {
  const cwd = scratchFolder({
    'first.json': JSON.stringify(SAXPY),
    'launches/second.json': withY({ type: 'f32', file: '../one/y.npy' }),
  });
  const run = (launch, out) => asmgold(['run', PTX, '--launch', launch, '--out', out, '--format', 'json'], { cwd });
  expect(JSON.parse(run('first.json', 'one').stdout)).toMatchObject({
    schema: 1,
    status: 'finished',
    printed: '',
    problems: [],
  });
  expect(readdirSync(join(cwd, 'one'))).toEqual(['y.npy']);
  expect(run('launches/second.json', 'two').status).toBe(0);
  expect(floatsIn(join(cwd, 'two/y.npy'))).toEqual([12, 16, -4]);
  expect(run('launches/second.json', 'one')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is an input of the launch'),
  });
  expect(floatsIn(join(cwd, 'one/y.npy'))).toEqual([11, 18, -2]);
});

test.each([
  [
    withY({ type: 'f32', length: 199 }),
    [],
    1,
    /out-of-bounds: .* y\+796 .*\n {2}thread 71 of block 1 at .*showcase.ptx:\d+ {2}ld.global/,
  ],
  [JSON.stringify(SAXPY), ['--max-steps', '100'], 1, /step-limit: .* --max-steps raises the limit/],
  [withY({ type: 'f32', file: 'absent.npy' }), [], 2, /^asmgold: absent.npy: no such file/],
  [withY({ type: 'f32' }), [], 2, /^asmgold: <stdin>: buffers.y.length: is required\n$/],
])('a launch that goes wrong says how: %#', (input, flags, status, message) => {
  const result = asmgold(['run', PTX, '--launch', '-', ...flags], { input });
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(message)]);
});

test('what a kernel prints cannot steer a terminal', () => {
  const kernel = `.extern .func (.reg .b32 r) vprintf(.reg .b64 f, .reg .b64 a); .global .b8 text[] = {27, 91, 50, 74, 10, 0};
    .entry k() { .reg .b64 %d; .reg .b32 %r; cvta.global.u64 %d, text; call (%r), vprintf, (%d, 0); }`;
  const cwd = scratchFolder({ 'k.ptx': kernel });
  const { stdout } = asmgold(['run', 'k.ptx', '--launch', '-'], { cwd, input: '{"grid": [1], "block": [1]}' });
  expect(stdout).toMatch(/^\\u001b\[2J\n/);
});

test('the published schema describes a launch', () => {
  const schema = JSON.parse(readFileSync(join(ROOT, 'dist/launch.schema.json'), 'utf8'));
  expect(schema).toMatchObject({ required: ['grid', 'block'], additionalProperties: false });
  expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(Object.keys(SAXPY)));
});
