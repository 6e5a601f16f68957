// Which launches to try: small and plain ones first, then each edge in turn, then random variations.
import { SIDES } from '@asmgold/base';
import {
  type Argument,
  bytesOfType,
  ELEMENT_TYPES,
  fractionOf,
  hash,
  type Launch,
  type Marks,
  type Scalar,
} from '@asmgold/execute';
import { sizeOf } from '@asmgold/prove';
import { type Input, type Region, roleOf, signedType, structBytesOf } from '../roles/regions.js';
import type { Signature } from '../roles/signature.js';
import type { Subject } from '../subject.js';
import { DATA, type Data, extremesOf, type Landmarks, NEEDS, rangeOf, SPECIAL_FLOATS } from './data.js';
import { Shapes, threadsIn } from './shapes.js';
import { contentRole, type Trial, withData, withValue } from './trial.js';

/** Near 1, inexact in binary, and no two alike. Rates and decays want less than 1. */
const PLAIN_FLOATS = [0.9, 0.7, 0.3, 0.6, 0.45, 0.8, 0.35, 0.55];
const PLAIN_DATA: Data[] = ['positive', 'wide', 'ties', 'matching', 'negative'];
const UNUSUAL_DATA: Data[] = [
  'large',
  'small',
  'far below',
  'tiny',
  'zeros',
  'minus zero',
  'special',
  'rarely special',
];
const MAGNIFYING_DATA: Data[] = ['outliers', 'outliers', 'outliers', 'large', 'far below', 'tiny'];
const BOLD_DATA: Data[] = ['large', 'large', 'wide', 'outliers'];
/** The edges of only so many scalars and buffers are tried in turn. The rest are left to chance. */
const MOST_IN_TURN = 8;
const MOST_CASES = 32;
/** Far enough to pass 16 bits twice, and near enough that a witness can be run whole. */
const FAR_SIZE = 2 ** 17 + 1040;
const FAR_ROWS = 1040;
const MOST_PLACES = 2 ** 20;

const numberIn = (argument: Argument | undefined) =>
  ELEMENT_TYPES.map((type) => (argument as Record<string, Scalar> | undefined)?.[type]).find(
    (it) => typeof it === 'number',
  );

/** No caller passes floats, integers and pointers in one array, and C lets a compiler rely on that. */
function mayAlias(...regions: Region[]): boolean {
  const roles = regions.map(contentRole).filter(({ kind, type }) => kind !== 'bits' && type !== 'u8');
  return new Set(roles.map(({ kind }) => (kind === 'index' ? 'integer' : kind))).size < 2;
}

export class Proposals {
  readonly shapes: Shapes;
  readonly integers: Input[];
  /** The parameters that only get multiples of 16, though nobody said so. */
  readonly takenForAligned: number[] = [];
  private readonly floats: Input[];
  private readonly marks = new Map<Input, Marks>();
  /** The buffers whose addresses are known to be multiples of a number. */
  private readonly alignments = new Map<Region, number>();
  /** For each whole parameter, the bytes that both sides declare and that either reads. One may read fewer. */
  private readonly widths = new Map<Input, number>();
  private draws = 0;

  constructor(
    subject: Subject,
    private readonly signature: Signature,
    private readonly landmarks: Landmarks,
  ) {
    this.shapes = new Shapes(subject);
    const scalars = [...signature.scalars.keys()];
    this.floats = scalars.filter((input) => roleOf(input).kind === 'float');
    this.integers = scalars.filter((input) => !this.floats.includes(input));
    const hintsFor = (region: Region) =>
      SIDES.map((side) => subject[side].hints?.multiples?.[signature.parameters[side].indexOf(region)] ?? 1);
    for (const parameter of signature.parameters.old) {
      const buffer = parameter.fields.get(0)?.pointee;
      if (buffer) this.alignments.set(buffer, Math.max(...hintsFor(parameter)));
    }
    for (const [input, at] of signature.scalars) {
      if (at === undefined) continue;
      const region = signature.parameters.old[at]!;
      const hinted = hintsFor(region);
      const declared = SIDES.flatMap((side) => {
        const symbol = subject[side].fn.parameters[signature.parameters[side].indexOf(region)];
        return symbol?.declaration?.dimensions.length === 0 ? sizeOf(symbol.declaration)! : input.bytes;
      });
      this.widths.set(input, Math.min(input.mostBytes, ...declared));
      const given = subject.launches.map((launch) => this.argumentFor(launch, input));
      const isTold =
        given.some((it) => it?.multipleOf || (numberIn(it) ?? 0) % 16 !== 0) ||
        SIDES.some((side) => subject[side].hints?.multiples);
      // Triton masks a whole vector by its first element only where it was told that the size is a multiple of 16.
      if (!isTold && input.masksVectors && this.shapes.blocks.length === 1) this.takenForAligned.push(at);
      const multipleOf = Math.max(
        this.takenForAligned.includes(at) ? 16 : 1,
        ...hinted,
        ...given.map((argument) => argument?.multipleOf ?? 1),
      );
      this.marks.set(input, { multipleOf, range: given.find((argument) => argument?.range)?.range });
    }
  }

