import { fractionOf, hash, type Scalar } from '@asmgold/execute';
import { type Input, roleOf } from '../roles/regions.js';
import type { Signature } from '../roles/signature.js';
import { DATA, type Data, extremesOf, type Landmarks, SPECIAL_FLOATS } from './data.js';
import type { Scalars } from './scalars.js';
import { type Shapes, threadsIn } from './shapes.js';
import { type Trial, withData } from './trial.js';

const BOLD_DATA: Data[] = ['large', 'large', 'wide', 'outliers'];

export class Variations {
  private draws = 0;

  constructor(
    private readonly signature: Signature,
    private readonly landmarks: Landmarks,
    private readonly shapes: Shapes,
    private readonly scalars: Scalars,
  ) {}

  /** One or two random steps from a trial. `isBold` mixes in data that plain numbers would hide a change from. */
  of(from: Trial, isBold: boolean): Trial {
    let trial = { ...from, seed: from.seed + 1 + this.below(1000) };
    if (isBold && !trial.given && this.below(2) === 0) trial = withData(trial, this.pick(BOLD_DATA));
    for (let steps = 1 + this.below(2) + this.below(2); steps > 0; steps--) trial = this.step(trial);
    return trial;
  }

  below(limit: number): number {
    return Math.floor(fractionOf(hash(1, this.draws++)) * limit);
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  private step(trial: Trial): Trial {
    const { buffers, variables } = this.signature;
    const regions = trial.given ? [] : [...buffers.keys(), ...variables.keys()].filter(({ isRead }) => isRead);
    const anyData = () =>
      this.pick(Object.keys(DATA).filter((data) => data !== 'extreme' && data !== 'far indices') as Data[]);
    const steps: (() => Trial)[] = [];
    const add = (weight: number, step: () => Trial) => steps.push(...Array<() => Trial>(weight).fill(step));
    add(this.scalars.integers.length > 0 ? 8 : 0, () =>
      this.scalars.set(trial, this.pick(this.scalars.integers), this.anyInteger(trial)),
    );
    add(this.scalars.integers.length > 1 ? 2 : 0, () => {
      // One long loop is affordable where the others are short.
      const short = this.scalars.integers.reduce(
        (all, input) => this.scalars.set(all, input, this.pick([1, 1, 2, 16])),
        trial,
      );
      return this.scalars.set(
        short,
        this.pick(this.scalars.integers),
        Math.abs(this.anyInteger(trial)) * this.pick([1, 16, 128]),
      );
    });
    add(this.scalars.floats.length > 0 ? 3 : 0, () => {
      const input = this.pick(this.scalars.floats);
      return this.scalars.set(trial, input, this.anyFloat(trial, input));
    });
    add(regions.length > 0 ? 2 : 0, () => withData(trial, anyData()));
    add(regions.length > 1 ? 2 : 0, () => ({
      ...trial,
      exceptions: new Map(trial.exceptions).set(this.pick(regions), anyData()),
    }));
    add(!trial.given && this.shapes.blocks.length > 1 ? 2 : 0, () => ({
      ...trial,
      block: this.pick(this.shapes.blocks),
    }));
    add(!trial.given && this.shapes.takesAnyWidth ? 2 : 0, () => ({
      ...trial,
      block: [
        Math.min(this.pick([32, 32, 32, 1]) * (1 + this.below(32)), Math.max(...this.shapes.blocks.map(threadsIn))),
      ],
    }));
    add(!trial.given && this.shapes.freeAxes.length > 0 ? 3 : 0, () => {
      const axis = this.pick(this.shapes.freeAxes);
      const block = trial.block.map((size, at) => (at === axis ? 1 + this.below(this.pick([8, 32])) : size));
      const fits = threadsIn(block) % 32 === 0 && this.shapes.blocks.some((it) => threadsIn(it) >= threadsIn(block));
      return fits ? { ...trial, block } : trial;
    });
    add(trial.given ? 0 : 1, () => ({
      ...trial,
      grid: this.shapes.grid([1 + this.below(this.pick([5, 5, 40])), 1 + this.below(3), 1 + this.below(2)]),
    }));
    return steps.length > 0 ? this.pick(steps)() : trial;
  }

  private anyInteger({ values, block, grid }: Trial): number {
    const others = this.scalars.integers.map((input) => Number(values.get(input) ?? 0));
    const near = (value: number) => value + this.pick([0, 0, 0, -1, 1]);
    const threads = this.pick([32, block[0]!, threadsIn(block), threadsIn(block) * grid[0]!]);
    return this.pick([
      () => this.below(10),
      () => this.below(70) - 4,
      () => near(16 * this.below(20)),
      () => near(2 ** this.below(14)),
      () => near(threads * (1 + this.below(9))),
      () => threads * (1 + this.below(9)) * this.pick([1, 2, 4, 8]) + 16 * this.below(4),
      () => near(this.pick(others)),
      () => this.pick([16, ...this.landmarks.integers]),
      () => hash(2, this.draws++) >> this.pick([0, 0, 8, 16]),
      () => hash(2, this.draws++) * 2 ** 20 + this.below(2 ** 20),
    ])();
  }

  private anyFloat({ values }: Trial, input: Input): Scalar {
    const near = fractionOf(hash(3, this.draws++)) * 2 - 1;
    const others = this.scalars.floats.flatMap((other) => values.get(other) ?? []);
    const moderate = extremesOf(roleOf(input).type).filter((it) => Math.abs(it) > 1e-9 && Math.abs(it) < 1e9);
    return this.pick([
      near,
      near,
      near * 12,
      near * 200,
      near * 1e-3,
      this.pick([1, ...moderate, ...others, ...this.landmarks.floats]),
      this.pick(SPECIAL_FLOATS),
    ]);
  }

  /** Floats at the ends of their range, in buffers and in arguments. */
  *extremes(base: Trial): Generator<Trial> {
    if (!base.given) yield withData(base, 'extreme');
    for (let round = 0; round < (this.scalars.floats.length > 0 ? 8 : 0); round++) {
      yield this.scalars.floats.reduce(
        (trial, input) => this.scalars.set(trial, input, this.pick(extremesOf(roleOf(input).type))),
        base,
      );
    }
  }
}
