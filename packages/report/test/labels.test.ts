import { expect, test } from 'vitest';
import { labeller } from '../src/labels.js';
import { item } from './results.js';

function labels(names, width = 24) {
  const items = names.map((name) => item(name, 'changed'));
  return items.map(labeller(items, width, {}));
}

test('long names keep the words that tell them apart', () => {
  expect(
    labels(['gemm<Tile<128, 64>, half, RowMajor>(Params)', 'gemm<Tile<128, 32>, float, RowMajor>(Params)']),
  ).toEqual(['gemm<...64...half...>', 'gemm<...32...float...>']);
});

test('the same words in another order still differ', () => {
  expect(labels(['k<RowMajor, ColumnMajor, 8>(int)', 'k<ColumnMajor, RowMajor, 8>(int)'])).toEqual([
    'k<...RowMajor...ColumnMajor...>',
    'k<...ColumnMajor...RowMajor...>',
  ]);
});

test('overloads differ by their parameters', () => {
  expect(labels(['scale(float const*, float*, int)', 'scale(float const*, double*, int)'])).toEqual([
    'scale(...float*...)',
    'scale(...double*...)',
  ]);
});

test('a few template arguments stay whole, though the name before them is long', () => {
  expect(labels(['scale_rows_with_a_bias<half, 32>(half*)', 'scale_rows_with_a_bias<float, 32>(float*)'])).toEqual([
    'scale_rows_with_a_bias<half, 32>',
    'scale_rows_with_a_bias<float, 32>',
  ]);
});

test('names that differ when shortened are only shortened', () => {
  expect(labels(['k<1>(float const*, float*, int)', 'k<2>(float const*, float*, int)'])).toEqual(['k<1>', 'k<2>']);
});
