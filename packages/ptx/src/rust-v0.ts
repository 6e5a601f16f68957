// rustc's v0 mangling gives each crate a hash, which follows the compiler's version and the build's flags:
//
//   _RINvCs9ibxFgsnAmv_3lib4swapNtB2_5PointE
//        └ Cs HASH _            └ B OFFSET _ stands for the path at that offset
//
// A hash has no fixed length, so the offsets after it move with it. Finding either takes the grammar, since a letter
// means one thing in a path and another in a type.
import { numbering } from '@asmgold/base';

/** A longer name is left as it is, which bounds the search for each offset. */
const LONGEST = 1 << 15;
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** `_` is 0, `0_` is 1, and so on. */
function encode(value: number): string {
  let digits = '';
  for (let rest = value - 1; rest >= 0; rest = rest < 62 ? -1 : Math.floor(rest / 62))
    digits = DIGITS[rest % 62] + digits;
  return `${digits}_`;
}

const decode = (text: string) =>
  text === '_' ? 0 : 1 + [...text.slice(0, -1)].reduce((value, digit) => value * 62 + DIGITS.indexOf(digit), 0);

const WORDS = {
  hash: /(?:s[\dA-Za-z]*_)?/y,
  offset: /[\dA-Za-z]*_/y,
  index: /[\dA-Za-z]*_/y,
  disambiguator: /(?:s[\dA-Za-z]*_)?/y,
  namespace: /[A-Za-z]/y,
  lifetime: /(?:L[\dA-Za-z]*_)?/y,
  binder: /(?:G[\dA-Za-z]*_)?U?/y,
  value: /n?[\da-f]*_/y,
  /** Its length, after which its text follows. */
  name: /u?(0|[1-9]\d*)_?/y,
};

const PATHS = {
  C: 'hash name',
  M: 'disambiguator path type',
  X: 'disambiguator path type path',
  Y: 'type path',
  N: 'namespace path disambiguator name',
  I: 'path arguments',
  B: 'offset',
};
const each = (letters: string, parts: string) => Object.fromEntries([...letters].map((letter) => [letter, parts]));
const TYPES = {
  ...PATHS,
  ...each('abcdefhijlmnopstuvxyz', ''),
  ...each('SPO', 'type'),
  ...each('RQ', 'lifetime type'),
  A: 'type constant',
  T: 'types',
  F: 'binder abi types type',
  D: 'binder traits lifetime',
};
/** What follows each first letter. */
const CHOICES = {
  path: PATHS,
  type: TYPES,
  argument: { ...TYPES, K: 'constant', L: 'index' },
  constant: { ...each('abcehijlmnostxy', 'value'), p: '', B: 'offset' },
};
/** What is repeated up to an `E`. */
const LISTS = { arguments: 'argument', types: 'type', traits: 'path bindings' };

interface Field {
  kind: 'hash' | 'offset';
  start: number;
  text: string;
}

/** The hashes and the offsets of what follows `_R`. Undefined where it is not in the grammar. */
function fieldsOf(symbol: string): Field[] | undefined {
  const fields: Field[] = [];
  const expected: string[] = ['path'];
  const expect = (parts: string) => expected.push(...parts.split(' ').filter(Boolean).reverse());
  let at = 0;
  const accept = (letter: string) => symbol[at] === letter && ++at > 0;
  for (let part = expected.pop(); part !== undefined; part = expected.pop()) {
    if (part === 'abi') expect(accept('K') && !accept('C') ? 'name' : '');
    else if (part === 'bindings') expect(accept('p') ? 'name type bindings' : '');
    else if (part in LISTS) expect(accept('E') ? '' : `${LISTS[part as keyof typeof LISTS]} ${part}`);
    else if (part in CHOICES) {
      const parts = (CHOICES[part as keyof typeof CHOICES] as Record<string, string>)[symbol[at++] ?? ''];
      if (parts === undefined) return undefined;
      expect(parts);
    } else {
      const pattern = WORDS[part as keyof typeof WORDS];
      pattern.lastIndex = at;
      const [text, length = 0] = pattern.exec(symbol) ?? [];
      if (text === undefined) return undefined;
      if ((part === 'hash' || part === 'offset') && text !== '') fields.push({ kind: part, start: at, text });
      at += text.length + Number(length);
    }
    // The crate that instantiated it may follow.
    if (expected.length === 0 && /[A-Z]/.test(symbol[at] ?? '')) expect('path');
  }
  return at === symbol.length || /[.$]/.test(symbol[at] ?? '') ? fields : undefined;
}

/** Two crates of one name, as two versions of it are, keep two numbers. */
export function renumberRustV0(name: string, number: number): string {
  const prefix = /^__?R(?=[CMXYNI])/.exec(name)?.[0];
  const symbol = name.slice(prefix?.length);
  const fields = prefix && name.length < LONGEST && fieldsOf(symbol);
  if (!fields) return name;
  const ordinalOf = numbering<string>();
  /** Where each field ends, and by how much the text up to there has grown. */
  const growths: [end: number, growth: number][] = [];
  let [result, copied] = ['', 0];
  for (const { kind, start, text } of fields) {
    const target = kind === 'offset' ? decode(text) : 0;
    result += symbol.slice(copied, start);
    if (kind === 'hash') result += `s${encode(number * 62 + ordinalOf(text))}`;
    else result += encode(target + (growths.findLast(([end]) => end <= target)?.[1] ?? 0));
    copied = start + text.length;
    growths.push([copied, result.length - copied]);
  }
  return prefix + result + symbol.slice(copied);
}
