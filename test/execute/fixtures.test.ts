// Real compilers' output, against what its source says.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runPtx } from '@asmgold/execute';
import { describe, expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/cli.js';
import { CASES, differences, inputsOf, keptFile, PLAIN_CASES } from './hardware.js';
import { K, LIBRARY, M, N, PLAIN, PRODUCTS } from './launches.js';

const fixture = (path) => readFileSync(join(ROOT, 'fixtures', path), 'utf8');
const range = (length, value) => Array.from({ length }, (_, at) => value(at));
const valuesOf = (output) => range(output.length, (at) => output.element(at));
const sum = (values) => values.reduce((all, value) => all + value, 0);
const near = (value, share) =>
  expect.toSatisfy((actual) => Math.abs(actual - value) <= share * Math.max(1, Math.abs(value)), `near ${value}`);

const valuesIn = (launch) => [...inputsOf(launch).values()].map(valuesOf);

const HAS_COMPILER = spawnSync('g++', ['--version']).status === 0;

test.skipIf(!HAS_COMPILER)('four compilers give what the source gives when it is compiled for the host', () => {
  const cwd = scratchFolder();
  const launches = Object.entries(PLAIN).flatMap(([source, all]) => all.map((launch) => ({ source, launch })));
  const calls = launches.map(({ launch }) => {
    for (const input of inputsOf(launch).values())
      writeFileSync(join(cwd, `${launch.kernel}.${input.name}`), input.bytes());
    const args = launch.args.map((each) =>
      each.buffer ? `Buffer("${launch.kernel}.${each.buffer}")` : Object.values(each)[0],
    );
    return `launch(${launch.grid[0]}, ${launch.kernel}, ${args.join(', ')});`;
  });
  const includes = ['test/execute/host.h', ...Object.keys(PLAIN).map((source) => `fixtures/sources/${source}.cu`)];
  writeFileSync(
    join(cwd, 'main.cpp'),
    `${includes.map((path) => `#include "${join(ROOT, path)}"\n`).join('')}int main() { ${calls.join('\n')} }`,
  );
  execFileSync('g++', ['-std=c++20', '-pthread', '-w', 'main.cpp', '-o', 'main'], { cwd });
  execFileSync(join(cwd, 'main'), { cwd });

  for (const each of PLAIN_CASES) {
    const { kernel, buffers } = each.launch;
    const expected = Object.keys(buffers).map((name) => [name, readFileSync(join(cwd, `${kernel}.${name}`), 'hex')]);
    expect(differences(each, Object.fromEntries(expected)), each.name).toEqual([]);
  }
});

test.for(CASES.filter((each) => existsSync(keptFile(each))))('$name gives what a GPU gave', (each) => {
  expect(differences(each, JSON.parse(readFileSync(keptFile(each), 'utf8')))).toEqual([]);
});

const tile = (rows, columns, depth, x, y) => (a, b, c) =>
  c.map((old, at) => {
    const [row, column] = [at >> 5, at & 31];
    return row < rows && column < columns ? old + sum(range(depth, (k) => a[x(row, k)] * b[y(k, column)])) : old;
  });
const [byRows, byColumns] = [(row, column) => 32 * row + column, (row, column) => 32 * column + row];
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

/** The last buffer, from all of them as they were. */
const EXPECTED = {
  product_f16: tile(32, 8, 16, byColumns, byRows),
  product_s8: tile(8, 32, 16, byRows, byRows),
  product_f64: tile(8, 8, 4, byRows, byColumns),
  tile_sums: (values) =>
    values.map((value, at) => {
      const odd = values.filter((other, place) => place >> 5 === at >> 5 && !(place & 8) && other % 2 === 1);
      return at & 8 ? sum(values.slice(at & ~7, (at | 7) + 1)) : value % 2 === 1 ? -odd.length : 0;
    }),
  grid_reverse: (values) => values.map((value) => 2 * value).reverse(),
  staged_reverse: (values) => values.toReversed(),
  cluster_swap: (values) => values.map((_, at) => values[at ^ 64]),
  last_block_sums: (values) => [sum(values)],
  virtual_calls: (values) => values.map((value) => (value % 2 ? 4 : 3) * fibonacci(value % 10)),
  functions: (values) =>
    values.flatMap((x) => [
      ...[Math.exp(x), Math.log(x), Math.sin(1e9 * x)].map((value) => near(value, 1e-15)),
      ...[Math.exp(x), x ** 1.5, Math.exp(x)].map((value) => near(value, 2e-6)),
      near(x, 1 / 16),
    ]),
};

describe("CUDA's library", () => {
  test.each(Object.entries(LIBRARY))('%s', (name, launch) => {
    const expected = EXPECTED[name](...valuesIn(launch));
    for (const noise of name === 'functions' ? [undefined] : [undefined, 1]) {
      const { problems, outputs } = runPtx(fixture('run/library.ptx'), launch, { noise });
      expect(problems).toEqual([]);
      expect(valuesOf(outputs.get(Object.keys(launch.buffers).at(-1)))).toEqual(expected);
    }
  });

  test('printf and assert', () => {
    const launch = {
      kernel: 'report',
      grid: [1],
      block: [2],
      args: [{ buffer: 'x' }, { s32: 3 }],
      buffers: { x: { type: 'f32', values: [0.125, 3] } },
    };
    const { status, printed, problems } = runPtx(fixture('run/library.ptx'), launch);
    expect(printed).toBe('0: né  |  0.12|1.25e-06|0xff|-1099511627776%\n1: né  |  3.00|3e-05|0xff|-1099511627776%\n');
    expect([status, problems[0].threads[0].thread]).toEqual(['trap', [1, 0, 0]]);
    expect(problems[0].message).toMatch(/^the assertion `in\[threadIdx.x\] < limit` at library.cu:\d+ failed$/);
  });
});

describe.each(Object.entries(PRODUCTS))("Triton's product by %s", (name, launch) => {
  const text = fixture(`run/${name}.ptx`);

  test('is exact, and has no race', () => {
    const [a, b] = valuesIn(launch);
    const isTransposed = name === 'mma-bf16' || name === 'wgmma-f16';
    const term = (m, n, k) => (isTransposed ? a[k * M + m] * b[k * N + n] : a[m * K + k] * b[n * K + k]);
    const { problems, outputs } = runPtx(text, launch);
    expect(problems).toEqual([]);
    expect(valuesOf(outputs.get('b2'))).toEqual(
      range(M * N, (at) => sum(range(K, (k) => term(Math.floor(at / N), at % N, k)))),
    );
  });

  test.each([/bar\.sync.*;/g, /(?:cp\.async|wgmma)\.wait_group.*;/g])('races without %s', (statement) => {
    expect(runPtx(text.replace(statement, ''), launch).problems.map(({ kind }) => kind)).toContain('race');
  });
});
