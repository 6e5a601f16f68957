// A cubin's `.nv.info` sections tell the driver about each kernel. A record is easier to compare as one line:
//
//   .byte 0x04, 0x2f
//   .short (.L_9 - .L_8)
//   .L_8:                                .attribute 0x2f, .word index@(scale), .word 0x00000012
//   .word index@(scale)
//   .word 0x00000012
//   .L_9:
import { readSassRow } from '@asmgold/filters/syntax/sass';
import type { Line } from './layout.js';

const SIZED_RECORD = /^\.byte 0x04, (0x[\da-f]{2})$/;
const SIZE = /^\.short \(([\w.]+) - ([\w.]+)\)$/;
/** Records start at multiples of four in any case. */
const ALIGNMENT = '.align 4';

/** As nvdisasm's comments name them. */
const NAMES = new Map([
  ['0x05', 'most threads'],
  ['0x0a', 'parameter bank'],
  ['0x0f', 'externs'],
  ['0x10', 'required threads'],
  ['0x11', 'frame size'],
  ['0x12', 'least stack size'],
  ['0x17', 'parameter'],
  ['0x1c', 'offsets of exits'],
  ['0x2f', 'registers'],
  ['0x37', 'CUDA version'],
]);

export const isCudaVersion = (text: string) => text.startsWith('.attribute 0x37,');
/** The function that a record of the module's own `.nv.info` is about. */
export const subjectOfRecord = (text: string) => /^\.attribute \w+, \.word index@\(([^()]+)\)/.exec(text)?.[1];
export const nameOfRecord = (text: string) => NAMES.get(/^\.attribute (\w+),/.exec(text)?.[1] ?? '');

/** What is not a whole record stays as it is. */
export function joinRecords(written: Line[]): Line[] {
  const lines = written
    .map(({ line, text }) => ({ line, text: (readSassRow(text)?.text ?? text).replace(/\s+/g, ' ') }))
    .filter(({ text }) => text !== ALIGNMENT);
  const places = new Map(lines.map(({ text }, index) => [text, index]));
  const joined: Line[] = [];
  for (let at = 0; at < lines.length; at++) {
    const { line, text } = lines[at]!;
    const kind = SIZED_RECORD.exec(text)?.[1];
    const [, end, start] = (kind && SIZE.exec(lines[at + 1]?.text ?? '')) || [];
    const last = places.get(`${end}:`) ?? -1;
    if (last <= at + 2 || lines[at + 2]!.text !== `${start}:`) joined.push({ line, text });
    else {
      const fields = lines.slice(at + 3, last).map((field) => field.text);
      joined.push({ line, text: [`.attribute ${kind}`, ...fields].join(', ') });
      at = last;
    }
  }
  return joined;
}
