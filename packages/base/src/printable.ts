import { STRAY_RUN, strayByte } from './stray-bytes.js';

// Control characters other than tab, and the marks that reorder text on screen.
const UNPRINTABLE = /[^\P{Cc}\t]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** One line of the user's text, with everything that a terminal would obey, or could not show, spelled out. */
export function printable(text: string): string {
  return text
    .replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replace(STRAY_RUN, (run) => Array.from(run, (char) => `\\x${strayByte(char).toString(16)}`).join(''));
}
