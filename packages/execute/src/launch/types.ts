export const INTEGER_TYPES = ['u8', 's8', 'u16', 's16', 'u32', 's32', 'u64', 's64'] as const;
export const FLOAT_TYPES = ['e4m3', 'e5m2', 'f16', 'bf16', 'f32', 'f64'] as const;
export const ELEMENT_TYPES = [...INTEGER_TYPES, ...FLOAT_TYPES] as const;

export type ElementType = (typeof ELEMENT_TYPES)[number];

/**
 * A number, or what JSON has no number for: `"nan"`, `"inf"`, `"-inf"`, `"-0"`, the digits of a long integer, or the
 * bits themselves as `"0x7fc00001"`.
 */
export type Scalar = number | string;

/** The address of a buffer, plus `offset` bytes. `null` is the null pointer. */
export interface Pointer {
  buffer: string | null;
  offset?: number;
}

/** What the search for a witness may put in an argument's place. A run ignores both. */
export interface Marks {
  multipleOf?: number;
  range?: [number, number];
}

/** `{ s32: 200 }`, `{ f32: 0.5 }`. */
export type ScalarArgument = { [Type in ElementType]: Record<Type, Scalar> }[ElementType];

/** The arguments of `cuTensorMapEncodeTiled`. Each list starts with the innermost dimension. */
export interface TensorMap {
  buffer: string;
  offset?: number;
  /** By default the buffer's. */
  type?: ElementType;
  sizes: number[];
  /** In bytes, from the second dimension on. By default the tensor is dense. */
  strides?: number[];
  box: number[];
  elementStrides?: number[];
  /** The swizzle's span in bytes. */
  swizzle?: 0 | 32 | 64 | 128;
  /** What a load gives outside the tensor. */
  fill?: 'zero' | 'nan';
}

export type Argument = (ScalarArgument | Pointer | { struct: Field[] } | { hex: string } | { tensorMap: TensorMap }) &
  Marks;

/** Without `at`, its offset in bytes, a field follows the one before it at its own alignment. Gaps are zero. */
export type Field = Argument & { at?: number };

/** Each element depends on the seed and its own index alone, so not on the buffer's length. */
export interface Random {
  seed: number;
  /** By default -1 to 1 for floats, and 0 to 100 for integers. An integer may equal `max`. */
  min?: number;
  max?: number;
  /** Draw from these, and not from the range. */
  choices?: Scalar[];
  /** This share of the elements, from 0 to 1, is drawn from `values`. */
  special?: { share: number; values: Scalar[] };
}

/** Zeros, or one of `repeat`, `random` and `file`; over that `values` or `hex` at the start; over that `fields`. */
export interface Contents {
  type: ElementType;
  /** In elements. By default what `values`, `hex` or `file` holds, or a module variable's own size. */
  length?: number;
  /** Pointers need a 64-bit type. */
  values?: (Scalar | Pointer)[];
  hex?: string;
  repeat?: (Scalar | Pointer)[];
  random?: Random;
  /** A `.npy` file. */
  file?: string;
  /** The buffer as a struct, for contents of mixed types. */
  fields?: Field[];
}

export interface Launch {
  $schema?: string;
  /** A kernel or a device function. It may be left out where the module has one kernel. */
  kernel?: string;
  /** One to three sizes each. */
  grid: number[];
  block: number[];
  /** In blocks. By default the kernel's `.reqnctapercluster`, or one block. */
  cluster?: number[];
  /** Run only the first so many blocks, x fastest, and the rest of their clusters. */
  blocks?: number;
  /** Dynamic shared memory. */
  sharedBytes?: number;
  args?: Argument[];
  /** A buffer's address depends only on its place in this list. */
  buffers?: Record<string, Contents>;
  /** What the host put in `.global` and `.const` variables, in place of their initializers. */
  variables?: Record<string, Contents>;
}
