// The kinds of data with which buffers are filled.
import { bytesOfType, type Contents, type ElementType, type Random, type Scalar } from '@asmgold/execute';
import type { Role } from '../roles/regions.js';

export const NEEDS = {
  special: 'special float values',
  large: 'very large data',
  small: 'very small data',
  overlap: 'overlapping buffers',
  nullPointer: 'a null pointer',
  huge: 'a huge size',
  negative: 'a negative integer',
  unaligned: 'an integer that is no multiple of 16',
  partialWarp: 'a block that is no multiple of 32 threads',
  clusters: 'clusters of several blocks',
} as const;

/** Numbers that the code or its arguments hold, which data may be compared with. */
export interface Landmarks {
  floats: number[];
  integers: number[];
}

type Draw = Omit<Random, 'seed'>;

interface Kind {
  float(type: ElementType, landmarks: () => Landmarks): Draw;
  integer(type: ElementType, landmarks: () => Landmarks): Draw;
  index?(type: ElementType, landmarks: () => Landmarks): Draw;
  /** For an index that is only made from its bits. */
  key?: Kind['index'];
  /** For an index that the old side does not compute with in 32 bits. */
  wideIndex?: Kind['index'];
  /** What makes it unusual as floats, as integers, and as indices. */
  needs?: [string?, string?, string?];
}

/** 64 bits are cut to what a number holds exactly. */
export function rangeOf(type: ElementType): [number, number] {
  const bits = Math.min(8 * bytesOfType(type), 53);
  return type[0] === 'u' ? [0, 2 ** bits - 1] : [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1];
}

/** The greatest finite value, the least normal one, and the least of all. */
export const FLOAT_LIMITS: Partial<Record<ElementType, [number, number, number]>> = {
  e4m3: [448, 2 ** -6, 2 ** -9],
  e5m2: [57344, 2 ** -14, 2 ** -16],
  f16: [65504, 2 ** -14, 2 ** -24],
  bf16: [(2 - 2 ** -7) * 2 ** 127, 2 ** -126, 2 ** -133],
  f32: [(2 - 2 ** -23) * 2 ** 127, 2 ** -126, 2 ** -149],
  f64: [Number.MAX_VALUE, 2 ** -1022, Number.MIN_VALUE],
};

export const SPECIAL_FLOATS: Scalar[] = [0, '-0', 'inf', '-inf', 'nan'];

export function extremesOf(type: ElementType): number[] {
  const [greatest, leastNormal, least] = FLOAT_LIMITS[type]!;
  return [greatest, greatest / 2, Math.sqrt(greatest) * 2, leastNormal, Math.sqrt(leastNormal) / 2, least, 1].flatMap(
    (it) => [it, -it],
  );
}

function between(min: number, max: number): (type: ElementType) => Draw {
  return (type) => {
    const [least, greatest] = FLOAT_LIMITS[type] ? [-Infinity, Infinity] : rangeOf(type);
    const fitted = (bound: number) => Math.min(Math.max(bound, least), greatest);
    return { min: fitted(min), max: fitted(max) };
  };
}

const fitting = (type: ElementType, values: number[]) => {
  const [least, greatest] = rangeOf(type);
  return [...new Set([0, ...values.filter((value) => value >= least && value <= greatest)])];
};

const nearOne = between(-1, 1);
const indices = between(0, 39);
const anyBits = between(-Infinity, Infinity);
const matching = (type: ElementType, landmarks: () => Landmarks) => ({
  ...indices(type),
  special: { share: 0.4, values: fitting(type, landmarks().integers) },
});
const salted = (share: number) => (type: ElementType) => ({
  ...nearOne(type),
  special: { share, values: SPECIAL_FLOATS },
});

