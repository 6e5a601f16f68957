// The functions that the driver provides.
import { cached } from '@asmgold/base';
import { viewOf } from '../launch/elements.js';
import type { Warp } from '../machine/state.js';
import { alignUp, bufferAddress, MAX_BUFFER_BYTES, WINDOW } from '../memory/addresses.js';
import { junkFill, Region } from '../memory/region.js';
import { actorAt, illegal } from './lowering.js';
import { formatted } from './printf.js';
import { readBytes } from './units.js';

type Provided = (warp: Warp, lane: number, site: number, values: readonly number[]) => number;

const LONGEST_TEXT = 2 ** 16;
/** The driver's default. */
const HEAP_BYTES = 8 * 2 ** 20;

/** With a character for each byte, so that widths count bytes as C's do. */
function rawText(warp: Warp, lane: number, site: number, address: number): string {
  let text = '';
  while (text.length < LONGEST_TEXT) {
    const byte = readBytes(warp, lane, site, address + text.length, 1)[0]!;
    if (byte === 0) break;
    text += String.fromCharCode(byte);
  }
  return text;
}

const decoded = (raw: string) => new TextDecoder().decode(Uint8Array.from(raw, (char) => char.charCodeAt(0)));

const print: Provided = (warp, lane, site, [format = 0, list = 0]) => {
  if (format === 0) return -1;
  let [at, count] = [list, 0];
  const text = (address: number) => rawText(warp, lane, site, address);
  const next = (bytes: number) => {
    count++;
    at = alignUp(at, bytes) + bytes;
    return viewOf(readBytes(warp, lane, site, at - bytes, bytes));
  };
  const line = decoded(formatted(text(format), { next, text }));
  warp.machine.pool.charge(8 * line.length + 64);
  warp.machine.printed.push(line);
  return count;
};

const failAssertion: Provided = (warp, lane, site, [message, file, line]) => {
  const text = (address = 0) => (address === 0 ? '' : decoded(rawText(warp, lane, site, address)));
  const place = `${text(file)}:${line}`;
  return warp.machine.problems.stop('trap', `the assertion \`${text(message)}\` at ${place} failed`, [
    actorAt(warp, 1 << lane, site),
  ]);
};

class Heap {
  end = 0;
  inUse = 0;
  readonly sizes = new Map<number, number>();
}

/** An address is never given out twice, so that two owners of one are not taken to race. */
const allocate: Provided = ({ machine }, _lane, _site, [size = 0]) => {
  const heap = machine.state.get(Heap);
  if (size <= 0 || heap.inUse + size > HEAP_BYTES) return 0;
  const address = bufferAddress(WINDOW.heap);
  cached(machine.memory.windows, WINDOW.heap, () => {
    const plan = { space: 'global', name: 'heap', address, size: MAX_BUFFER_BYTES, slack: 0 } as const;
    return new Region(plan, junkFill(machine.junk), machine.pool);
  });
  const start = address + heap.end;
  heap.sizes.set(start, size);
  heap.inUse += size;
  heap.end += alignUp(size, 16);
  return start;
};

const free: Provided = (warp, lane, site, [address = 0]) => {
  const heap = warp.machine.state.get(Heap);
  heap.inUse -= heap.sizes.get(address) ?? 0;
  if (address !== 0 && !heap.sizes.delete(address)) illegal(warp, 1 << lane, site, 'it frees what is not allocated');
  return 0;
};

export const RUNTIME = new Map<string, Provided>([
  ['vprintf', print],
  ['__assertfail', failAssertion],
  ['malloc', allocate],
  ['free', free],
]);
