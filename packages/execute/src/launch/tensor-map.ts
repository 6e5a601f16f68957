// A tensor map is 128 opaque bytes, so this layout is our own. `tensormap.replace` writes the same fields.
import { bytesOfType, viewOf } from './elements.js';
import type { ElementType, TensorMap } from './types.js';

export const TENSOR_MAP_BYTES = 128;

/** Byte offsets, under the names that `tensormap.replace` has for them. */
export const TENSOR_MAP_FIELDS = {
  global_address: 0,
  rank: 8,
  elemtype: 12,
  interleave_layout: 16,
  swizzle_mode: 20,
  fill_mode: 24,
  global_dim: 28,
  global_stride: 48,
  box_dim: 80,
  element_stride: 100,
  swizzle_atomicity: 120,
};

/** By the value of `.elemtype`. */
const TYPES: ElementType[] = [
  'u8',
  'u16',
  'u32',
  's32',
  'u64',
  's64',
  'f16',
  'f32',
  'f32',
  'f64',
  'bf16',
  'f32',
  'f32',
];
const SWIZZLES = [0, 32, 64, 128];

export interface Tensor {
  address: number;
  type: ElementType;
  sizes: number[];
  /** In bytes, for every dimension. */
  strides: number[];
  box: number[];
  elementStrides: number[];
  swizzle: number;
  fillsWithNaN: boolean;
}

export function tensorMapBytes(map: TensorMap, address: number, type: ElementType): Uint8Array {
  const bytes = new Uint8Array(TENSOR_MAP_BYTES);
  const view = viewOf(bytes);
  const at = TENSOR_MAP_FIELDS;
  const size = bytesOfType(type);
  view.setBigInt64(at.global_address, BigInt(address), true);
  view.setInt32(at.rank, map.sizes.length - 1, true);
  view.setInt32(at.elemtype, TYPES.includes(type) ? TYPES.indexOf(type) : size - 1, true);
  view.setInt32(at.swizzle_mode, SWIZZLES.indexOf(map.swizzle ?? 0), true);
  view.setInt32(at.fill_mode, Number(map.fill === 'nan'), true);
  let stride = size;
  for (const [dimension, extent] of map.sizes.entries()) {
    view.setUint32(at.global_dim + 4 * dimension, extent, true);
    view.setUint32(at.box_dim + 4 * dimension, map.box[dimension]!, true);
    view.setUint32(at.element_stride + 4 * dimension, map.elementStrides?.[dimension] ?? 1, true);
    stride = map.strides?.[dimension] ?? stride * extent;
    if (dimension < map.sizes.length - 1) view.setBigInt64(at.global_stride + 8 * dimension, BigInt(stride), true);
  }
  return bytes;
}

/** A string in place of the tensor says what is wrong with the map. */
export function readTensorMap(bytes: Uint8Array): Tensor | string {
  const view = viewOf(bytes);
  const at = TENSOR_MAP_FIELDS;
  const word = (offset: number) => view.getUint32(offset, true);
  const long = (offset: number) => Number(view.getBigInt64(offset, true));
  const type = TYPES[word(at.elemtype)];
  const swizzle = SWIZZLES[word(at.swizzle_mode)];
  if (word(at.rank) > 4 || type === undefined || swizzle === undefined) return 'is not a tensor map';
  if (word(at.interleave_layout) !== 0 || word(at.swizzle_atomicity) !== 0) return 'is not a plain tiled tensor map';
  const each = (value: (dimension: number) => number) => Array.from({ length: word(at.rank) + 1 }, (_, d) => value(d));
  const tensor = {
    address: long(at.global_address),
    type,
    sizes: each((d) => word(at.global_dim + 4 * d)),
    strides: each((d) => (d === 0 ? bytesOfType(type) : long(at.global_stride + 8 * (d - 1)))),
    box: each((d) => word(at.box_dim + 4 * d)),
    elementStrides: each((d) => word(at.element_stride + 4 * d)),
    swizzle,
    fillsWithNaN: word(at.fill_mode) === 1,
  };
  const row = tensor.box[0]! * bytesOfType(type);
  if (tensor.box.some((size) => size < 1 || size > 256)) return 'has a box whose sizes are not from 1 to 256';
  if (tensor.elementStrides.some((stride) => stride < 1 || stride > 8)) return 'has element strides outside 1 to 8';
  if (row % 16 !== 0) return 'has a box whose rows are no multiple of 16 bytes';
  if (swizzle !== 0 && row > swizzle) return 'has a box whose rows are longer than its swizzle';
  const isAligned = [tensor.address, ...tensor.strides.slice(1)].every((value) => value % 16 === 0);
  return isAligned ? tensor : 'has an address or a stride that is no multiple of 16 bytes';
}

/** Swizzling flips the bits that number an address's 16 bytes with those that number its 128. */
export const swizzled = (address: number, span: number): number =>
  span === 0 ? address : address ^ ((address >>> 3) & (span - 16));
