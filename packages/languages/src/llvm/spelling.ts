// Quotes and escapes are only a spelling: `%"yes"`, `%"\79es"` and `%yes` are one name, though `%"7"` is not `%7`.
// A string ends at the next quote, whatever precedes that, and may run over lines.
import { InputError, positionAt } from '@asmgold/base';

const COMMENT_STRING_OR_NUMBER =
  /;[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|([%@$]?)"([^"]*)("?)(?=(:?))|\n|([%@!#])0+(?=\d+\b)/g;
const NEEDS_NO_QUOTES = /^[-A-Za-z$._][-\w$.]*$/;

const escaped = (byte: number) => `\\${byte.toString(16).toUpperCase().padStart(2, '0')}`;

/** As LLVM prints a name. */
function respell(content: string): string {
  return content.replace(/\\([\da-fA-F]{2})|\\\\?|[^ -~\ufffd]+/g, (text, hex: string | undefined) => {
    if (hex === undefined)
      return text[0] === '\\' ? '\\\\' : Array.from(new TextEncoder().encode(text), escaped).join('');
    const byte = Number.parseInt(hex, 16);
    if (byte === 0x5c) return '\\\\';
    return byte < 32 || byte > 126 || byte === 0x22 ? escaped(byte) : String.fromCharCode(byte);
  });
}

/** The text with one spelling for each name and string. Lines keep their numbers. */
export function withOneSpelling(text: string, file: string | undefined): string {
  let owedLines = 0;
  return text.replace(
    COMMENT_STRING_OR_NUMBER,
    (
      whole,
      sigil: string,
      content: string | undefined,
      closer: string,
      colon: string,
      numbered: string | undefined,
      at: number,
    ) => {
      if (whole === '\n' && owedLines > 0) {
        const lineEnds = '\n'.repeat(owedLines + 1);
        owedLines = 0;
        return lineEnds;
      }
      if (content === undefined) return numbered ?? whole;
      if (closer === '') throw new InputError('this string is never closed', { file, ...positionAt(text, at) });
      if (content.includes('\n')) owedLines += content.split('\n').length - 1;
      const name = respell(content);
      return (sigil !== '' || colon !== '') && NEEDS_NO_QUOTES.test(name) ? sigil + name : `${sigil}"${name}"`;
    },
  );
}
