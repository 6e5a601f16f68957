// The bytes of a launch's arguments and fields. `path` says where a value stands in the launch, for errors.
import { InputError, listed } from '@asmgold/base';
import { alignUp, bufferAddress, WINDOW } from '../memory/addresses.js';
import { littleEndian, scalarBytes } from './elements.js';
import { readTensorMap, tensorMapBytes } from './tensor-map.js';
import {
  type Argument,
  ELEMENT_TYPES,
  type ElementType,
  type Field,
  type Launch,
  type Pointer,
  type Scalar,
} from './types.js';

const MAX_STRUCT_BYTES = 2 ** 24;

/** The launch does not fit the kernel, or is wrong in itself. */
export class LaunchError extends InputError {
  constructor(path: string, cause: string) {
    super(`${path}: ${cause}`);
  }
}

/** Unwraps what a function gives that returns a string for an error. */
export function orThrow<T extends object>(result: T | string, path: string): T {
  if (typeof result === 'string') throw new LaunchError(path, result);
  return result;
}

export const hexBytes = (hex: string): Uint8Array =>
  Uint8Array.from({ length: hex.length / 2 }, (_, at) => Number.parseInt(hex.slice(2 * at, 2 * at + 2), 16));

export interface Placed {
  at: number;
  bytes: Uint8Array;
}

export class Values {
  private readonly windows: Map<string, number>;

  constructor(private readonly buffers: NonNullable<Launch['buffers']>) {
    this.windows = new Map(Object.keys(buffers).map((name, index) => [name, WINDOW.firstBuffer + index]));
  }

  addressOf({ buffer, offset = 0 }: Pointer, path: string): number {
    if (buffer === null) return offset;
    const window = this.windows.get(buffer);
    if (window !== undefined) return bufferAddress(window) + offset;
    const known = listed([...this.windows.keys()], 10) || 'none';
    throw new LaunchError(path, `no buffer is named ${buffer}; the launch has ${known}`);
  }

  element(type: ElementType, value: Scalar | Pointer, path: string): Uint8Array {
    if (typeof value !== 'object') return orThrow(scalarBytes(type, value), path);
    if (type !== 'u64' && type !== 's64') throw new LaunchError(path, 'a pointer needs a buffer of type u64');
    return littleEndian(BigInt(this.addressOf(value, path)), 8);
  }

  argument(argument: Argument, path: string): { bytes: Uint8Array; alignment: number } {
    if ('hex' in argument) return { bytes: hexBytes(argument.hex), alignment: 1 };
    if ('buffer' in argument) return { bytes: this.element('u64', argument, path), alignment: 8 };
    if ('struct' in argument) {
      const { fields, alignment } = this.fields(argument.struct, `${path}.struct`);
      const end = fields.reduce((most, { at, bytes }) => Math.max(most, at + bytes.length), 0);
      if (end > MAX_STRUCT_BYTES) throw new LaunchError(path, `a struct of ${end} bytes is too large`);
      const bytes = new Uint8Array(end);
      for (const field of fields) bytes.set(field.bytes, field.at);
      return { bytes, alignment };
    }
    if ('tensorMap' in argument) {
      const { tensorMap: map } = argument;
      const address = this.addressOf(map, `${path}.tensorMap`);
      const bytes = tensorMapBytes(map, address, map.type ?? this.buffers[map.buffer]!.type);
      orThrow(readTensorMap(bytes), `${path}.tensorMap`);
      return { bytes, alignment: 64 };
    }
    const type = ELEMENT_TYPES.find((each) => each in argument)!;
    const bytes = this.element(type, (argument as Record<ElementType, Scalar>)[type], `${path}.${type}`);
    return { bytes, alignment: bytes.length };
  }

  fields(written: readonly Field[], path: string): { fields: Placed[]; alignment: number } {
    let end = 0;
    let widest = 1;
    const fields = written.map((field, index) => {
      const { bytes, alignment } = this.argument(field, `${path}[${index}]`);
      const at = field.at ?? alignUp(end, alignment);
      end = at + ('struct' in field ? alignUp(bytes.length, alignment) : bytes.length);
      widest = Math.max(widest, alignment);
      return { at, bytes };
    });
    return { fields, alignment: widest };
  }
}
