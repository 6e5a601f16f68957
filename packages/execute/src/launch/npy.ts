// NumPy's .npy format. A type that NumPy lacks is saved as the unsigned integer of its size.
import { bytesOfType, viewOf } from './elements.js';
import type { ElementType } from './types.js';

const MAGIC = '\x93NUMPY';
const text = (bytes: Uint8Array) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

function kindOf(type: ElementType): string {
  return `${{ s: 'i', f: 'f' }[type[0]!] ?? 'u'}${bytesOfType(type)}`;
}

/** What comes before the data in a file of version 1.0. */
export function npyHeader(type: ElementType, length: number): Uint8Array {
  const order = bytesOfType(type) === 1 ? '|' : '<';
  const fields = `{'descr': '${order}${kindOf(type)}', 'fortran_order': False, 'shape': (${length},), }`;
  const padded = `${fields.padEnd(117)}\n`;
  return Uint8Array.from(`${MAGIC}\x01\x00${String.fromCharCode(padded.length)}\x00${padded}`, (char) =>
    char.charCodeAt(0),
  );
}

/** The data of an array of any shape, or else a string that says what is wrong. */
export function npyData(bytes: Uint8Array, type: ElementType): Uint8Array | string {
  if (bytes.length < 12 || text(bytes.subarray(0, 6)) !== MAGIC) return 'is not a .npy file';
  const view = viewOf(bytes);
  const [start, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const header = text(bytes.subarray(start, start + Math.min(length, 65536)));
  const [, order, kind] = /['"]descr['"]: *['"]([<>|=]?)(\w+)['"]/.exec(header) ?? [];
  const shape = /['"]shape['"]: *\(([\d, L]*)\)/.exec(header)?.[1];
  if (kind === undefined || shape === undefined) return 'does not hold a plain array of numbers';

  const size = bytesOfType(type);
  const isForeign = type === 'bf16' || type[0] === 'e';
  const standsIn = isForeign ? [`V${size}`, `i${size}`, 'f1'] : size === 1 ? ['b1'] : [];
  if (kind !== kindOf(type) && !(standsIn.includes(kind) && kind.endsWith(String(size)))) {
    return `holds ${order}${kind}, but ${type} needs ${kindOf(type)}`;
  }
  const sizes = (shape.match(/\d+/g) ?? []).map(Number);
  if (/['"]fortran_order['"]: *True/.test(header) && sizes.filter((each) => each > 1).length > 1) {
    return 'is in Fortran order; save numpy.ascontiguousarray of the layout that the kernel reads';
  }
  const wanted = sizes.reduce((product, each) => product * each, size);
  const data = bytes.subarray(start + length, start + length + wanted);
  if (data.length < wanted) return `is cut short: it has ${data.length} of ${wanted} bytes of data`;
  return order === '>' ? data.map((_, at) => data[at ^ (size - 1)]!) : data;
}
