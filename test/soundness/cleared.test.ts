import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCleared } from './cleared.js';

test('no launch tells apart the fixtures that the prover clears across a compiler upgrade', () => {
  const [old, now] = ['fixtures/ptx/clang-19', 'fixtures/ptx/clang-23'] as const;
  const reports = readdirSync(old)
    .filter((name) => existsSync(`${now}/${name}`))
    .map((name) => runCleared(`${old}/${name}`, `${now}/${name}`));
  expect(reports.flatMap(({ disagreements }) => disagreements)).toEqual([]);
  expect(reports.reduce((sum, { agreed }) => sum + agreed, 0)).toBeGreaterThan(15);
});