  /** The nearest value that the input's type and marks allow. */
  allowed(input: Input, value: Scalar): Scalar {
    const { kind, type } = roleOf(input);
    const { multipleOf = 1, range } = this.marks.get(input) ?? {};
    if (kind === 'float') return range ? Math.min(Math.max(Number(value) || 0, range[0]), range[1]) : value;
    if (kind === 'flag' && !range) return Number(value) === 0 ? 0 : 1;
    const width = this.widths.get(input) ?? 0;
    const [least, greatest] = range ?? rangeOf(width > input.bytes ? signedType(width) : type);
    // Clamping would turn every long number into one of two.
    const number =
      range || Number(value) === greatest || Number(value) === least ? Number(value) : Number(value) % (greatest + 1);
    const within = Math.min(
      Math.max(Math.sign(number) * Math.ceil(Math.abs(number) / multipleOf), Math.ceil(least / multipleOf)),
      Math.floor(greatest / multipleOf),
    );
    return within * multipleOf + 0;
  }

  set(trial: Trial, input: Input, value: Scalar): Trial {
    return withValue(trial, input, this.allowed(input, value));
  }

  /** A trial that needs nothing unusual, with `sizeAt` for its integers. */
  plain(block: number[], sizeAt: (index: number, count: number) => number): Trial {
    const values = new Map<Input, Scalar>([
      ...this.floats.map((input, at) => [input, this.allowed(input, PLAIN_FLOATS[at % PLAIN_FLOATS.length]!)] as const),
      ...this.integers.map((input, at, all) => {
        // What is only moved must be told from its neighbours.
        const value = roleOf(input).kind === 'bits' ? 101 + at : sizeAt(at, all.length);
        return [input, this.allowed(input, value)] as const;
      }),
    ]);
    return { block, grid: this.shapes.grid([2]), values, data: 'plain', exceptions: new Map(), seed: 1 };
  }

  /** The user's launch as it is. */
  given(launch: Launch): Trial {
    return { ...this.plain(launch.block, () => 0), values: new Map(), grid: launch.grid, given: launch };
  }

  /** The shape and numbers of the user's launch, with buffers of our own. */
  seededBy(launch: Launch): Trial {
    let trial = { ...this.plain(launch.block, () => 16), grid: launch.grid.map((size) => Math.min(size, 2)) };
    for (const input of this.signature.scalars.keys()) {
      const value = numberIn(this.argumentFor(launch, input));
      if (value !== undefined) trial = this.set(trial, input, value);
    }
    return trial;
  }

  /** To try until the old side finishes one. Each shape gets the likeliest sizes before any gets the others. */
  *starts(): Generator<Trial> {
    const sizings = [
      () => 16,
      (_: number, __: number, threads: number) => threads,
      () => 128,
      () => 512,
      () => 32,
      () => 1,
      () => 4,
    ];
    for (const sizing of sizings) {
      for (const block of this.shapes.blocks) {
        const trial = this.plain(block, (at, count) => sizing(at, count, threadsIn(block)));
        yield trial;
        if (block === this.shapes.blocks[0]) yield withData(trial, 'positive');
      }
    }
  }

  /** Other sizes and shapes, all plain. */
  *sizes(base: Trial): Generator<Trial> {
    const { blocks } = this.shapes;
    const sized = (sizeAt: (index: number, count: number) => number) => ({
      ...base,
      values: this.plain(base.block, sizeAt).values,
    });
    if (this.integers.length > 1 && !base.given) {
      yield sized((at, count) => 16 * (1 + ((count - 1 - at) % 6)));
      yield sized((at) => 16 * (1 + (at % 6)));
    }
    if (this.integers.length > 0 && !base.given) for (const size of [64, 144]) yield sized(() => size);
    for (const block of base.given ? [] : blocks.filter((it) => it !== base.block).slice(0, 4))
      yield { ...base, block };
    // The far end of a tile is touched only by the largest block, with sizes that keep all of it busy.
    const largest = blocks.reduce((a, b) => (threadsIn(b) > threadsIn(a) && b[1] !== 1 ? b : a));
    if (largest.length > 1 && !base.given) yield { ...sized(() => 64), block: largest, grid: this.shapes.grid([1]) };
    for (const input of this.inTurn) yield this.set(base, input, 0);
    if (!base.given) yield { ...base, grid: this.shapes.grid([3, 3, 2]) };
  }