export const DATA = {
  plain: { float: nearOne, integer: indices },
  /** Roots and logarithms stay numbers. Its indices ascend, so no two threads meet and ranges are not empty. */
  positive: { float: between(0.25, 1.75), integer: between(1, 39) },
  wide: { float: between(-12, 12), integer: between(-300, 300), index: between(0, 255) },
  negative: { float: between(-3, -0.1), integer: between(-40, -1), index: between(0, 3) },
  ties: { float: () => ({ choices: [-1, 0, 0.5, 1, 2.5] }), integer: between(0, 2), index: between(0, 1) },
  matching: {
    float: (type, landmarks) => ({ ...nearOne(type), special: { share: 0.4, values: [0, ...landmarks().floats] } }),
    integer: matching,
    index: matching,
  },
  large: { float: between(-200, 200), integer: anyBits, needs: [NEEDS.large, NEEDS.large] },
  /** A maximum that misses an element shows only where that one is far above the rest. */
  outliers: {
    float: (type) => ({ ...nearOne(type), special: { share: 0.01, values: [120, 240, 360, -240] } }),
    integer: (type) => ({
      ...indices(type),
      special: { share: 0.05, values: fitting(type, [255, 256, 2 ** 15, 2 ** 16]) },
    }),
    needs: [NEEDS.large, NEEDS.large],
  },
  'far below': { float: between(-400, -100), integer: between(2 ** 16, 2 ** 25), needs: [NEEDS.large, NEEDS.large] },
  small: { float: between(-0.002, 0.002), integer: between(0, 1), needs: [NEEDS.small] },
  tiny: { float: between(-1e-6, 1e-6), integer: between(0, 0), index: between(0, 0), needs: [NEEDS.small] },
  zeros: { float: () => ({ choices: [0, '-0', 1, -1] }), integer: between(-1, 1), needs: [NEEDS.special] },
  /** A sum shows the sign of the zero that it starts from only where every term is −0. */
  'minus zero': { float: () => ({ choices: ['-0'] }), integer: between(-1, -1), needs: [NEEDS.special] },
  special: {
    float: salted(0.3),
    integer: (type) => ({ choices: fitting(type, [-1, 1, ...rangeOf(type)]) }),
    needs: [NEEDS.special, NEEDS.large],
  },
  /** A table of indices marks a missing entry with -1. */
  sentinels: {
    float: nearOne,
    integer: between(-2, 2),
    index: (type) => ({ ...indices(type), special: { share: 0.2, values: fitting(type, [-1]) } }),
    needs: [undefined, undefined, NEEDS.negative],
  },
  /** Past 16 bits, and where the old side does not compute with them in 32, so far that a row's offset passes those. */
  'far indices': {
    float: nearOne,
    integer: indices,
    index: between(2 ** 15, 2 ** 16 + 2 ** 15),
    wideIndex: between(2 ** 27, 2 ** 28),
    needs: [undefined, undefined, NEEDS.large],
  },
  /** A digit or a hash of a key is an index, and yet all its bits count. */
  keys: { float: nearOne, integer: anyBits, key: anyBits, needs: [undefined, NEEDS.large, NEEDS.large] },
  /** One NaN would spoil a whole row's sum. */
  'rarely special': { float: salted(0.01), integer: between(0, 2 ** 12), needs: [NEEDS.special, NEEDS.large] },
  /** Any other order of operations overflows elsewhere on these. */
  extreme: { float: (type) => ({ choices: extremesOf(type) }), integer: anyBits, needs: [NEEDS.large, NEEDS.large] },
} satisfies Record<string, Kind>;

export type Data = keyof typeof DATA;

const ASCENDING = Array.from({ length: 256 }, (_, index) => index);

export function fillOf(
  { kind, type, isKey, mayWrap }: Role,
  data: Data,
  seed: number,
  landmarks: () => Landmarks,
): Contents {
  const { float, integer, index = indices, key, wideIndex }: Kind = DATA[data];
  if (kind === 'index' && data === 'positive') return { type, repeat: ASCENDING };
  const draw = {
    float,
    index: (isKey && key) || (!mayWrap && wideIndex) || index,
    integer,
    bits: anyBits,
    flag: between(0, 1),
    pointer: between(0, 0),
  }[kind];
  // A range of numbers cannot cover 64 bits, so those are drawn in halves.
  const drawn = draw === anyBits && bytesOfType(type) === 8 ? 's32' : type;
  return { type: drawn, random: { seed, ...draw(drawn, landmarks) } };
}

export function needOf({ kind }: Role, data: Data): string | undefined {
  const { needs = [] }: Kind = DATA[data];
  return needs[['float', 'integer', 'index'].indexOf(kind)];
}
