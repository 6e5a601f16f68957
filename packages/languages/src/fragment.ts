// Lines cut out of a file, which may start and end anywhere. No parser can read them, so each line is a statement.
import { cached } from '@asmgold/base';
import type { Local, Statement, Token } from './view.js';

export interface Line {
  number: number;
  text: string;
}

interface Dialect {
  /** The names that a compiler numbers, other than labels. */
  register?: RegExp;
  /** Matches a line's start up to the end of what it writes. */
  written?: RegExp;
  comment?: string;
  /** Lines that say nothing about the code. */
  noise?: RegExp;
}

const SSA = { register: /^%[\w.]+$/, written: /^%[^=]{0,400}=/ };
const DIALECTS: Record<string, Dialect> = {
  ptx: {
    register: /^%[a-z]{1,2}\d+$/,
    written: /^(?:@!?%\w+ )?[a-z][\w.:]* (?:\{[^}]{0,2000}\}|\(?%\w+(?:\|%\w+)?\)?),/,
    comment: '//',
    noise: /^\.(?:loc|file|version) |^\.reg [.\w]+ %\w+<\d+>;$/,
  },
  llvm: { ...SSA, comment: ';' },
  mlir: { ...SSA, comment: '//' },
  gnu: { noise: /^\.(?:loc|file|ident) / },
};

const WORDS = /"(?:[^"\\]|\\.){0,2000}"|%[\w.]+|[\w$.]+(?:::[\w.]+)*|\/\/|\s+|./gs;
/** Signs that a function has ended or begun. A count of registers changes whenever they are renumbered. */
const BOUNDARY = /^(?:[{}]\s*$|define |\s*\.reg\s[.\w\s]{1,20}%\w+<)/;
const LABEL = /^(?:\$L|\.L|L?BB)[\w$]*\d$/;

/** With one spelling of blanks, and no comment. */
function wordsOf(text: string, { comment }: Dialect): string[] {
  const words = (text.match(WORDS) ?? []).map((word) => (word.trim() === '' ? ' ' : word));
  if (comment !== undefined && words.includes(comment)) words.length = words.indexOf(comment);
  while (words.at(-1) === ' ') words.pop();
  return words[0] === ' ' ? words.slice(1) : words;
}

/**
 * A name may be renamed only where both its definition and a use are in sight. The other end of any
 * other name lies in lines that did not change, so a new name there is a real change.
 */
export function readFragment(lines: Line[], language: string): Statement[] {
  const dialect = DIALECTS[language] ?? {};
  let locals = new Map<string, Local>();
  const [defined, used] = [new Set<Local>(), new Set<Local>()];
  function mention(text: string, role: Token['role'], defines: boolean): Token {
    const local = cached(locals, text, () => ({ name: text, type: '' }));
    (defines ? defined : used).add(local);
    return { text, role, local, defines };
  }

  const statements: Statement[] = [];
  for (const { number, text } of lines) {
    if (BOUNDARY.test(text)) locals = new Map();
    const words = wordsOf(text, dialect);
    const line = words.join('');
    if (line === '' || dialect.noise?.test(line)) continue;
    const writtenEnd = dialect.written?.exec(line)?.[0].length ?? 0;
    let offset = 0;
    const tokens = words.map((word, index): Token => {
      offset += word.length;
      if (LABEL.test(word)) return mention(word, 'label', index === 0 && words[1] === ':');
      if (dialect.register?.test(word)) return mention(word, 'register', offset <= writtenEnd);
      return { text: word, role: /^\d/.test(word) ? 'literal' : 'plain' };
    });
    statements.push({ line: number, tokens });
  }
  const isInSight = ({ local }: Token) => !local || (defined.has(local) && used.has(local));
  return statements.map(({ line, tokens }) => ({
    line,
    tokens: tokens.map((token) => (isInSight(token) ? token : { text: token.text, role: token.role })),
  }));
}
