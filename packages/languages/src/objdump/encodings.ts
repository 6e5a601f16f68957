// Two encodings can be printed alike, and data among code is printed as if it were code. So an instruction's bytes
// count, but for those that only say how far away its target lies:
//
//   8b 15 d1 2f 00 00   mov 0x2fd1(%rip),%edx  # 4008 <count>      mov (%rip), %edx # <count> /* 8b15________ */

/** How the normal form ends a line. */
export const PRINTED_BYTES = / \/\* ([\da-f_]{2,512}) \*\/$/;
/** Starts the text of a row that is nothing but its bytes. */
export const UNTOLD = '.bytes';

const SHORT_JUMP = /^(?:7|e[0-3b])/;
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const UNDECODED = /\(bad\)|<unknown>/;

const sortedCharacters = (text: string) => [...text.replace(/\s/g, '')].sort().join('');

/** Data among code is shown as characters, with a dot for most bytes. Their order depends on the target. */
function isDump(bytes: string, text: string): boolean {
  if (2 * text.length > bytes.length) return false;
  const codes = bytes.match(/../g)!.map((hex) => Number.parseInt(hex, 16));
  const characters = codes.map((code) => (code < 32 || code > 126 ? '.' : String.fromCharCode(code)));
  return sortedCharacters(characters.join('')) === sortedCharacters(text);
}

/** Whether a row's text is no instruction. */
export const isUntold = (bytes: string, text: string) => text === '' || UNDECODED.test(text) || isDump(bytes, text);

/** On x86 the distance is a field of whole bytes. Elsewhere only the length is kept, and the text tells the rest. */
export function withoutDistance(bytes: string, address: bigint, target: bigint): string {
  const distance = target - address - BigInt(bytes.length / 2);
  const size = bytes.length === 4 && SHORT_JUMP.test(bytes) ? 1 : 4;
  if (BigInt.asIntN(8 * size, distance) === distance) {
    let field = '';
    for (let byte = 0; byte < size; byte++) field += HEX[(Number(distance) >> (8 * byte)) & 255];
    // It follows the opcode, and only an immediate follows it.
    for (let at = 2; at < bytes.length; at += 2) {
      if (bytes.startsWith(field, at)) return bytes.slice(0, at) + '_'.repeat(2 * size) + bytes.slice(at + 2 * size);
    }
  }
  return '_'.repeat(bytes.length);
}
