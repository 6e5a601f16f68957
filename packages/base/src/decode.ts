import { getBOMEncoding, legacyHookDecode, TextEncoder } from '@exodus/bytes/encoding-lite.js';
import { InputError, positionAt } from './error.js';
import { isStray, STRAY_RUN, strayByte, strayCharacter } from './stray-bytes.js';

const REPLACEMENT = '\uFFFD';
/** clang copies zero bytes of debug data into comments, at the end of a line. Any other is stray. */
const STRAY_NUL = /\0(?!\r?\n\s*[^\0\s])/;

/** Decodes bytes that start no file, and so hold no byte-order mark. */
const decodeRun = (run: Iterable<number>) => legacyHookDecode(Uint8Array.from([0x20, ...run])).slice(1);

const isUtf8 = (run: Uint8Array) => `${new TextEncoder().encode(decodeRun(run))}` === `${run}`;

/** UTF-8 in which each run of bytes that is not UTF-8 is kept. An assembler copies such bytes into its output. */
function decodeKeepingStrays(bytes: Uint8Array): string {
  let text = '';
  let decoded = 0;
  for (let start = 0, end = 0; start < bytes.length; start = ++end) {
    while (end < bytes.length && bytes[end]! >= 0x80) end++;
    if (end === start) continue;
    const run = Uint8Array.from(bytes.subarray(start, end));
    if (isUtf8(run)) continue;
    text += legacyHookDecode(bytes.subarray(decoded, start)) + Array.from(run, strayCharacter).join('');
    decoded = end;
  }
  return text + legacyHookDecode(bytes.subarray(decoded));
}

/** UTF-8, or whatever a byte-order mark names. Binary data is refused, and bytes that differ give text that differs. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  const standard = legacyHookDecode(bytes);
  const nul = standard.includes('\0') ? standard.search(STRAY_NUL) : -1;
  // libNVVM and NVRTC hand out C strings, which people save with their terminator.
  if (nul !== -1 && /[^\0\s]/.test(standard.slice(nul))) {
    const reason = 'holds a NUL byte: this is a binary file, or UTF-16 with no byte-order mark';
    throw new InputError(reason, { file, ...positionAt(standard, nul) });
  }
  const hasLostBytes = standard.includes(REPLACEMENT) && (getBOMEncoding(bytes) ?? 'utf-8') === 'utf-8';
  const text = hasLostBytes ? decodeKeepingStrays(bytes) : standard;
  return nul === -1 ? text : text.slice(0, text.search(STRAY_NUL));
}

/** UTF-8, with the bytes that `decodeText` kept as they were. */
export function encodeText(text: string): Uint8Array {
  const encoder = new TextEncoder();
  if (text.search(STRAY_RUN) === -1) return encoder.encode(text);
  const pieces = text
    .split(STRAY_RUN)
    .map((piece) => (isStray(piece) ? Uint8Array.from(piece, strayByte) : encoder.encode(piece)));
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const piece of pieces) {
    bytes.set(piece, end);
    end += piece.length;
  }
  return bytes;
}

/** As any other program decodes the same file: with U+FFFD for what is not UTF-8. */
export const standardText = (text: string): string => text.replace(STRAY_RUN, (run) => decodeRun(encodeText(run)));
