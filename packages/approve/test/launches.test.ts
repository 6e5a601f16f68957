import { createHash } from 'node:crypto';
import { npyHeader } from '@asmgold/execute';
import { describe, expect, test } from 'vitest';
import { verify } from '../src/index.js';
import { approvedProject, project, ptx, statuses, verdicts } from './support.js';

const launch = (x = {}, more = {}) => ({
  grid: [1],
  block: [1],
  args: [{ buffer: 'x' }],
  buffers: { x: { type: 's32', values: [1, -5, 3], ...x } },
  ...more,
});
const suite = (...launches) => ({ fixtures: ['*.ptx'], goldens: ['normalized'], launches });
const GOLDEN = 'approved/k.ptx.small.results.approved.txt';

describe('a golden of results', () => {
  test('is a digest of each output, which churn leaves alone and a change does not', async () => {
    const p = await approvedProject({ 'k.ptx': ptx() }, suite({ ...launch(), golden: 'small' }));
    const hash = createHash('sha256')
      .update(Int32Array.of(8, -5, 3))
      .digest('hex');
    expect(p.read(GOLDEN)).toBe(`x: s32[3]\n  sha256 ${hash}\n  first  8, -5, 3\n  range  -5 to 8\n`);
    p.write({ 'k.ptx': ptx({ first: 9 }) });
    expect(await p.check()).toMatchObject({ status: 'passed', orphans: [] });
    p.write({ 'k.ptx': ptx({ constant: 8 }) });
    expect(verdicts(await p.approve({ accept: 'rounding' }))).toEqual(['normalized changed', 'results changed']);
    expect(p.cli(['check']).stdout).toMatch(/- +first {2}8, -5, 3\n[\s\S]*\+ +first {2}9, -5, 3/);
    expect((await p.check({ config: { suites: [suite()] } })).orphans).toContain(GOLDEN);
  });

  test('may come from a launch file, with data beside it', async () => {
    const npy = Buffer.concat([npyHeader('f32', 2), Buffer.from(Float32Array.of(0, Number.NaN).buffer)]);
    const files = { 'k.ptx': ptx({ constant: 0x3dcccccd }), 'runs/x.npy': npy };
    const json = JSON.stringify(launch({ type: 'f32', values: undefined, file: 'x.npy' }));
    const p = await approvedProject({ ...files, 'runs/a.json': json }, suite({ file: 'runs/a.json', golden: 'small' }));
    expect(p.read(GOLDEN)).toContain('first  0.1, nan\n  range  0.1 to 0.1, and 1 NaN');
  });

  test('of a huge buffer is of what was stored', async () => {
    const p = await approvedProject({ 'k.ptx': ptx() }, suite({ ...launch({ length: 2 ** 33 }), golden: 'small' }));
    expect(p.read(GOLDEN)).toMatch(/^x: s32\[8589934592\], of which 1 stored\n.*\n {2}first {2}8\n/);
  });

  test.each([
    ['races', launch({}, { grid: [2] }), /race: .*thread 0,0,0 of block 0,0,0 at line/],
    ['faults', launch({}, { args: [{ buffer: 'x', offset: 12 }] }), /fault: /],
    ['runs too long', { ...launch({}, { grid: [99] }), maxSteps: 2 }, /limit: .*"maxSteps"/],
  ])('is never approved where the launch %s, nor is the code', async (_, failing, message) => {
    const p = project({ 'k.ptx': ptx() }, suite({ ...failing, golden: 'small' }));
    expect((await p.approve()).cases).toMatchObject([
      { status: 'failed', violations: [expect.stringMatching(message)] },
    ]);
    expect(p.goldens()).toEqual({});
  });

  test('is said to be unchecked under --no-run, and is not pruned', async () => {
    const p = await approvedProject({ 'k.ptx': ptx() }, suite({ ...launch(), golden: 'small' }));
    expect(p.cli(['approve', '--no-run', '--prune']).stderr).toContain('1 golden of results went unchecked');
    expect(p.list()).toHaveLength(3);
  });

  test('in test code', async () => {
    const p = project();
    const check = (text, results = launch()) => verify(text, p.path('k.approved.txt'), { results });
    expect(() => check(ptx())).toThrow('first  8, -5, 3');
    expect(statuses(await p.approve())).toEqual({ 'k.approved.txt': 'approved' });
    check(ptx({ first: 9 }));
    expect(() => check(ptx({ constant: 8 }))).toThrow('changed');
    expect(() => check(ptx(), launch({}, { grid: [2] }))).toThrow('race');
  });
});

test.each([
  [{ ...launch(), gird: [1] }, /launches\[0\]: gird: unknown key/],
  [{ file: 'a.json', grid: [1] }, /"grid" cannot go with "file"/],
  [{ ...launch(), fixtures: 'none.ptx' }, /launches\[0\]: no fixture matches/],
  [{ ...launch(), golden: true }, /launches\[0\]\.golden: expected a name/],
  ['missing.json', /missing\.json: no such file/],
])('the launch %j is refused', async (entry, message) => {
  await expect(project({ 'k.ptx': ptx() }, suite(entry)).check()).rejects.toThrow(message);
});

test('a launch for a kernel that is gone is an error', async () => {
  const p = project({ 'k.ptx': ptx() }, suite({ ...launch(), kernel: 'gone', golden: 'small' }));
  expect((await p.approve()).cases[0].error).toMatch(/^launch small: .*nothing is named gone/);
});
