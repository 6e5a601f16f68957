import { cached, InputError } from '@asmgold/base';
import { BANNERS } from '@asmgold/filters/syntax/banners';
import { refuseDamagedText, sampleOf } from './listing/split.js';
import type { Document, Item, Language, Statement, Token } from './view.js';

const MARKS = [
  ...Object.values(BANNERS),
  // What is left of MSVC, ca65 and IAR once the filters have taken their banners.
  /^[^\s;]{1,4096}[ \t]+(?:PROC|ENDP|SEGMENT)\b/m,
  /^[\dA-F]{6}r? \d|^[ \t]+\.(?:setcpu|fopt)\b/m,
  /^\/\/ IAR |^[ \t]+SECTION `|^[ \t]+RSEG /m,
];

/** Runs of blanks count as one, up to the first quote: we cannot tell where this dialect's strings end. */
function squeezeBlanks(line: string): string {
  const quote = line.search(/['"]/);
  const end = quote === -1 ? line.length : quote;
  return (line.slice(0, end).replace(/[ \t]+/g, ' ') + line.slice(end)).trimEnd();
}

/** The whole text as one function. Nothing in it is taken for churn but blanks. */
export function readAsText(source: string, file: string | undefined, plainBecause: string): Document {
  refuseDamagedText(source, file);
  const lines = source.split('\n').map(squeezeBlanks);
  // A blank line ends a statement that a backslash carried on.
  const counts = (line: string, index: number) => line !== '' || lines[index - 1]?.endsWith('\\');
  const words = new Map<string, Token>();
  const tokenOf = (text: string) => cached(words, text, (): Token => ({ text, role: 'plain' }));
  const body = lines.flatMap((line, index): Statement[] =>
    counts(line, index) ? [{ line: index + 1, tokens: line.split(/\b/).map(tokenOf) }] : [],
  );
  if (body.length === 0) throw new InputError('holds no assembly', { file, line: 1, column: 1 });
  const print = () => `${lines.filter(counts).join('\n')}\n`;
  const item: Item = {
    kind: 'function',
    name: '(listing)',
    plainBecause,
    header: [],
    body,
    lines: [body[0]!.line, body.at(-1)!.line],
  };
  return { modules: [{ items: [item], unseen: ['structure'] }], print };
}

/** For assembly that has no reader. */
export const text: Language = {
  name: 'text',
  extensions: ['.lst', '.cod'],
  recognizes: (source) => MARKS.some((mark) => mark.test(sampleOf(source))),
  read: (source, { file }) => readAsText(source, file, 'its dialect has no reader'),
};