  /** Ever larger, until a loop that is unrolled goes round in every thread, and its remainder too. */
  *growing(base: Trial, input: Input): Generator<Trial> {
    const threads = threadsIn(base.block);
    for (const size of [80, 272, 1040, Math.max(2064, 7 * threads + 16), 31 * 1024 + 16])
      yield this.set(base, input, size);
  }

  /** A statement that ran in idle threads or on zeros has shown little. These take the same path with more to do. */
  *fuller(trial: Trial): Generator<Trial> {
    const step = 16 * threadsIn(trial.block);
    for (const input of this.inTurn.slice(0, 4))
      yield this.set(trial, input, Number(trial.values.get(input) ?? 0) + step);
    if (!trial.given) for (const data of ['plain', 'positive', 'large'] as const) yield withData(trial, data);
  }

  /** The same block with work for its last warps too, which a reduction may have lost. */
  *busy(trial: Trial): Generator<Trial> {
    for (const input of trial.given ? [] : this.inTurn.slice(0, 4)) {
      const size = Math.max(Number(trial.values.get(input) ?? 0), 0) + 2 * threadsIn(trial.block);
      yield { ...withData(this.set(trial, input, size), 'plain'), grid: this.shapes.grid([1]) };
    }
  }

  /** Compilers test `n - 1 < 3` for `n < 4`, so a bound's neighbours are tried too. */
  *around(small: Trial, bounds: number[]): Generator<Trial> {
    for (const bound of bounds.slice(0, 2))
      for (const input of this.inTurn.slice(0, 4))
        for (const step of [-1, 0, 1, 2]) yield this.set(small, input, bound + step);
  }

  *magnifying(trial: Trial): Generator<Trial> {
    let next = trial;
    for (const data of trial.given ? [] : MAGNIFYING_DATA) {
      next = withData(next, data);
      yield next;
    }
  }

  /** Indices past 16 bits: in one long loop, and then in as many threads. */
  *pastSixteenBits(small: Trial): Generator<Trial> {
    const size = 2 ** 16 + 1040;
    yield* this.inTurn.slice(0, 4).map((input) => this.set(small, input, size));
    yield* this.covering(small, size);
  }

  /** A loop that counts past a signed 16 bits, in as few threads as may be. */
  *longLoops(small: Trial): Generator<Trial> {
    const block = this.shapes.blocks.reduce((a, b) => (threadsIn(b) < threadsIn(a) ? b : a));
    for (const input of small.given ? [] : this.inTurn.slice(0, 4))
      yield { ...this.set(small, input, 2 ** 15 + 16), block, grid: this.shapes.grid([1]) };
  }

  /** The last warps of a reduction have something to add only in the widest block, with work for all of it. */
  *widest(small: Trial, isThorough: boolean): Generator<Trial> {
    const block = this.shapes.blocks.reduce((a, b) => (threadsIn(b) > threadsIn(a) ? b : a));
    if (small.given || this.shapes.blocks.length === 1) return;
    for (const input of this.inTurn.slice(0, isThorough ? 4 : 1)) {
      const trial = { ...this.set(small, input, 2 * threadsIn(block)), block, grid: this.shapes.grid([1]) };
      yield trial;
      if (isThorough) for (const data of ['wide', 'outliers'] as const) yield withData(trial, data);
    }
  }

  /** With a thread for each of so many elements, and each likely size in turn at that. */
  private covering(small: Trial, size: number): Trial[] {
    const grid = this.shapes.grid([Math.ceil(size / small.block[0]!), 1, 1]);
    const sized = this.inTurn.slice(0, 4).map((input) => this.set(small, input, size));
    return small.given ? [] : [...sized, small].map((trial) => ({ ...trial, grid }));
  }

  /** A few blocks of a long grid. One of them has high indices, and work to do, whatever share each thread takes. */
  *farBlocks(small: Trial): Generator<Trial> {
    const trials = this.covering(small, FAR_SIZE);
    const tall = small.given ? [] : { ...small, grid: this.shapes.grid([1, FAR_ROWS, 1]) };
    for (const trial of trials.slice(0, Math.max(trials.length - 1, 1)).concat(tall)) {
      const last = this.shapes.placesIn(trial.grid) - 1;
      if (last > 0) yield { ...trial, sample: trial === tall ? [last] : [last >> 6, last >> 3, last] };
    }
  }

