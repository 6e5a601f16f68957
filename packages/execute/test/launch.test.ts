import { describe, expect, test } from 'vitest';
import { npyHeader, parseLaunch, runPtx } from '../src/index.js';
import { formatted } from '../src/steps/printf.js';
import { elements, outcome, range, run } from './support.js';

const contents = (input, length, options = {}) => elements(run('', { input, ...options }), length, 'in');

function npy(header, bytes) {
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, 'latin1'),
    Buffer.from(bytes),
  ]);
}

describe('contents', () => {
  test.each([
    [
      { type: 'f16', values: [0.1, 'nan', '-0', '-inf', '0x0001'] },
      [0.0999755859375, Number.NaN, -0, -Infinity, 2 ** -24],
    ],
    [{ type: 's64', values: ['-9007199254740993', 2] }, [-9007199254740993n, 2n]],
    [{ type: 'e4m3', length: 5, repeat: [448, -1], values: [0.5] }, [0.5, -1, 448, -1, 448]],
    [{ type: 's16', hex: 'feff0100' }, [-2, 1]],
    [{ type: 'u8', fields: [{ u8: 1 }, { u16: 258 }, { at: 5, struct: [{ s8: -1 }] }] }, [1, 0, 2, 1, 0, 255]],
  ])('%j', (input, expected) => {
    expect(contents(input, expected.length)).toEqual(expected);
  });

  test.each(['f16', 'bf16', 'e5m2', 'f32', 'f64', 's8', 's32', 's64'])(
    'random %s keeps to its range, whatever the length or noise',
    (type) => {
      const random = { seed: 3, min: -4, max: 4 };
      const values = contents({ type, length: 600, random }, 600);
      expect([Math.min(...values.map(Number)), Math.max(...values.map(Number))].map(Math.round)).toEqual([-4, 4]);
      const read = run('ld.global.u32 %r0, [%in]; st.global.u32 [%in], %r0;', {
        threads: 1,
        input: { type, length: 2 ** 33, random },
        noise: 1,
      });
      expect(elements(read, 600, 'in')).toEqual(values);
      expect(contents({ type, length: 600, random: { ...random, seed: 4 } }, 600)).not.toEqual(values);
    },
  );

  test('a share of special values', () => {
    const values = contents(
      { type: 'f32', length: 2000, random: { seed: 1, choices: [1, 2], special: { share: 0.25, values: ['inf'] } } },
      2000,
    );
    expect(new Set(values)).toEqual(new Set([1, 2, Infinity]));
    expect(values.filter((value) => value === Infinity).length / 2000).toBeCloseTo(0.25, 1);
  });

  test('a table of pointers', () => {
    const input = { type: 'u64', repeat: [{ buffer: 'out', offset: 8 }], length: 4 };
    expect(elements(run('ld.global.u64 %d0, [%in+24]; st.u32 [%d0], 5;', { input }), 3)).toEqual([0, 0, 5]);
  });

  test.each([
    ['its own', Buffer.concat([npyHeader('s16', 2), Buffer.from([1, 0, 254, 255])]), [1, -2]],
    [
      'big-endian, in two dimensions',
      npy("{'descr': '>i2', 'fortran_order': False, 'shape': (1, 2), }", [0, 1, 255, 254]),
      [1, -2],
    ],
    ['a scalar', npy("{'descr': '<i2', 'fortran_order': False, 'shape': (), }", [7, 0]), [7]],
    [
      'another type',
      npy("{'descr': '<f8', 'fortran_order': False, 'shape': (0,), }", []),
      'holds <f8, but s16 needs i2',
    ],
    [
      'Fortran order',
      npy("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 2), }", range(8)),
      'is in Fortran order',
    ],
    ['cut short', npy("{'descr': '<i2', 'fortran_order': False, 'shape': (9,), }", [1, 2]), 'is cut short'],
    ['text', Buffer.from('1, 2, 3, 4, 5, 6'), 'is not a .npy file'],
  ])('a .npy file: %s', (_, bytes, expected) => {
    const read = () => contents({ type: 's16', file: 'a.npy' }, expected.length, { readFile: () => bytes });
    if (typeof expected === 'string') expect(read).toThrow(`buffers.in.file: a.npy: ${expected}`);
    else expect(read()).toEqual(expected);
  });
});

test('a struct argument, with an offset into a buffer', () => {
  const text = `.entry k(.param .align 8 .b8 s[24]) { .reg .b64 %d; .reg .b32 %r;
    ld.param.u64 %d, [s+8]; ld.param.s16 %r, [s+2]; st.global.u32 [%d], %r; }`;
  const args = [{ struct: [{ u8: 1 }, { s16: -3, multipleOf: 3, range: [-3, 3] }, { buffer: 'out', offset: 4 }] }];
  expect(
    elements(runPtx(text, { grid: [1], block: [1], args, buffers: { out: { type: 's32', length: 2 } } }), 2),
  ).toEqual([0, -3]);
});

