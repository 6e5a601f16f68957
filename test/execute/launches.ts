// Launches of the fixtures' kernels. The tests hold them to other implementations, and `npm run gpu` to a GPU.

const random = (type: string, length: number, min: number, max: number) => ({
  type,
  length,
  random: { seed: length, min, max },
});
const zeros = (type: string, length: number) => ({ type, length });
const wholes = (type: string, length: number, seed: number) => ({
  type,
  length,
  random: { seed, choices: [-3, -2, -1, 0, 1, 2, 4] },
});
const words = (length: number) => random('u32', length, 0, 2 ** 32 - 1);
const ints = (length: number) => random('s32', length, -1000, 1000);
const floats = (length: number) => random('f32', length, -2, 2);
const int = (s32: number) => ({ s32 });

/** What has a `type` is a buffer, named `b0`, `b1`… by its place among the arguments. */
function launch(kernel: string, given: object[], more: object = {}) {
  const args = given.map((each, at) => ('type' in each ? { buffer: `b${at}` } : each));
  const buffers = Object.fromEntries(given.flatMap((each, at) => ('type' in each ? [[`b${at}`, each]] : [])));
  return { kernel, grid: [2], block: [64], args, buffers, ...more };
}

/** By source, for each compiler's folder in fixtures/ptx. */
export const PLAIN = {
  showcase: [
    launch('saxpy', [{ f32: 1.5 }, floats(100), floats(101), int(100)]),
    launch('clamp', [ints(100), int(-300), int(200), int(100)]),
    launch('reverse_block', [floats(128), zeros('f32', 128)]),
    launch('checksum', [random('u8', 999, 0, 255), zeros('u32', 128), int(999)]),
    launch('scale4', [floats(400), zeros('f32', 400), { f32: 0.3 }, int(100)]),
  ],
  control: [
    launch('row_sums', [ints(128 * 23), zeros('s32', 128), int(23)]),
    launch('count_inversions', [random('s16', 150, -99, 99), zeros('s32', 64), int(150)], { grid: [1] }),
    launch('find_key', [
      { type: 's32', values: [-9, -4, 0, 1, 5, 6, 8] },
      random('s32', 128, -10, 10),
      zeros('s32', 128),
      int(7),
    ]),
    launch('collatz', [random('u32', 128, 0, 5000), int(100)]),
    launch('calculate', [random('u8', 128, 0, 255), ints(256), ints(128)]),
    launch('reduce_fractions', [random('u32', 200, 0, 60), int(100)]),
  ],
  memory: [
    launch('block_max', [ints(100), zeros('s32', 2), int(100)]),
    launch('warp_scan', [ints(128)]),
    launch('compact_negatives', [ints(128), zeros('s32', 128)]),
    launch('saturating_add', [random('s32', 128, 0, 9), zeros('s32', 1), int(100000)]),
    launch('commonest_digit', [words(128), zeros('u8', 128)]),
    launch('edge_filter', [random('s8', 131, -128, 127), zeros('s16', 128)]),
  ],
  arithmetic: [
    launch('rgb565', [words(128), zeros('u16', 128)]),
    launch('advance_headers', [words(128)]),
    launch('swap_and_rotate', [words(128), { u32: 13 }]),
    launch('transpose_index', [random('u64', 128, 0, 2 ** 40), { u64: 5000000011 }, { u64: 77 }]),
    launch('unit_vectors', [floats(512)]),
    launch('to_bytes', [floats(128), zeros('u8', 128), { f32: 0.3 }, { f32: 0.5 }]),
    launch('horner', [random('f64', 9, -1, 1), floats(128), zeros('f32', 128), int(8)]),
  ],
};

const tiles = (type: string, sums: string) => [wholes(type, 1024, 1), wholes(type, 1024, 2), wholes(sums, 1024, 3)];
const counts = (length: number) => random('s32', length, 0, 99);
const WARP = { grid: [1], block: [32] };
const BLOCK = { grid: [1] };

/** For fixtures/run/library.ptx. */
export const LIBRARY = {
  product_f16: launch('product_f16', tiles('f16', 'f16'), WARP),
  product_s8: launch('product_s8', tiles('s8', 's32'), WARP),
  product_f64: launch('product_f64', tiles('f64', 'f64'), WARP),
  tile_sums: launch('tile_sums', [counts(64), zeros('s32', 64)], BLOCK),
  grid_reverse: launch('grid_reverse', [counts(320), zeros('s32', 320)], { grid: [5] }),
  staged_reverse: launch('staged_reverse', [counts(64), zeros('s32', 64)], BLOCK),
  cluster_swap: launch('cluster_swap', [counts(256), zeros('s32', 256)], { grid: [4] }),
  last_block_sums: launch('last_block_sums', [counts(300), zeros('s32', 300), zeros('s32', 1)], {
    grid: [300],
    block: [1],
  }),
  virtual_calls: launch('virtual_calls', [counts(64), zeros('s32', 64)], BLOCK),
  functions: launch('functions', [random('f64', 64, 0.1, 9), zeros('f64', 7 * 64)], BLOCK),
};

export const [M, N, K] = [64, 32, 256];

function product(type: string) {
  // Triton adds two arguments, for scratch memory and for profiling.
  const args = [
    wholes(type, M * K, 1),
    wholes(type, N * K, 2),
    zeros('f32', M * N),
    int(K),
    zeros('u8', 1024),
    { buffer: null },
  ];
  return launch('product', args, { grid: [1], block: [128], sharedBytes: 48 * 1024 });
}

/** By file in fixtures/run. */
export const PRODUCTS = {
  'mma-bf16': product('bf16'),
  'mma-tf32': product('f32'),
  'wgmma-f16': product('f16'),
  'wgmma-e4m3': product('e4m3'),
  'tma-f16': product('f16'),
};
