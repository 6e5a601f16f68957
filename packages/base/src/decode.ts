import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, positionAt } from './error.js';

/** UTF-8, or whatever a byte-order mark names. Binary data is refused. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  const text = legacyHookDecode(bytes);
  if (!text.includes('\0')) return text;
  // clang copies zero bytes of debug data into comments, at the end of a line.
  const nul = text.search(/\0(?!\r?\n\s*[^\0\s])/);
  if (nul === -1) return text;
  // libNVVM and NVRTC hand out C strings, which people save with their terminator.
  if (!/[^\0\s]/.test(text.slice(nul))) return text.slice(0, nul);
  throw new InputError('holds a NUL byte: this is a binary file, or UTF-16 with no byte-order mark', {
    file,
    ...positionAt(text, nul),
  });
}
