// Numbers as the bytes of an element, and back.
import { PAGE_BYTES } from '../core/heap.js';
import { decodeFloat, encodeAll, encodeFloat, FORMATS, type NarrowFormat } from '../floats/formats.js';
import { ELEMENT_TYPES, type ElementType, FLOAT_TYPES, type Scalar } from './types.js';

type FloatType = (typeof FLOAT_TYPES)[number];

const NAMED_FLOATS = new Map([
  ['nan', Number.NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
  ['-0', -0],
]);

const BYTES = Object.fromEntries(
  ELEMENT_TYPES.map((type) => [type, type[0] === 'e' ? 1 : Number(/\d+/.exec(type)![0]) / 8]),
) as Record<ElementType, number>;

export const isFloatType = (type: ElementType): type is FloatType => (FLOAT_TYPES as readonly string[]).includes(type);

export const bytesOfType = (type: ElementType): number => BYTES[type];

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

const long = new BigUint64Array(1);
const bytesOfLong = new Uint8Array(long.buffer);

export function littleEndian(bits: bigint, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at++) {
    if (at % 8 === 0) long[0] = at === 0 ? bits : bits >> BigInt(8 * at);
    bytes[at] = bytesOfLong[at % 8]!;
  }
  return bytes;
}

export function floatBytes(type: FloatType, value: number): Uint8Array {
  if (type === 'f64') return new Uint8Array(Float64Array.of(value).buffer);
  return littleEndian(BigInt(encodeFloat(FORMATS[type], value)), bytesOfType(type));
}

/** A string in place of the bytes says what is wrong. An integer may be given signed or unsigned. */
export function scalarBytes(type: ElementType, value: Scalar): Uint8Array | string {
  const length = bytesOfType(type);
  const isBits = typeof value === 'string' && /^0x[\da-f]+$/i.test(value);
  if (isFloatType(type) && !isBits) {
    const number = typeof value === 'number' ? value : NAMED_FLOATS.get(value);
    return number === undefined ? `expected a number, "nan", "inf", "-inf", "-0" or "0x…"` : floatBytes(type, number);
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    return Number.isInteger(value) ? 'an integer this long must be written as a string' : `${value} is not an integer`;
  }
  if (typeof value === 'string' && !isBits && !/^-?\d+$/.test(value)) return 'expected an integer';
  const bits = BigInt(value);
  const fits = bits === BigInt.asIntN(8 * length, bits) || bits === BigInt.asUintN(8 * length, bits);
  return fits ? littleEndian(bits, length) : `${value} does not fit in ${type}`;
}

export function readElement(type: ElementType, view: DataView, at: number): number | bigint {
  switch (type) {
    case 'u8':
      return view.getUint8(at);
    case 's8':
      return view.getInt8(at);
    case 'u16':
      return view.getUint16(at, true);
    case 's16':
      return view.getInt16(at, true);
    case 'u32':
      return view.getUint32(at, true);
    case 's32':
      return view.getInt32(at, true);
    case 'u64':
      return view.getBigUint64(at, true);
    case 's64':
      return view.getBigInt64(at, true);
    case 'f32':
      return view.getFloat32(at, true);
    case 'f64':
      return view.getFloat64(at, true);
    default:
      return decodeFloat(FORMATS[type], bytesOfType(type) === 1 ? view.getUint8(at) : view.getUint16(at, true));
  }
}

const page = new Uint8Array(PAGE_BYTES);
const INTEGERS = { 1: new Int8Array(page.buffer), 2: new Int16Array(page.buffer), 4: new Int32Array(page.buffer) };
const [SINGLES, DOUBLES, LONGS] = [
  new Float32Array(page.buffer),
  new Float64Array(page.buffer),
  new BigInt64Array(page.buffer),
];

/**
 * The bytes of as many of the numbers as fill a page. They last until the next call, and the numbers may be spoilt.
 * Narrow floats round ties away, which noise never alters.
 */
export function pageOf(type: ElementType, numbers: Float64Array): Uint8Array {
  const size = bytesOfType(type);
  const values = numbers.subarray(0, PAGE_BYTES / size);
  if (type === 'f32' || type === 'f64') (size === 4 ? SINGLES : DOUBLES).set(values);
  else if (size === 8) LONGS.set(Array.from(values, BigInt));
  else {
    if (isFloatType(type)) encodeAll(FORMATS[type as NarrowFormat], values);
    INTEGERS[size as 1 | 2 | 4].set(values);
  }
  return page;
}
