// What a buffer holds before the run, as a function of the offset.
import { fractionOf, hash } from '../hash.js';
import { MAX_BUFFER_BYTES } from '../memory/addresses.js';
import type { RunOptions } from '../result.js';
import { bytesOfType, elementWriter, isFloatType, viewOf } from './elements.js';
import { npyData } from './npy.js';
import type { Contents, ElementType, Pointer, Random, Scalar } from './types.js';
import { hexBytes, LaunchError, orThrow, type Placed, type Values } from './values.js';

/** Writes into zeros the bytes from `start` on. Both ends are on an element's boundary. */
export type Fill = (target: Uint8Array, start: number) => void;

export function overlaid(layers: readonly Placed[], under?: Fill): Fill {
  return (target, start) => {
    under?.(target, start);
    for (const { at, bytes } of layers) {
      const [from, to] = [Math.max(at, start), Math.min(at + bytes.length, start + target.length)];
      if (from < to) target.set(bytes.subarray(from - at, to - at), from - start);
    }
  };
}

function repeated(pattern: Uint8Array): Fill {
  // Long enough that a page is one copy.
  const tiled = new Uint8Array(pattern.length * (Math.ceil(1024 / pattern.length) + 1));
  for (let at = 0; at < tiled.length; at += pattern.length) tiled.set(pattern, at);
  return (target, start) => {
    for (let at = 0; at < target.length; ) {
      const from = (start + at) % pattern.length;
      const piece = tiled.subarray(from, from + target.length - at);
      target.set(piece, at);
      at += piece.length;
    }
  };
}

function drawn(type: ElementType, random: Random, values: Values, path: string): Fill {
  const isFloat = isFloatType(type);
  const { seed, min = isFloat ? -1 : 0, max = isFloat ? 1 : 100, special } = random;
  if (min > max) throw new LaunchError(path, `min is ${min}, above max, which is ${max}`);
  if (!isFloat) for (const bound of [min, max]) values.element(type, bound, path);
  const encoded = (list: Scalar[] | undefined, key: string) =>
    list?.map((value, index) => values.element(type, value, `${path}.${key}[${index}]`));
  const [choices, specials] = [encoded(random.choices, 'choices'), encoded(special?.values, 'special.values')];
  const size = bytesOfType(type);
  const write = elementWriter(type);
  return (target, start) => {
    const view = viewOf(target);
    for (let at = 0; at < target.length; at += size) {
      const index = (start + at) / size;
      const bits = hash(hash(seed, index / 2 ** 32), index);
      const list = special && fractionOf(hash(bits, 1)) < special.share ? specials : choices;
      const fraction = fractionOf(bits) + (size === 8 ? fractionOf(hash(bits, 2)) / 2 ** 33 : 0);
      if (list) target.set(list[(bits >>> 0) % list.length]!, at);
      else if (isFloat) write(view, at, min * (1 - fraction) + max * fraction);
      else write(view, at, min + Math.floor(fraction * (max - min + 1)));
    }
  };
}

/** `size` is in bytes. `fixedSize` is that of a module variable. */
export function readContents(
  contents: Contents,
  values: Values,
  path: string,
  { readFile }: RunOptions,
  fixedSize?: number,
): { size: number; fill: Fill } {
  const { type, repeat, random, file, hex } = contents;
  const width = bytesOfType(type);
  const joined = (list: (Scalar | Pointer)[], key: string) => {
    const bytes = new Uint8Array(list.length * width);
    for (const [at, value] of list.entries())
      bytes.set(values.element(type, value, `${path}.${key}[${at}]`), at * width);
    return bytes;
  };

  const layers: Placed[] = [];
  if (file !== undefined) {
    if (!readFile) throw new LaunchError(`${path}.file`, 'files cannot be read here: pass the readFile option');
    layers.push({ at: 0, bytes: orThrow(npyData(readFile(file), type), `${path}.file: ${file}`) });
  }
  if (contents.values) layers.push({ at: 0, bytes: joined(contents.values, 'values') });
  if (hex !== undefined) layers.push({ at: 0, bytes: hexBytes(hex) });
  const fields = contents.fields ? values.fields(contents.fields, `${path}.fields`).fields : [];
  const all = [...layers, ...fields];

  const given = all.reduce((most, { at, bytes }) => Math.max(most, at + bytes.length), 0);
  if (fixedSize === undefined && contents.length === undefined && all.length === 0) {
    throw new LaunchError(`${path}.length`, 'is required');
  }
  const size = fixedSize ?? (contents.length ?? Math.ceil(given / width)) * width;
  if (given > size) throw new LaunchError(path, `is ${size} bytes long, but ${given} are given`);
  if (size > MAX_BUFFER_BYTES) throw new LaunchError(`${path}.length`, 'a buffer holds at most 128 GiB');
  const under = repeat ? repeated(joined(repeat, 'repeat')) : random && drawn(type, random, values, `${path}.random`);
  return { size, fill: overlaid(all, under) };
}
