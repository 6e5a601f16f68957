// Makes a witness as plain and as small as it can be and still be one.
import type { Compared } from './compare/runner.js';
import type { Proposals } from './launches/proposals.js';
import { threadsIn } from './launches/shapes.js';
import { needOfValue, type Trial } from './launches/trial.js';
import { type Input, roleOf } from './roles/regions.js';

const MOST_ATTEMPTS = 40;

type Simplification = (trial: Trial) => Trial | undefined;

function simplifications({ values }: Trial, proposals: Proposals): Simplification[] {
  const plain = proposals.plain([1], () => 16);
  const lowered =
    (input: Input, lower: (size: number) => number): Simplification =>
    (trial) => {
      const size = Number(trial.values.get(input));
      const smaller = Number(proposals.scalars.allowed(input, lower(size)));
      return smaller > 0 && smaller < size ? proposals.scalars.set(trial, input, smaller) : undefined;
    };
  const integers = proposals.scalars.integers.filter((input) => values.has(input));
  return [
    (trial) => trial.redirected && { ...trial, redirected: undefined },
    (trial) =>
      trial.data !== 'plain' || trial.exceptions.size > 0
        ? { ...trial, data: 'plain', exceptions: new Map() }
        : undefined,
    ...[...values.keys()].flatMap((input): Simplification[] =>
      [
        plain.values.get(input)!,
        ...(integers.includes(input) ? [16 * Math.ceil(Number(values.get(input)) / 16)] : []),
      ].map((value) => (trial) => {
        const isUnusual = (it: typeof value) => needOfValue(roleOf(input), it) !== undefined;
        return isUnusual(trial.values.get(input)!) && !isUnusual(value)
          ? proposals.scalars.set(trial, input, value)
          : undefined;
      }),
    ),
    (trial) =>
      threadsIn(trial.grid) > threadsIn(proposals.shapes.grid([1]))
        ? { ...trial, grid: proposals.shapes.grid([1]) }
        : undefined,
    (trial) => (trial.hasMargin ? { ...trial, hasMargin: false } : undefined),
    ...integers.flatMap((input) => [lowered(input, () => 16), lowered(input, (size) => 16 * Math.ceil(size / 64))]),
    // A single thread is no likely launch, though it is the smallest.
    ...proposals.shapes.blocks
      .filter((block) => threadsIn(block) >= 32)
      .sort((a, b) => threadsIn(a) - threadsIn(b))
      .slice(0, 2)
      .map(
        (block): Simplification =>
          (trial) =>
            threadsIn(block) < threadsIn(trial.block) || proposals.needOfBlock(trial).length > 0
              ? { ...trial, block }
              : undefined,
      ),
  ];
}

/** `attempt` gives a trial's comparison if that is a witness too. The user's own launch is left as it is. */
export function shrink(
  witness: Compared,
  proposals: Proposals,
  attempt: (trial: Trial) => Compared | undefined,
): Compared {
  let best = witness;
  let attempts = 0;
  for (const simplify of witness.trial.given ? [] : simplifications(witness.trial, proposals)) {
    const simpler = simplify(best.trial);
    if (simpler && attempts++ < MOST_ATTEMPTS) best = attempt(simpler) ?? best;
  }
  return best;
}
