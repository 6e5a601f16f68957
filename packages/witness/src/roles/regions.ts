// What a function's inputs are for. PTX says little: `.param .u64` may be a pointer or a size, and `ld.b32` may load a
// float, two halves or an index. So each input collects evidence from its uses, and its role is drawn from that.
import type { Both } from '@asmgold/base';
import { type ElementType, FLOAT_TYPES } from '@asmgold/execute';
import type { FloatFormat } from '@asmgold/isa';

/** One value that the launch supplies: a parameter, a field of a struct, or each element of an array. */
export class Input {
  /** The formats in which its bits are used or stored. */
  readonly formats = new Set<FloatFormat>();
  /** The same, seen only after it passed through shared memory or a bit operation, where it may have mixed with others. */
  readonly distantFormats = new Set<FloatFormat>();
  /** What it points to, if it is a pointer. */
  pointee: Region | undefined;
  /** It is declared or converted as a pointer. */
  isSurelyPointer = false;
  isMultiplied = false;
  /** It is an operand of integer arithmetic. */
  isComputedWith = false;
  isCompared = false;
  /** The old side adds to it or multiplies it in 32 bits. */
  mayWrap = false;
  /** An address depends on it. */
  isIndex = false;
  /** Some of its bits are taken. */
  isCut = false;
  /** The constants that it is tested for, as by a `switch`. */
  readonly cases = new Set<number>();
  /** It decides the guard of an access to several elements at once. */
  masksVectors = false;
  /** It is taken apart into pieces of this many bytes. */
  pieceBytes: number | undefined;
  /** The most bytes in which it is read or written. */
  mostBytes = 0;

  constructor(
    /** The fewest bytes in which it is read or written. */
    public bytes: number,
  ) {}
}

/** Memory that the launch supplies: a parameter, a buffer or a module variable. */
export class Region {
  /** What is read at a fixed offset. */
  readonly fields = new Map<number, Input>();
  /** What is read at a computed offset, and all that is written. */
  element: Input | undefined;
  /** In a parameter, or in structs that hold pointers: what is at a computed offset, by where it first seems to be. */
  readonly arrays = new Map<number, { input: Input; stride: number }>();
  /** What all computed offsets are multiples of, constants aside: the size of a struct, in an array of them. */
  stride = 0;
  isWritten = false;
  isRead = false;
  /** The pointer to it is compared with something. */
  isTestedForNull = false;
  /** The side reads it with `.nc`, and so promises that nothing writes it. */
  readonly isReadOnly: Both<boolean> = { old: false, new: false };
}

export type Role = (
  | { kind: 'pointer'; type: 'u64'; pointee: Region }
  | { kind: 'float'; type: ElementType }
  /** A `flag` is a byte that is only tested, as a C `bool` is. `bits` are only moved. */
  | { kind: 'index' | 'integer' | 'flag' | 'bits'; type: ElementType }
) & {
  /** An index is made from just some of its bits, or from comparing it, so any value may be valid. */
  isKey?: boolean;
  /** It is an index that the old side computes with in 32 bits. */
  mayWrap?: boolean;
};

/** A longer stride is likelier that of rows. */
const MOST_STRUCT_BYTES = 256;

/** The size of the structs that a buffer is an array of, or else 1. */
export const structBytesOf = ({ stride }: Region): number => (stride > 0 && stride <= MOST_STRUCT_BYTES ? stride : 1);

export const signedType = (bytes: number) => `s${8 * Math.min(bytes, 8)}` as ElementType;

/** The narrowest wins: two halves near 1 also read as a harmless f32, while an f32 makes wild halves. */
function floatType({ bytes, pieceBytes = bytes }: Input, formats: Set<FloatFormat>): ElementType | undefined {
  if (formats.size === 0) return undefined;
  const type = FLOAT_TYPES.find((it) => formats.has(it) || (it === 'f32' && formats.has('tf32')));
  // A bf16 becomes an f32 by a shift.
  if (type === 'f32' && Math.min(bytes, pieceBytes) === 2) return 'bf16';
  return type && bytes >= (type === 'f64' ? 8 : type === 'f32' ? 4 : type[0] === 'e' ? 1 : 2) ? type : undefined;
}

export function roleOf(input: Input): Role {
  const { pointee, bytes, isComputedWith, isCompared, isIndex } = input;
  if (pointee) return { kind: 'pointer', type: 'u64', pointee };
  const float = floatType(input, input.formats) ?? (isIndex ? undefined : floatType(input, input.distantFormats));
  if (float) return { kind: 'float', type: float };
  const type = bytes === 1 ? 'u8' : signedType(bytes);
  if (isIndex)
    return { kind: 'index', type, isKey: input.isCut || bytes === 1 || !isComputedWith, mayWrap: input.mayWrap };
  if (isComputedWith) return { kind: 'integer', type };
  return { kind: isCompared ? (bytes === 1 ? 'flag' : 'integer') : 'bits', type };
}
