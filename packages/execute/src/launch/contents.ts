// What a buffer holds before the run, as a function of the offset.
import { cached } from '@asmgold/base';
import { PAGE_BYTES } from '../core/heap.js';
import { fractionOf, hash, hashEach } from '../hash.js';
import { MAX_BUFFER_BYTES } from '../memory/addresses.js';
import type { RunOptions } from '../result.js';
import { bytesOfType, isFloatType, pageOf } from './elements.js';
import { npyData } from './npy.js';
import type { Contents, ElementType, Pointer, Random, Scalar } from './types.js';
import { hexBytes, LaunchError, orThrow, type Placed, type Values } from './values.js';

/** Writes the bytes of the page that is at `start` into the zeros from `at` on, which is a multiple of 8. */
export type Fill = (target: Uint8Array, at: number, start: number) => void;

export function overlaid(layers: readonly Placed[], under?: Fill): Fill {
  if (under && layers.length === 0) return under;
  return (target, place, start) => {
    under?.(target, place, start);
    for (const { at, bytes } of layers) {
      const [from, to] = [Math.max(at, start), Math.min(at + bytes.length, start + PAGE_BYTES)];
      if (from < to) target.set(bytes.subarray(from - at, to - at), place + from - start);
    }
  };
}

function repeated(pattern: Uint8Array): Fill {
  // Long enough that a page is one copy.
  const tiled = new Uint8Array(pattern.length * (Math.ceil(PAGE_BYTES / pattern.length) + 1));
  for (let at = 0; at < tiled.length; at += pattern.length) tiled.set(pattern, at);
  return (target, at, start) =>
    target.set(tiled.subarray(start % pattern.length, (start % pattern.length) + PAGE_BYTES), at);
}

const drawnBits = new Int32Array(PAGE_BYTES);
const drawnValues = new Float64Array(PAGE_BYTES);

function drawn(type: ElementType, random: Random, values: Values, path: string): Fill {
  const isFloat = isFloatType(type);
  const { seed, min = isFloat ? -1 : 0, max = isFloat ? 1 : 100, special } = random;
  if (min > max) throw new LaunchError(path, `min is ${min}, above max, which is ${max}`);
  if (!isFloat) for (const bound of [min, max]) values.element(type, bound, path);
  const encoded = (list: Scalar[] | undefined, key: string) =>
    list?.map((value, index) => values.element(type, value, `${path}.${key}[${index}]`));
  const [choices, specials] = [encoded(random.choices, 'choices'), encoded(special?.values, 'special.values')];
  const size = bytesOfType(type);
  const share = special?.share ?? 0;
  const range = max - min + 1;
  const count = PAGE_BYTES / size;
  return (target, place, start) => {
    const first = start / size;
    const stretch = hash(seed, first / 2 ** 32);
    hashEach(stretch, first, drawnBits, count);
    if (choices === undefined) {
      for (let at = 0; at < count; at++) {
        const bits = drawnBits[at]!;
        const fraction = (bits >>> 0) / 2 ** 32 + (size === 8 ? fractionOf(hash(bits, 2)) / 2 ** 33 : 0);
        drawnValues[at] = isFloat ? min * (1 - fraction) + max * fraction : min + Math.floor(fraction * range);
      }
      target.set(pageOf(type, drawnValues), place);
    }
    for (let at = 0; at < count && (choices || share > 0); at++) {
      const bits = drawnBits[at]!;
      const list = share > 0 && hash(bits, 1) >>> 0 < share * 2 ** 32 ? specials : choices;
      const bytes = list?.[(bits >>> 1) % list.length];
      for (let byte = 0; bytes && byte < size; byte++) target[place + at * size + byte] = bytes[byte]!;
    }
  };
}

const MOST_REMEMBERED = 2 ** 14;
/** The fills that have been asked for, each with its pages by their start. The next ones are cut from `slab`. */
let memory = { count: 0, slab: new Uint8Array(0), byKey: new Map<string, Map<number, Uint8Array>>() };

/** A search draws the same pages for both sides, and for launch after launch. */
function remembered(key: string, fill: Fill): Fill {
  if (memory.count++ > MOST_REMEMBERED) memory = { count: 0, slab: new Uint8Array(0), byKey: new Map() };
  const pages = cached(memory.byKey, key, () => new Map<number, Uint8Array>());
  return (target, at, start) => {
    let page = pages.get(start);
    if (page === undefined) {
      if (memory.count++ > MOST_REMEMBERED) return fill(target, at, start);
      if (memory.slab.length === 0) memory.slab = new Uint8Array(128 * PAGE_BYTES);
      page = memory.slab.subarray(0, PAGE_BYTES);
      memory.slab = memory.slab.subarray(PAGE_BYTES);
      fill(page, 0, start);
      pages.set(start, page);
    }
    target.set(page, at);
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
  const under = repeat
    ? repeated(joined(repeat, 'repeat'))
    : random && remembered(`${type} ${JSON.stringify(random)}`, drawn(type, random, values, `${path}.random`));
  return { size, fill: overlaid(all, under) };
}
