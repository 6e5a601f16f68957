import type { FloatFormat } from './builder.js';

export interface DataType {
  name: string;
  /** `other` covers the packed types, and the floats that no literal is written in. */
  kind: 'bits' | 'unsigned' | 'signed' | 'float' | 'predicate' | 'other';
  width: number;
  /** How many numbers it holds: 2 for `f16x2`. */
  packing: number;
  /** Of each number, where they are floats. */
  format: FloatFormat | undefined;
}

const FAMILIES: [DataType['kind'], number, string][] = [
  ['predicate', 1, 'pred'],
  ...[8, 16, 32, 64].flatMap((width): [DataType['kind'], number, string][] => [
    ['bits', width, `b${width}`],
    ['unsigned', width, `u${width}`],
    ['signed', width, `s${width}`],
  ]),
  ['bits', 128, 'b128'],
  ['float', 16, 'f16'],
  ['float', 32, 'f32'],
  ['float', 64, 'f64'],
  ['other', 8, 'e4m3 e5m2 e2m1x2'],
  ['other', 16, 'bf16 e4m3x2 e5m2x2 e2m3x2 e3m2x2 ue8m0x2 e2m1x4'],
  ['other', 32, 'tf32 f16x2 bf16x2 u16x2 s16x2 u8x4 s8x4 e4m3x4 e5m2x4 e2m3x4 e3m2x4'],
  ['other', 64, 'f32x2'],
];

function typeNamed(name: string, kind: DataType['kind'], width: number): DataType {
  const [element, packing = 1] = name.split('x') as [string, string?];
  const format = /^(?:[bt]?f|u?e)\d/.test(element) ? (element as FloatFormat) : undefined;
  return { name, kind, width, packing: Number(packing), format };
}

const TYPES = new Map(
  FAMILIES.flatMap(([kind, width, names]) => names.split(' ').map((name) => [name, typeNamed(name, kind, width)])),
);

/** The type that a modifier or a declaration names, if it names one. */
export function dataType(word: string): DataType | undefined {
  return TYPES.get(word);
}

export function isInteger(type: DataType): boolean {
  return type.kind === 'bits' || type.kind === 'unsigned' || type.kind === 'signed';
}
