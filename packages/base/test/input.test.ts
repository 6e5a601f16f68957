import { expect, test } from 'vitest';
import { decodeText, printable } from '../src/index.js';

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
