import { estimateMemory } from '@asmgold/languages';
import { expect, test } from 'vitest';
import { asmgold, scratchFolder } from './support/cli.js';
import { DENSE } from './support/dense.js';

const HEAP_MB = Number(process.env.HEAP_MB ?? 48);
const env = { ...process.env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` };
/** Just under what the guard lets through. */
const ALLOWED = (HEAP_MB - 9) * 2 ** 20;

test.each(Object.entries(DENSE))(
  '%s, as large as the guard allows, does not exhaust the heap',
  { timeout: 300_000 },
  (name, shape) => {
    const countWithin = (bytes: number) => Math.floor((0.97 * bytes * 10_000) / estimateMemory(shape(10_000, 0), name));
    const [whole, half] = [countWithin(ALLOWED), countWithin(ALLOWED / 2)];
    const cwd = scratchFolder({
      [name]: shape(whole, 0),
      [`old-${name}`]: shape(half, 0),
      [`new-${name}`]: shape(half, 1),
    });
    expect(asmgold(['normalize', name], { cwd, env })).toMatchObject({ status: 0, stderr: '' });
    // A changed function has a guard of its own.
    const { status, stderr } = asmgold(['diff', `old-${name}`, `new-${name}`], { cwd, env });
    expect([status, stderr]).toEqual(status === 1 ? [1, ''] : [2, expect.stringMatching(/comparing .* needs about/)]);
  },
);

test('a table of numbers takes at most 20 bytes a character', { timeout: 300_000 }, () => {
  const table = DENSE['table.s'](75_000, 0);
  expect(2 * 20 * table.length).toBeLessThan(HEAP_MB * 2 ** 20);
  const cwd = scratchFolder({ 'old.s': table, 'new.s': `${table}\t.long 1\n` });
  expect(asmgold(['diff', 'old.s', 'new.s'], { cwd, env })).toMatchObject({ status: 1, stderr: '' });
});