  /** With a long grid, and the sizes that go with it, cut by a factor. */
  shortened(trial: Trial, factor: number): Trial {
    const unit = this.shapes.grid([1, 1, 1]);
    const grid = this.shapes.grid(
      [0, 1, 2].map((axis) => Math.ceil((trial.grid[axis] ?? 1) / (unit[axis] ?? 1) / factor)),
    );
    return this.integers.reduce<Trial>(
      (all, input) => {
        const size = Number(trial.values.get(input));
        return size > FAR_ROWS ? this.set(all, input, 16 * Math.ceil(size / factor / 16)) : all;
      },
      { ...trial, grid },
    );
  }

  /** The blocks in which the index of a thread in the grid, or of a block, comes to a bound. */
  *blocksAt(small: Trial, bounds: number[]): Generator<Trial> {
    const around = (place: number) => [place - 1, place, place + 1].filter((it) => it >= 0);
    if (small.given || this.shapes.placesIn(this.shapes.grid([2, 1, 1])) === 1) return;
    for (const bound of bounds.filter((it) => it > 2 && it < MOST_PLACES).slice(0, 2)) {
      const width = small.block[0]!;
      for (const trial of this.covering(small, bound + 2 * width))
        yield { ...trial, sample: around(Math.floor(bound / width)) };
      for (const trial of this.covering(small, (bound + 2) * width)) yield { ...trial, sample: around(bound) };
    }
  }

