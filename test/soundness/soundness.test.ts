import { existsSync } from 'node:fs';
import { type Expression, type Graph, RULE_FAMILIES } from '@asmgold/terms';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CONJECTURE_NAMES } from './conjectures.js';
import { randomProgram } from './programs.js';
import { Random } from './random.js';
import { SHUFFLES } from './shuffle.js';
import { CORPUS, isReadable, ptxFilesAt, subjectsIn, TENSOR_CORES } from './subjects.js';
import { describeFailure, type Report, tryConjectures, tryMutants, trySelf, tryShuffles } from './trials.js';

const files = ptxFilesAt('fixtures/ptx');
const fixtures = files.flatMap(subjectsIn);
const programs = Array.from({ length: 40 }, (_, seed) => randomProgram(new Random(seed)));
const sample = (count: number, seed: number) => new Random(seed).permute([...fixtures, ...programs]).slice(0, count);

/** Each stores a float from a wider register, where ptxas departs from the manual, so nothing is proved of it. */
const REFUSED = ['ld_st_implicit', 'ptx-narrow-store-of-float-register/old.ptx'];

function expectSound({ failures, compared }: Report, leastCompared: number): void {
  expect(failures.map(describeFailure)).toEqual([]);
  expect(compared).toBeGreaterThanOrEqual(leastCompared);
}

test('the prover finds every fixture function equivalent to itself', () => {
  const { functions, failures } = trySelf(files);
  expect(failures).toEqual([]);
  expect(functions).toBeGreaterThan(100);
});

test.runIf(existsSync(CORPUS))('the prover finds every corpus function equivalent to itself', () => {
  const { functions, failures } = trySelf(ptxFilesAt(CORPUS).filter(isReadable));
  expect(failures.filter((failure) => !REFUSED.some((name) => failure.includes(name)))).toEqual([]);
  expect(REFUSED.filter((name) => !failures.some((failure) => failure.includes(name)))).toEqual([]);
  expect(functions).toBeGreaterThan(1000);
});

test.each(SHUFFLES)('%s alone is cleared', (name) => {
  expectSound(tryShuffles(sample(10, SHUFFLES.indexOf(name)), [name], 1, 1), 8);
});

test('all shuffles together are cleared', () => {
  expectSound(tryShuffles(sample(50, 9), SHUFFLES, 1, 1), 42);
});

test('a mutant of a fixture that is cleared runs like the other side', () => {
  expectSound(tryMutants(fixtures, { mutants: 100, launches: 3, seed: 1 }), 25);
});

test('a mutant of a kernel with loops, barriers and tensor cores that is cleared runs like the other side', () => {
  const kernels = ptxFilesAt(TENSOR_CORES).flatMap(subjectsIn);
  expectSound(tryMutants(kernels, { mutants: 8, launches: 1, seed: 1, mutations: ['order'] }), 6);
});

test('a mutant of a random program that is cleared runs like the other side', () => {
  expectSound(tryMutants([], { mutants: 30, launches: 3, seed: 1 }), 15);
});

test('a conjecture that is cleared runs like the other side', () => {
  expectSound(tryConjectures(CONJECTURE_NAMES, 132, 6, 1), 30);
});

test('a prover that takes x − y for y − x is caught', () => {
  const rule = RULE_FAMILIES.flatMap(({ rules }) => rules).find(({ operations }) => operations.includes('sub'))!;
  const { rewrite } = rule;
  const wrong = vi
    .spyOn(rule, 'rewrite')
    .mockImplementation((graph: Graph, node: Expression) =>
      node.kind === 'sub' && node.args[0]!.id > node.args[1]!.id
        ? graph.apply('sub', node.width, node.args.toReversed())
        : rewrite(graph, node),
    );
  onTestFinished(() => wrong.mockRestore());
  const subtracting = fixtures.filter(({ fn }) => fn.symbol.name === 'transpose_index');
  const { failures } = tryMutants(subtracting, { mutants: 30, launches: 3, seed: 1, mutations: ['swapped operands'] });
  expect(failures.map(describeFailure).join()).toMatch(/a mutant \(swapped operands\) was cleared, but (in|new|old)/);
});
