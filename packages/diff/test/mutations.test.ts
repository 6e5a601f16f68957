import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalize } from '../src/index.js';
import { MUTATIONS, mutate } from './mutations.js';
import { diff, fixture, markedRows } from './support.js';

const SETTINGS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 30) };
const MOST_OTHER_LINES = 4;

const MODULES = ['clang-19', 'nvrtc-13.3'].flatMap((compiler) =>
  ['arithmetic', 'control', 'memory', 'showcase'].map((name) => normalize(fixture(`${compiler}/${name}`))),
);

/** Gives every register another number, as the next compile would. The lines keep their places. */
const renumbered = (text) =>
  text.replace(/(%(?:r|rd|rs|f|fd|p)<?)(\d+)\b/g, (_, start, number) => start + (2 * number + 1));

test.each(Object.keys(MUTATIONS))('%s: the marked lines are the mutated one and at most a few more', (mutation) => {
  const property = fc.property(fc.nat(MODULES.length - 1), fc.noBias(fc.gen()), (index, generate) => {
    const pick = (choices) => choices[generate(fc.nat, Math.max(0, choices.length - 1))];
    const result = mutate(MODULES[index], mutation, pick);
    fc.pre(result !== undefined);
    const file = diff(MODULES[index], renumbered(result.mutant), { run: false });
    fc.pre(file.verdict !== 'equivalent');
    const lines = new Set(markedRows(file).map((row) => row.oldLine ?? row.newLine));
    const mutated = result.touched.map((line) => MODULES[index].split('\n')[line - 1]);
    const context = `${mutated} at ${result.touched}; marked ${[...lines]}`;
    expect(
      result.touched.filter((line) => lines.delete(line)),
      context,
    ).not.toEqual([]);
    expect(lines.size, context).toBeLessThanOrEqual(MOST_OTHER_LINES);
  });
  fc.assert(property, { ...SETTINGS, endOnFailure: true });
});
