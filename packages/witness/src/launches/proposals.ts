// Which launches to try: small and plain ones first, then each edge in turn.
import { SIDES } from '@asmgold/base';
import { bytesOfType, type Launch, type Scalar } from '@asmgold/execute';
import { type Input, type Region, roleOf, structBytesOf } from '../roles/regions.js';
import type { Signature } from '../roles/signature.js';
import type { Subject } from '../subject.js';
import { type Data, type Landmarks, NEEDS } from './data.js';
import { MOST_IN_TURN, Scalars } from './scalars.js';
import { Shapes, threadsIn } from './shapes.js';
import { contentRole, type Trial, withData } from './trial.js';
import { Variations } from './variations.js';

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
const MOST_CASES = 32;
/** Far enough to pass 16 bits twice, and near enough that a witness can be run whole. */
const FAR_SIZE = 2 ** 17 + 1040;
const FAR_ROWS = 1040;
const MOST_PLACES = 2 ** 20;

/** No caller passes floats, integers and pointers in one array, and C lets a compiler rely on that. */
function mayAlias(...regions: Region[]): boolean {
  const roles = regions.map(contentRole).filter(({ kind, type }) => kind !== 'bits' && type !== 'u8');
  return new Set(roles.map(({ kind }) => (kind === 'index' ? 'integer' : kind))).size < 2;
}

export class Proposals {
  readonly shapes: Shapes;
  readonly scalars: Scalars;
  readonly variations: Variations;

  constructor(
    subject: Subject,
    private readonly signature: Signature,
    landmarks: Landmarks,
  ) {
    this.shapes = new Shapes(subject);
    this.scalars = new Scalars(subject, signature, this.shapes);
    this.variations = new Variations(signature, landmarks, this.shapes, this.scalars);
  }