  /** Sizes and addresses before what is only computed with. */
  get inTurn(): Input[] {
    const weight = ({ isCompared, isIndex }: Input) => 2 * Number(isCompared) + Number(isIndex);
    return this.integers.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_IN_TURN);
  }

  *data(base: Trial): Generator<Trial> {
    if (!base.given) for (const data of PLAIN_DATA) yield withData(base, data);
    for (const input of this.floats.slice(0, MOST_IN_TURN)) yield this.set(base, input, -1.7);
    // Arithmetic on these is exact, so what is computed can equal a bound.
    for (const value of this.floats.length > 0 ? [1, 0.5] : [])
      yield this.floats.reduce((all, input) => this.set(all, input, value), base.given ? base : withData(base, 'ties'));
  }

  /** Where the search chose the block's size. One thread alone only keeps overlapping buffers from racing. */
  needOfBlock({ block, given, redirected }: Trial): string[] {
    const isChosen = this.shapes.blocks.length > 1 && !given && !redirected;
    return isChosen && threadsIn(block) % 32 !== 0 ? [NEEDS.partialWarp] : [];
  }

  *unusualData(base: Trial): Generator<Trial> {
    if (!base.given) for (const data of UNUSUAL_DATA) yield withData(base, data);
  }

  /** Enough blocks along one axis to pass a plain size, or a group of eight tiles. */
  *longGrids(small: Trial): Generator<Trial> {
    for (const sizes of small.given
      ? []
      : [
          [17, 1, 1],
          [1, 17, 1],
        ])
      yield { ...small, grid: this.shapes.grid(sizes) };
  }

  /** Each value that an argument is tested for. */
  *cases(small: Trial): Generator<Trial> {
    for (const input of this.inTurn.filter(({ cases }) => cases.size > 2))
      for (const value of [...input.cases].slice(0, MOST_CASES)) yield this.set(small, input, value);
  }

  /** Indices that lead far into a table, and then with each number that may be the table's size to suit. */
  *farIndices(small: Trial): Generator<Trial> {
    const isIndices = (region: Region) => region.isRead && contentRole(region).kind === 'index';
    if (small.given || ![...this.signature.buffers.keys()].some(isIndices)) return;
    const trial = withData(small, 'far indices');
    yield trial;
    for (const input of this.inTurn.filter((it) => it.isCompared && !it.isIndex && !it.mayWrap).slice(0, 2))
      yield this.set(trial, input, 2 ** 29);
  }

  /** A loop over the inner points of a size, or over the blocks, leaves other remainders than the usual launches give. */
  *remainders(base: Trial): Generator<Trial> {
    for (const input of this.inTurn.slice(0, 4)) yield this.set(base, input, Number(base.values.get(input) ?? 16) + 2);
    if (!base.given) yield { ...base, grid: this.shapes.grid([31, 1, 1]) };
  }

  /** Each needs something unusual. `brief` is `small`, perhaps with fewer blocks. */
  *edges(base: Trial, small: Trial, brief: Trial): Generator<Trial> {
    yield* this.unusualData(base);
    const roles = base.given ? [] : [...this.signature.buffers.keys()].map(contentRole);
    if (roles.some(({ kind }) => kind === 'index')) yield withData(base, 'sentinels');
    if (roles.some(({ isKey }) => isKey)) yield withData(base, 'keys');
    for (const input of this.inTurn) {
      const size = Number(base.values.get(input) ?? 16);
      for (const value of [size - 1, size + 1]) yield this.set(base, input, value);
      for (const value of [1, 3, -1]) yield this.set(small, input, value);
      // Rows that are -1 apart overlap, so the old side races on them.
      if (input.isIndex && input.isMultiplied && this.allowed(input, -1) === -1) yield this.set(small, input, -80);
      yield { ...this.set(small, input, 2 ** 30 + 16), grid: base.given ? small.grid : this.shapes.grid([3, 1, 1]) };
      // What is left of these in the narrower width is 16.
      const width = this.widths.get(input) ?? 0;
      const cut = width > input.bytes ? 2 ** (8 * input.bytes) : 2 ** 32;
      for (const sign of width === 8 || width > input.bytes ? [1, -1] : [])
        yield this.set(small, input, sign * cut + 16);
    }
    for (const input of this.floats.slice(0, MOST_IN_TURN))
      for (const value of [0, 'nan']) yield this.set(brief, input, value);
    if (!base.given) yield* this.redirections(small);
  }

  /** One or two random steps from a trial. `isBold` mixes in data that plain numbers would hide a change from. */
  variation(from: Trial, isBold: boolean): Trial {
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
    add(this.integers.length > 0 ? 8 : 0, () => this.set(trial, this.pick(this.integers), this.anyInteger(trial)));
    add(this.integers.length > 1 ? 2 : 0, () => {
      // One long loop is affordable where the others are short.
      const short = this.integers.reduce((all, input) => this.set(all, input, this.pick([1, 1, 2, 16])), trial);
      return this.set(short, this.pick(this.integers), Math.abs(this.anyInteger(trial)) * this.pick([1, 16, 128]));
    });
    add(this.floats.length > 0 ? 3 : 0, () => {
      const input = this.pick(this.floats);
      return this.set(trial, input, this.anyFloat(trial, input));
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
    const others = this.integers.map((input) => Number(values.get(input) ?? 0));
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
    const others = this.floats.flatMap((other) => values.get(other) ?? []);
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

  /** A buffer that either side reads with `.nc` is promised not to overlap one that is written. */
  private *redirections(small: Trial): Generator<Trial> {
    const regions = [...this.signature.buffers.keys()].slice(0, MOST_IN_TURN);
    const alone = {
      ...small,
      // With indices of 0, what is gathered lies where the results go.
      exceptions: new Map(
        regions.filter((it) => contentRole(it).kind === 'index' && !it.isWritten).map((it) => [it, 'tiny'] as const),
      ),
      values: this.plain(small.block, (at) => 16 * (1 + (at % 3))).values,
      grid: this.shapes.grid([1]),
      block: this.shapes.blocks.find((it) => threadsIn(it) === 1) ?? small.block,
    };
    const mayOverlap = (region: Region) => SIDES.every((side) => !region.isReadOnly[side]);
    const pairs = regions.flatMap((to, at) =>
      regions
        .slice(at + 1)
        .flatMap((region) =>
          (to.isWritten || region.isWritten) && [to, region].every(mayOverlap) && mayAlias(to, region)
            ? { region, to }
            : [],
        ),
    );
    for (const { region, to } of pairs.slice(0, MOST_IN_TURN)) {
      const offset = Math.max(
        bytesOfType(contentRole(to).type),
        ...[region, to].flatMap((it) => [this.alignments.get(it) ?? 1, structBytesOf(it)]),
      );
      for (const redirected of [
        { region, to, offset: 0 },
        { region, to, offset },
        { region: to, to: region, offset },
      ])
        yield { ...alone, redirected };
    }
    for (const region of regions.filter(({ isTestedForNull }) => isTestedForNull)) {
      yield { ...small, redirected: { region, to: null, offset: 0 } };
    }
  }

  private argumentFor({ args = [] }: Launch, input: Input) {
    const { parameters } = this.signature;
    const regions = parameters[args.length === parameters.new.length ? 'new' : 'old'];
    return args[regions.findIndex(({ fields }) => fields.size === 1 && fields.get(0) === input)];
  }

  /** Floats at the ends of their range, in buffers and in arguments. */
  *extremes(base: Trial): Generator<Trial> {
    if (!base.given) yield withData(base, 'extreme');
    for (let round = 0; round < (this.floats.length > 0 ? 8 : 0); round++) {
      yield this.floats.reduce(
        (trial, input) => this.set(trial, input, this.pick(extremesOf(roleOf(input).type))),
        base,
      );
    }
  }
}
