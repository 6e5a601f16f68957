// The filters take any text, so what went wrong on the way to them would become a golden.
import { isUtf8 } from 'node:buffer';
import { decodeText, InputError, positionAt } from '@asmgold/base';

const DAMAGE: [sign: RegExp, cause: string][] = [
  [/^(?:<{7}|>{7})(?: |$)/m, 'holds the markers of a merge conflict'],
  [/^version https:\/\/git-lfs\.github\.com\/spec\//, 'is a git-lfs pointer; `git lfs pull` fetches the file'],
];

export function refuseDamage(text: string, file?: string): void {
  for (const [sign, cause] of DAMAGE) {
    const at = text.search(sign);
    if (at !== -1) throw new InputError(cause, { file, line: positionAt(text, at).line });
  }
}

/** A byte that is not UTF-8 becomes the escape that an assembler reads as that byte: Latin-1's `é` is `\351`. */
export function decodeKeepingBytes(bytes: Uint8Array, file: string): string {
  const text = decodeText(bytes, file);
  if (!text.includes('\uFFFD')) return text;
  const spelled = Buffer.from(bytes)
    .toString('latin1')
    .replace(/[\x80-\xff]+/g, (run) => {
      const held = Buffer.from(run, 'latin1');
      return isUtf8(held) ? run : Array.from(held, (byte) => `\\${byte.toString(8)}`).join('');
    });
  return decodeText(Buffer.from(spelled, 'latin1'), file);
}
