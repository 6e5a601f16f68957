import type { Item, Local, Statement, Token } from '../view.js';

const tokenOf = (text: string): Token => ({ text, role: /^(?:\$?\d|")/.test(text) ? 'literal' : 'plain' });
const ASCII = Array.from({ length: 128 }, (_, code) => tokenOf(String.fromCharCode(code)));

/** A piece that stands for itself. */
export function plain(text: string): Token {
  return (text.length === 1 && ASCII[text.charCodeAt(0)]) || tokenOf(text);
}

export const reference = (name: string): Token => ({ text: name, role: 'symbol', refers: true });

export function mention(local: Local, defines = false): Token {
  return { text: local.name, role: local.type === 'label' ? 'label' : 'register', local, defines };
}

/** A fact that the text shows only by its layout. It is compared and reported, but is no part of the normal form. */
export const remark = (line: number, words: string, subject: Token): Statement => ({
  line,
  tokens: [plain(`(${words} `), subject, plain(')')],
});

/** Stands for a name that belongs to other items, so that what mentions it depends on them. */
export function aliasItem(name: string, owners: Item[], line: number): Item {
  const body = owners.map((owner) => remark(line, 'defined in', reference(owner.name)));
  return { kind: 'declaration', name, incidental: true, header: [], body, lines: [line, line] };
}

/** Gives `name`, then `name#2` and so on. */
export function uniqueNames(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  };
}

export function lineRange(header: Statement[], body: Statement[]): Item['lines'] {
  const range: Item['lines'] = [Infinity, 0];
  for (const { line } of header.concat(body)) {
    range[0] = Math.min(range[0], line);
    range[1] = Math.max(range[1], line);
  }
  return range;
}

const [OPENING, BETWEEN, CLOSING] = [' /* ', ' ', ' */'].map((text): Token => ({ text, role: 'plain', quiet: true }));

/** An encoding, as the normal form prints it after its instruction. */
export function quiet(parts: Token[]): Token[] {
  const tokens: Token[] = [];
  for (const part of parts) tokens.push(tokens.length === 0 ? OPENING! : BETWEEN!, part);
  tokens.push(CLOSING!);
  return tokens;
}
