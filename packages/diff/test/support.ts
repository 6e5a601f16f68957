import { readFileSync } from 'node:fs';
import { diffTexts } from '../src/index.js';

export const fixture = (name) => readFileSync(new URL(`../../../fixtures/ptx/${name}.ptx`, import.meta.url), 'utf8');

export const diff = (before, after, options?) =>
  diffTexts({ file: 'old', text: before }, { file: 'new', text: after }, options);

/** Replaces the first match, which must exist. */
export function edited(text: string, from: string | RegExp, to: string): string {
  const result = text.replace(from, to);
  if (result === text) throw new Error(`nothing matches ${from}`);
  return result;
}

export const ptxModule = (...items) => `.version 8.0\n.target sm_80\n.address_size 64\n${items.join('\n')}\n`;

const REGISTERS = '.reg .pred %p<9>; .reg .b32 %r<99>; .reg .b64 %rd<9>; .reg .f32 %f<9>;';

/** Its statements find an address in `%rd1`. */
export const kernel = (name, statements, tuning = '') =>
  `.visible .entry ${name}(.param .u64 out)\n${tuning}\n{\n${REGISTERS}\nld.param.u64 %rd1, [out];\n${statements.replaceAll('; ', ';\n')}\nret;\n}`;

export const func = (name, statements) => `.func ${name}()\n{\n${REGISTERS}\n${statements}\nret;\n}`;

export const itemsOf = (file) => file.items.concat(file.functions);

export const verdictsOf = (file) => Object.fromEntries(itemsOf(file).map(({ name, verdict }) => [name, verdict]));

export const markedRows = (file) =>
  itemsOf(file).flatMap(({ hunks }) => hunks.flatMap(({ rows }) => rows.filter(({ mark }) => mark !== ' ')));

export const markedLines = (file) =>
  markedRows(file).map(({ mark, segments }) => mark + segments.map(({ text }) => text).join(''));

/** The lines of `after` that `before` does not have. */
export function newLines(before, after) {
  const known = new Set(before.split('\n'));
  return after.split('\n').filter((line) => !known.has(line));
}

/** The old text with a function's hunks applied. Each statement has a line of its own. */
export function applied(text, { hunks }) {
  const lines = text.split('\n').map((line) => [line]);
  for (const { oldStart, rows } of hunks) {
    let at = oldStart - 1;
    for (const { mark, oldLine, segments, inHeader } of rows) {
      at = oldLine ?? at;
      // A body's first statement follows its brace.
      if (mark === '+' && !inHeader && lines[at]?.[0] === '{') at++;
      if (mark === '-') lines[at - 1][0] = '';
      if (mark === '+') lines[at - 1].push(segments.map(({ text }) => text).join(''));
    }
  }
  return lines.flat().join('\n');
}

/** `<old|new>` marks where the sides differ. Each statement gets a line. */
export const bothSidesOf = (template) =>
  ['$1', '$2'].map((side) => template.replace(/<([^|<>]*)\|([^|<>]*)>/g, side).replaceAll(';', ';\n'));
