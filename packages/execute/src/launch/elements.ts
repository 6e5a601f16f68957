// Numbers as the bytes of an element, and back.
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

const ARRAYS = { 1: Int8Array, 2: Int16Array, 4: Int32Array };

/** The quick way to write many numbers. Narrow floats round ties away, which noise never alters. */
export function elementsWriter(type: ElementType): (target: Uint8Array, values: Float64Array) => void {
  const size = bytesOfType(type);
  const isNarrow = isFloatType(type) && size < 4;
  return ({ buffer, byteOffset }, values) => {
    if (type === 'f32' || type === 'f64')
      new (size === 4 ? Float32Array : Float64Array)(buffer as ArrayBuffer, byteOffset, values.length).set(values);
    else if (size === 8) new BigInt64Array(buffer, byteOffset, values.length).set(Array.from(values, BigInt));
    else {
      if (isNarrow) encodeAll(FORMATS[type as NarrowFormat], values);
      new ARRAYS[size as 1 | 2 | 4](buffer as ArrayBuffer, byteOffset, values.length).set(values);
    }
  };
}
