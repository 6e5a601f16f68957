// Bytes or words in hex. A tab or two blanks must follow.
export const ENCODING =
  /^(?:[\da-f]{2}(?: [\da-f]{2}){0,31}|[\da-f]{4}(?: [\da-f]{4}){0,3}|[\da-f]{8})(?:\t| \t| {2}|$)/;
const UNDECODED = /\(bad\)|<unknown>/;
const BYTES = '.bytes';

const sortedCharacters = (text: string) => [...text.replace(/\s/g, '')].sort().join('');

/** Data among code is shown as characters, with a dot for most bytes. Their order depends on the target. */
function isDump(encoding: string, text: string): boolean {
  if (text === '' || 2 * text.length > encoding.length) return false;
  const bytes = encoding.match(/[\da-f]{2}/g)!.map((hex) => Number.parseInt(hex, 16));
  const characters = bytes.map((byte) => (byte < 32 || byte > 126 ? '.' : String.fromCharCode(byte)));
  return sortedCharacters(characters.join('')) === sortedCharacters(text);
}

/** A row's text, or its bytes where the text does not tell them. A long encoding goes on in rows with no text. */
export function withoutEncoding(row: string, previous = ''): string {
  const encoding = ENCODING.exec(row)?.[0] ?? '';
  const text = row.slice(encoding.length).trim();
  if (encoding === '') return text;
  const isUntold = text === '' ? previous.startsWith(`${BYTES} `) : UNDECODED.test(text) || isDump(encoding, text);
  return isUntold ? `${BYTES} ${encoding.trim()}` : text;
}
