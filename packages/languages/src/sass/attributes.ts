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

/** Captures the format and the kind. All formats but one hold two bytes. */
const RECORD = /^\.byte 0x0([1-4]), (0x[\da-f]{2})$/;
const SIZED = '4';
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
  ['0x19', 'size of the parameters'],
  ['0x1b', 'most registers'],
  ['0x1c', 'offsets of exits'],
  ['0x1e', 'size of the call stack'],
  ['0x2f', 'registers'],
  ['0x34', 'targets of indirect branches'],
  ['0x37', 'CUDA version'],
  ['0x46', 'offsets of system calls'],
  ['0x4c', 'barriers'],
  ['0x5f', 'Mercury version'],
]);

/** These tell of the toolkit, so every function repeats them. */
export const TOOLKIT_RECORDS = ['.attribute 0x37,', '.attribute 0x5f,'];
/** The function that a record of the module's own `.nv.info` is about. */
export const subjectOfRecord = (text: string) => /^\.attribute \w+, \.word index@\(([^()]+)\)/.exec(text)?.[1];
export const nameOfRecord = (text: string) => NAMES.get(/^\.attribute (\w+),/.exec(text)?.[1] ?? '');

/** Of a `.short`, a lone `.byte` or a `.zero`. */
function bytesIn(text = ''): number {
  if (/^\.short \w+$/.test(text)) return 2;
  return /^\.byte \w+$/.test(text) ? 1 : Number(/^\.zero (\d+)$/.exec(text)?.[1]);
}

/** What is not a whole record stays as it is. */
export function joinRecords(written: Line[]): Line[] {
  const lines = written
    .map(({ line, text }) => ({ line, text: (readSassRow(text)?.text ?? text).replace(/\s+/g, ' ') }))
    .filter(({ text }) => text !== ALIGNMENT);
  const texts = lines.map(({ text }) => text);
  const places = new Map(texts.map((text, index) => [text, index]));
  /** The fields of a record that starts at `at`, and its last line. */
  function recordAt(at: number, format: string): { fields: string[]; last: number } | undefined {
    if (format !== SIZED) {
      const last = bytesIn(texts[at + 1]) === 2 ? at + 1 : at + 2;
      const fields = texts.slice(at + 1, last + 1);
      return fields.reduce((sum, text) => sum + bytesIn(text), 0) === 2
        ? { fields: [`format ${format}`, ...fields], last }
        : undefined;
    }
    const [, end, start] = SIZE.exec(texts[at + 1] ?? '') ?? [];
    const last = places.get(`${end}:`) ?? -1;
    return last > at + 2 && texts[at + 2] === `${start}:` ? { fields: texts.slice(at + 3, last), last } : undefined;
  }
  const joined: Line[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, format, kind] = RECORD.exec(texts[at]!) ?? [];
    const record = format === undefined ? undefined : recordAt(at, format);
    joined.push(
      record ? { line: lines[at]!.line, text: [`.attribute ${kind}`, ...record.fields].join(', ') } : lines[at]!,
    );
    at = record?.last ?? at;
  }
  return joined;
}
