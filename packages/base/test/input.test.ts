import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, encodeText, printable, standardText } from '../src/index.js';

const TEXT = 'ret; // §\n';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['a C string', Buffer.from(`${TEXT}\0`)],
])('%s decodes to the same text', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('a NUL that ends a line, as in the comments of clang, is text', () => {
  const text = '\t.byte\t0 # \0\n\t.byte\t1\n';
  expect(decodeText(Buffer.from(text))).toBe(text);
});

test('binary data is refused with its position', () => {
  expect(() => decodeText(Buffer.from('a\nbc\0d'), 'x.o')).toThrow(/^x\.o:2:3: holds a NUL byte/);
});

test('terminal controls are spelled out and tabs stay', () => {
  expect(printable('a\x1b[2J\tb\n\u202e')).toBe('a\\u001b[2J\tb\\u000a\\u202e');
});

test('bytes that are not UTF-8 are kept, and shown by their values', () => {
  const text = decodeText(Buffer.concat([Buffer.from('"caf'), Buffer.of(0xe9), Buffer.from('" # é \uFFFD')]));
  expect(printable(text)).toBe('"caf\\xe9" # é \uFFFD');
  expect(decodeText(Buffer.from(text))).toBe(text);
});

test('no two files of bytes decode to one text, and the standard decoding can be had from it', () => {
  const byte = fc.constantFrom(0x41, 0x0a, 0x80, 0xa9, 0xbb, 0xbd, 0xbf, 0xc3, 0xe9, 0xef, 0xf0, 0xfe, 0xff);
  fc.assert(
    fc.property(fc.array(byte), (rest) => {
      const bytes = Buffer.from([0x20, ...rest]);
      expect(Buffer.from(encodeText(decodeText(bytes)))).toEqual(bytes);
      expect(standardText(decodeText(bytes))).toBe(bytes.toString());
    }),
    { seed: 1, numRuns: 500 },
  );
});