  /** A trial that needs nothing unusual, with `sizeAt` for its integers. */
  plain(block: number[], sizeAt: (index: number, count: number) => number): Trial {
    const values = new Map<Input, Scalar>([
      ...this.scalars.floats.map(
        (input, at) => [input, this.scalars.allowed(input, PLAIN_FLOATS[at % PLAIN_FLOATS.length]!)] as const,
      ),
      ...this.scalars.integers.map((input, at, all) => {
        // What is only moved must be told from its neighbours.
        const value = roleOf(input).kind === 'bits' ? 101 + at : sizeAt(at, all.length);
        return [input, this.scalars.allowed(input, value)] as const;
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
    let trial = { ...this.plain(launch.block, () => 16), grid: this.shapes.cut(launch.grid) };
    for (const input of this.signature.scalars.keys()) {
      const value = this.scalars.valueIn(launch, input);
      if (value !== undefined) trial = this.scalars.set(trial, input, value);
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
    if (this.scalars.integers.length > 1 && !base.given) {
      yield sized((at, count) => 16 * (1 + ((count - 1 - at) % 6)));
      yield sized((at) => 16 * (1 + (at % 6)));
    }
    if (this.scalars.integers.length > 0 && !base.given) for (const size of [64, 144]) yield sized(() => size);
    for (const block of base.given ? [] : blocks.filter((it) => it !== base.block).slice(0, 4))
      yield { ...base, block };
    // The far end of a tile is touched only by the largest block, with sizes that keep all of it busy.
    const largest = blocks.reduce((a, b) => (threadsIn(b) > threadsIn(a) && b[1] !== 1 ? b : a));
    if (largest.length > 1 && !base.given) yield { ...sized(() => 64), block: largest, grid: this.shapes.grid([1]) };
    for (const input of this.scalars.inTurn) yield this.scalars.set(base, input, 0);
    if (!base.given) yield { ...base, grid: this.shapes.grid([3, 3, 2]) };
  }

  /** Ever larger, until a loop that is unrolled goes round in every thread, and its remainder too. */
  *growing(base: Trial, input: Input): Generator<Trial> {
    const threads = threadsIn(base.block);
    for (const size of [80, 272, 1040, Math.max(2064, 7 * threads + 16), 31 * 1024 + 16])
      yield this.scalars.set(base, input, size);
  }

  /** A statement that ran in idle threads or on zeros has shown little. These take the same path with more to do. */
  *fuller(trial: Trial): Generator<Trial> {
    const step = 16 * threadsIn(trial.block);
    for (const input of this.scalars.inTurn.slice(0, 4))
      yield this.scalars.set(trial, input, Number(trial.values.get(input) ?? 0) + step);
    if (!trial.given) for (const data of ['plain', 'positive', 'large'] as const) yield withData(trial, data);
  }

  /** The same block with work for its last warps too, which a reduction may have lost. */
  *busy(trial: Trial): Generator<Trial> {
    for (const input of trial.given ? [] : this.scalars.inTurn.slice(0, 4)) {
      const size = Math.max(Number(trial.values.get(input) ?? 0), 0) + 2 * threadsIn(trial.block);
      yield { ...withData(this.scalars.set(trial, input, size), 'plain'), grid: this.shapes.grid([1]) };
    }
  }

  /** Compilers test `n - 1 < 3` for `n < 4`, so a bound's neighbours are tried too. */
  *around(small: Trial, bounds: number[]): Generator<Trial> {
    for (const bound of bounds.slice(0, 2))
      for (const input of this.scalars.inTurn.slice(0, 4))
        for (const step of [-1, 0, 1, 2]) yield this.scalars.set(small, input, bound + step);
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
    yield* this.scalars.inTurn.slice(0, 4).map((input) => this.scalars.set(small, input, size));
    yield* this.covering(small, size);
  }

  /** A loop that counts past a signed 16 bits, in as few threads as may be. */
  *longLoops(small: Trial): Generator<Trial> {
    const block = this.shapes.blocks.reduce((a, b) => (threadsIn(b) < threadsIn(a) ? b : a));
    for (const input of small.given ? [] : this.scalars.inTurn.slice(0, 4))
      yield { ...this.scalars.set(small, input, 2 ** 15 + 16), block, grid: this.shapes.grid([1]) };
  }

  /** The last warps of a reduction have something to add only in the widest block, with work for all of it. */
  *widest(small: Trial, isThorough: boolean): Generator<Trial> {
    const block = this.shapes.blocks.reduce((a, b) => (threadsIn(b) > threadsIn(a) ? b : a));
    if (small.given || this.shapes.blocks.length === 1) return;
    for (const input of this.scalars.inTurn.slice(0, isThorough ? 4 : 1)) {
      const trial = { ...this.scalars.set(small, input, 2 * threadsIn(block)), block, grid: this.shapes.grid([1]) };
      yield trial;
      if (isThorough) for (const data of ['wide', 'outliers'] as const) yield withData(trial, data);
    }
  }

  /** With a thread for each of so many elements, and each likely size in turn at that. */
  private covering(small: Trial, size: number): Trial[] {
    const grid = this.shapes.grid([Math.ceil(size / small.block[0]!), 1, 1]);
    const sized = this.scalars.inTurn.slice(0, 4).map((input) => this.scalars.set(small, input, size));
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
    return this.scalars.integers.reduce<Trial>(
      (all, input) => {
        const size = Number(trial.values.get(input));
        return size > FAR_ROWS ? this.scalars.set(all, input, 16 * Math.ceil(size / factor / 16)) : all;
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

  *data(base: Trial): Generator<Trial> {
    if (!base.given) for (const data of PLAIN_DATA) yield withData(base, data);
    for (const input of this.scalars.floats.slice(0, MOST_IN_TURN)) yield this.scalars.set(base, input, -1.7);
    // Arithmetic on these is exact, so what is computed can equal a bound.
    for (const value of this.scalars.floats.length > 0 ? [1, 0.5] : [])
      yield this.scalars.floats.reduce(
        (all, input) => this.scalars.set(all, input, value),
        base.given ? base : withData(base, 'ties'),
      );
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
    for (const input of this.scalars.inTurn.filter(({ cases }) => cases.size > 2))
      for (const value of [...input.cases].slice(0, MOST_CASES)) yield this.scalars.set(small, input, value);
  }

  /** Indices that lead far into a table, and then with each number that may be the table's size to suit. */
  *farIndices(small: Trial): Generator<Trial> {
    const isIndices = (region: Region) => region.isRead && contentRole(region).kind === 'index';
    if (small.given || ![...this.signature.buffers.keys()].some(isIndices)) return;
    const trial = withData(small, 'far indices');
    yield trial;
    for (const input of this.scalars.inTurn.filter((it) => it.isCompared && !it.isIndex && !it.mayWrap).slice(0, 2))
      yield this.scalars.set(trial, input, 2 ** 29);
  }

  /** A loop over the inner points of a size, or over the blocks, leaves other remainders than the usual launches give. */
  *remainders(base: Trial): Generator<Trial> {
    for (const input of this.scalars.inTurn.slice(0, 4))
      yield this.scalars.set(base, input, Number(base.values.get(input) ?? 16) + 2);
    if (!base.given) yield { ...base, grid: this.shapes.grid([31, 1, 1]) };
  }

  /** Each needs something unusual. `brief` is `small`, perhaps with fewer blocks. */
  *edges(base: Trial, small: Trial, brief: Trial): Generator<Trial> {
    yield* this.unusualData(base);
    const roles = base.given ? [] : [...this.signature.buffers.keys()].map(contentRole);
    if (roles.some(({ kind }) => kind === 'index')) yield withData(base, 'sentinels');
    if (roles.some(({ isKey }) => isKey)) yield withData(base, 'keys');
    for (const input of this.scalars.inTurn) {
      const size = Number(base.values.get(input) ?? 16);
      for (const value of [size - 1, size + 1]) yield this.scalars.set(base, input, value);
      for (const value of [1, 3, -1]) yield this.scalars.set(small, input, value);
      // Rows that are -1 apart overlap, so the old side races on them.
      if (input.isIndex && input.isMultiplied && this.scalars.allowed(input, -1) === -1)
        yield this.scalars.set(small, input, -80);
      yield {
        ...this.scalars.set(small, input, 2 ** 30 + 16),
        grid: base.given ? small.grid : this.shapes.grid([3, 1, 1]),
      };
      // What is left of these in the narrower width is 16.
      const width = this.scalars.widths.get(input) ?? 0;
      const cut = width > input.bytes ? 2 ** (8 * input.bytes) : 2 ** 32;
      for (const sign of width === 8 || width > input.bytes ? [1, -1] : [])
        yield this.scalars.set(small, input, sign * cut + 16);
    }
    for (const input of this.scalars.floats.slice(0, MOST_IN_TURN))
      for (const value of [0, 'nan']) yield this.scalars.set(brief, input, value);
    if (!base.given) yield* this.redirections(small);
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
        ...[region, to].flatMap((it) => [this.scalars.alignments.get(it) ?? 1, structBytesOf(it)]),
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
}
