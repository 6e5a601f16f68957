import fc from 'fast-check';

/** Marks and directives that mean one thing on one target and another on the next. */
const TAILS = [
  '; nop',
  ' # 1',
  ' @ 1',
  ' // 1',
  ' ; .byte 1',
  ' /* 1 */ + 1',
  ' %% nop',
  ' # /*',
  ' ## 2',
  '+4',
  ', 1',
];
const HEADS = ['# ', '@ ', '; ', '// ', '/* */ ', '1: ', '.loc 1 1 ; ', '.ident "a" ; ', '.Lfresh: '];
const LINES = [
  ...[
    '.text',
    '.data',
    '.previous',
    '.byte 1',
    'nop',
    '.p2align 5',
    '/*',
    '*/',
    '1:',
    '.end',
    '.text 1',
    '.thumb',
    '.arm',
  ],
  ...['.code32', '.option norvc', '.section .debug_info', '.section .debug_str,"a"', '.section .rodata', '.globl .LC0'],
];

const WORD = /[\w.$]+/g;
type Edit = (lines: string[], at: number, other: number, choice: number) => unknown;
const pick = <T>(values: T[], choice: number) => values[choice % values.length];

function replaceWord(lines: string[], at: number, choice: number, replacement: (word: string) => string): void {
  const word = pick([...lines[at].matchAll(WORD)], choice);
  if (word)
    lines[at] = lines[at].slice(0, word.index) + replacement(word[0]) + lines[at].slice(word.index + word[0].length);
}

/** None moves a whole symbol, so an object that differs after one differs in more than its order. */
const EDITS: Edit[] = [
  (lines, at) => lines.splice(at, 1),
  (lines, at, other) => lines.splice(at, 0, lines[other]),
  (lines, at) => lines.splice(at, 2, lines[at + 1] ?? '', lines[at]),
  (lines, at, _, choice) => lines.splice(at + (choice % 9), 0, ...lines.splice(at, 1)),
  (lines, at) => lines.splice(at, 2, `${lines[at]} ; ${lines[at + 1] ?? ''}`),
  (lines, at, _, choice) => lines.splice(at, 1, lines[at] + pick(TAILS, choice)),
  (lines, at, _, choice) => lines.splice(at, 1, pick(HEADS, choice) + lines[at]),
  (lines, at, _, choice) => lines.splice(at, 0, `\t${pick(LINES, choice)}`),
  (lines, at, other, choice) =>
    replaceWord(lines, at, choice, (word) => pick(lines[other].match(WORD) ?? [word], choice >> 4)),
  (lines, at, _, choice) =>
    replaceWord(lines, at, choice, (word) => word.replace(/\d+/, (digits) => `${Number(digits) + 1}`)),
  (lines, at, _, choice) => replaceWord(lines, at, choice, (word) => `"${word}"`),
];

/** A text with one or two small edits. */
export function mutantsOf(text: string): fc.Arbitrary<string> {
  // Most of a text with debug data is debug data, where few edits tell anything.
  const all = text.split('\n');
  const debug = all.findIndex((line) => /^\s*\.section\s+\.debug[_$](?!cmds)/.test(line));
  const places = [...all.keys()].filter((at) => debug === -1 || at <= debug || at > all.length - 16 || at % 32 === 0);
  const number = fc.noBias(fc.nat());
  return fc
    .array(fc.tuple(fc.constantFrom(...EDITS), number, number, number), { minLength: 1, maxLength: 2 })
    .map((edits) => {
      const lines = text.split('\n');
      for (const [edit, at, other, choice] of edits)
        edit(lines, places[at % places.length] % lines.length, other % lines.length, choice);
      return lines.join('\n');
    });
}
