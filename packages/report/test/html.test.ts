import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { measureChurn } from '../src/html/churn.js';
import { sideBySide } from '../src/html/page/sides.js';
import { tokenize } from '../src/html/page/tokens.js';
import { RULE_MEANINGS } from '../src/html/rules.js';
import { renderDiff } from '../src/index.js';
import { added, file, hunk, item, result, rounding } from './results.js';

const raw = (count) => [hunk([' ret;', ...Array(count).fill('-ret;')])];

test('each raw line is counted once, and as churn only where a verdict says so', () => {
  const functions = [
    { ...rounding('edited'), raw: raw(10) },
    { ...added('fresh', 3), raw: raw(5) },
    item('proved', 'equivalent', { raw: raw(20) }),
    item('renumbered', 'renamed', { raw: raw(40) }),
  ];
  expect(measureChurn([file(functions, { raw: raw(2) })])).toEqual({
    review: 7,
    incidental: 8,
    equivalent: 20,
    renamed: 42,
  });
  const unexplained = file([], { verdict: 'changed', raw: raw(4) });
  expect(measureChurn([unexplained])).toEqual({ review: 4, incidental: 0, equivalent: 0, renamed: 0 });
});

test('an edited statement faces its partner', () => {
  const rows = ['-gone', '-old*', '+new*', '+extra', ' same', '-a', '+b'].map((line) => ({
    mark: line[0],
    text: line.slice(1),
    edits: line.endsWith('*') ? [[0, 3]] : undefined,
  }));
  const pairs = sideBySide(rows).map((pair) => `${pair.old?.text ?? ''}|${pair.new?.text ?? ''}`);
  expect(pairs).toEqual(['gone|', 'old*|new*', '|extra', 'same|same', 'a|b']);
});

test.each([
  ['@!%p1 ld.global.f32 %f1, [a+4]; // x', 'register opcode modifier modifier register name literal comment'],
  ['mov.u32 %r1, %tid.x;', 'opcode modifier register register'],
  ['$L__BB0_2:', 'name'],
  ['\tjne .L5', 'opcode name'],
  ['%3 = add nsw i32 %1, 2', 'register opcode name name register literal'],
])('the tokens of %s', (line, kinds) => {
  const tokens = tokenize(line);
  expect(tokens.map(({ text }) => text).join('')).toBe(line);
  expect(tokens.flatMap(({ kind }) => (kind === 'plain' ? [] : kind)).join(' ')).toBe(kinds);
});

test("the input cannot end the page's data", async () => {
  const name = '</script><!--<script>';
  const html = await renderDiff(result(file([rounding(name)])), 'html');
  expect(html.match(/<\/?script|<!--/g)).toEqual(['<script', '</script', '<script', '</script']);
  expect(JSON.parse(html.match(/id="page">(.*)<\/script>/)[1]).entries[0].symbol).toBe(name);
});

test('every family of rules that the manual lists is explained', () => {
  const page = readFileSync(new URL('../../../docs/verdicts.md', import.meta.url), 'utf8');
  const rows = page.slice(page.indexOf('| Family')).split('\n\n')[0].split('\n').slice(2);
  expect([...RULE_MEANINGS.keys()].sort()).toEqual(rows.map((row) => row.split('|')[1].trim()).sort());
});