test('a tensor map gives zeros outside the tensor, and a reduction through one stays inside', () => {
  const text = `.entry k(.param .align 64 .b8 from[128], .param .align 64 .b8 to[128]) {
    .reg .b64 %d<2>; .reg .pred %p; .shared .align 128 .b8 box[64]; .shared .b64 ready;
    mov.u64 %d0, from; cvta.param.u64 %d0, %d0; mov.u64 %d1, to; cvta.param.u64 %d1, %d1;
    mbarrier.init.shared.b64 [ready], 1; mbarrier.arrive.expect_tx.shared.b64 _, [ready], 64;
    cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [box], [%d0, {0, -1}], [ready];
    W: mbarrier.try_wait.parity.shared.b64 %p, [ready], 0; @!%p bra W;
    cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%d1, {0, 0}], [box];
    cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0; }`;
  const launch = {
    grid: [1],
    block: [1],
    args: [
      { tensorMap: { buffer: 'a', sizes: [3, 2], strides: [16], box: [4, 4] } },
      { tensorMap: { buffer: 'out', sizes: [4, 3], box: [4, 4] } },
    ],
    buffers: { a: { type: 'u32', values: range(8, (at) => at + 1) }, out: { type: 'u32', length: 12, repeat: [100] } },
  };
  const result = runPtx(text, launch);
  expect([outcome(result), elements(result, 12)]).toEqual([
    'finished',
    [100, 100, 100, 100, 101, 102, 103, 100, 105, 106, 107, 100],
  ]);
  expect(outcome(runPtx(text.replace('.read 0', '.read 1'), launch))).toBe('finished unfinished-copy');
  const inShared = text.replace('from; cvta.param', 'box; cvta.shared');
  expect(runPtx(inShared, launch).problems.at(-1).message).toContain('a tensor map must be in global');
});

test.each([
  [{ grid: [0] }, 'grid[0]: must be at least 1'],
  [{ grid: [1, 70000] }, 'grid[1]: must be from 1 to 65535'],
  [{ block: [64, 32] }, 'block: has 2048 threads, and the most is 1024'],
  [{ cluster: [2], grid: [3] }, 'grid: must be a multiple of the cluster'],
  [{ kernel: 'other' }, 'kernel: nothing is named other; the module has k'],
  [{ shared: 4 }, 'shared: unknown key; valid keys:'],
  [{ args: [] }, 'args: has 0 arguments, but the kernel takes 2'],
  [{ args: [{ s32: 1 }, { u64: 0 }] }, 'args[0]: has 4 bytes, but out takes 8'],
  [{ args: [{ s64: 1, u64: 1 }] }, 'args[0]: must have exactly one of'],
  [{ args: [{ u64: 0.5 }, { u64: 0 }] }, 'args[0].u64: 0.5 is not an integer'],
  [{ args: [{ u64: 2 ** 60 }, { u64: 0 }] }, 'args[0].u64: an integer this long must be written as a string'],
  [{ buffers: { out: { type: 'u8', length: 1 } } }, 'args[1]: no buffer is named in; the launch has out'],
  [{ buffers: { '../out': { type: 'u8', length: 1 } } }, 'a name is letters'],
  [{ variables: { v: { type: 'u8' } } }, 'variables.v: is no .global or .const variable'],
])('the launch %j is refused', (launch, message) => {
  expect(() => run('', { launch })).toThrow(message);
});

test.each([
  [{ type: 'float', length: 1 }, 'buffers.in.type: expected ("u8"'],
  [{ type: 'u8' }, 'buffers.in.length: is required'],
  [{ type: 'u8', values: [1, 256] }, 'buffers.in.values[1]: 256 does not fit in u8'],
  [{ type: 'u8', length: 1, values: [1, 2] }, 'buffers.in: is 1 bytes long, but 2 are given'],
  [{ type: 'u8', hex: 'abc' }, 'buffers.in.hex: must have two digits for each byte'],
  [{ type: 'f64', length: 2 ** 40 }, 'at most 128 GiB'],
])('the buffer %j is refused', (input, message) => {
  expect(() => run('', { input })).toThrow(message);
});

test('a launch file that is not JSON, or nests without end, gets a message', () => {
  expect(() => parseLaunch('{\n"grid": [1],\n}', 'a.json')).toThrow('a.json:3:1: is not valid JSON');
  expect(() => parseLaunch(`{"args":[${'{"struct":['.repeat(5000)}${']}'.repeat(5000)}]}`, 'a.json')).toThrow(
    'a.json: structs nest',
  );
});

// As glibc prints them.
test.each([
  ['%.0f %.0f %.2f %.1f', [0.5, 2.5, 2.675, 1e21], '0 2 2.67 1000000000000000000000.0'],
  ['%e %G %g %g %#.3g', [12345.678, 1e-5, 100000, 1e6, 1], '1.234568e+04 1E-05 100000 1e+06 1.00'],
  ['%+08.2f|% f|%5f|%a', [-1.5, 0, Number.NaN, 0.75], '-0001.50| 0.000000|  nan|0x1.8p-1'],
  ['%05d|%-4u|%.3x|%#o|%hhd|%*d|%c', [-42n, 7n, 10n, 8n, 255n, 3n, 1n, 65n], '-0042|7   |00a|010|-1|  1|A'],
  ['%llu %p %p %s %y', [-1n, 0n, 16n, 0n], '18446744073709551615 (nil) 0x10 (null) %y'],
])('printf of %s', (format, values, expected) => {
  const next = () =>
    new DataView((typeof values[0] === 'bigint' ? BigInt64Array : Float64Array).of(values.shift()).buffer);
  expect(formatted(format, { next, text: () => '' })).toBe(expected);
});
