// Hunks must read as correct code however the flow was restructured: the old side with the hunks applied does what the
// new side does.
import { expect, test } from 'vitest';
import { Random } from '../../../test/soundness/random.js';
import { normalize } from '../src/index.js';
import { MUTATIONS, mutate } from './mutations.js';
import { applied, diff, fixture, kernel, ptxModule } from './support.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 150);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);
const COMPILERS = ['clang-19', 'clang-23', 'nvrtc-12.0', 'nvrtc-13.3'];
const VARIABLES = ['%r1', '%r2', '%r3'];
const LABELS = ['A', 'B', 'C'];
const START = ['mov.u32 %r1, %tid.x;', 'mov.u32 %r2, 0;', 'mov.u32 %r3, 0;'];
const MOST_BRANCHES = 30;

/** A few lines that stand by themselves. Their temporaries are numbered from `first`. */
function snippet(random, first) {
  const [x, y, label] = [random.pick(VARIABLES), random.pick(VARIABLES), random.pick(LABELS)];
  const [n, t, u, p] = [random.below(4), `%r${first}`, `%r${first + 1}`, `%q${first}`];
  return random.pick([
    [`add.s32 ${x}, ${y}, ${n};`],
    [`mov.u32 ${x}, ${random.pick([y, n])};`],
    [`xor.b32 ${t}, ${y}, ${n};`, `add.s32 ${x}, ${x}, ${t};`],
    [`add.s32 ${t}, ${y}, ${n};`, `add.s32 ${u}, ${t}, 2;`, `st.global.u32 [%rd1+${4 * n + 4}], ${u};`],
    [`st.global.u32 [%rd1+${4 * n + 4}], ${x};`],
    [`ld.global.u32 ${t}, [%rd1+${4 * n + 4}];`, `xor.b32 ${x}, ${y}, ${t};`],
    [`setp.lt.s32 ${p}, ${x}, ${n};`, `selp.b32 ${x}, ${y}, ${n}, ${p};`],
    [`setp.lt.s32 ${p}, ${x}, ${3 * n};`, `@${p} bra ${label};`],
    [`setp.lt.s32 ${p}, ${x}, ${y};`, `@${p} bra ${label};`, random.pick([`bra.uni ${random.pick(LABELS)};`, 'ret;'])],
  ]);
}

/** Each changes the lines about `at`, as a compiler or an author might. */
const EDITS = [
  (lines, at, random) => lines.splice(random.below(lines.length), 0, ...lines.splice(at, 1 + random.below(4))),
  (lines, at) => lines.splice(at + 1, 0, ...lines.splice(at, 1)),
  (lines, at) => lines[at].endsWith(';') && lines.splice(at, 1),
  (lines, at, random, fresh) => lines.splice(at, 0, ...snippet(random, fresh)),
  (lines, at, random) => lines.splice(at, 1, lines[at].replace(/%r[123]\b/, random.pick(VARIABLES))),
  (lines, at, random) => lines.splice(at, 1, lines[at].replace(/(?<= )\d;/, `${random.below(4)};`)),
  ...[
    (text, random) => text.replace(/(?<=bra\S* )[ABC]/, random.pick(LABELS)),
    (text) => text.replace(/lt(.*)\n@(\S+) bra (\w);/, 'ge$1\n@!$2 bra $3;'),
    (text, _, fresh) => text.replace(/lt(.*)\n@(\S+) bra (\w);/, `ge$1\n@$2 bra N${fresh};\nbra.uni $3;\nN${fresh}:`),
    (text) =>
      text.replace(
        /add.s32 (%r\d\d), (\S+), (\d);\nadd.s32 (\S+), \1, 2;/,
        (_, __, y, n, u) => `add.s32 ${u}, ${y}, ${+n + 2};`,
      ),
    (text) => text.replace(/%r[23]\b/g, (name) => (name === '%r2' ? '%r3' : '%r2')),
  ].map(
    (edit) => (lines, at, random, fresh) => lines.push(...edit(lines.splice(at).join('\n'), random, fresh).split('\n')),
  ),
];

function pairOf(seed) {
  const random = new Random(seed);
  const snippets = Array.from({ length: 10 }, (_, at) => snippet(random, 10 + 2 * at));
  for (const label of LABELS) snippets.splice(random.below(snippets.length), 0, [`${label}:`]);
  const oldLines = snippets.flat();
  const newLines = [...oldLines];
  for (let count = 1 + random.below(5); count > 0; count--)
    random.pick(EDITS)(newLines, random.below(newLines.length), random, 40 + 2 * count);
  const end = VARIABLES.map((name) => `st.global.u32 [%rd1+20], ${name};`);
  // The reader drops a label that nothing names, so no hunk could remove it.
  const isNamed = (line, _, lines) => !line.endsWith(':') || lines.some((it) => it.endsWith(` ${line.slice(0, -1)};`));
  return [oldLines, newLines].map((lines) =>
    ptxModule(kernel('k', ['.reg .pred %q<99>;', ...START, ...lines.filter(isNamed), ...end].join('\n'))),
  );
}

/** The stores of one thread up to some number of branches, and whether it read a register that nothing had written. */
function interpret(text, thread) {
  const lines = text.slice(text.indexOf('ld.param')).split('\n').slice(1);
  const [registers, memory, stores] = [new Map([['%tid.x', thread]]), new Map(), []];
  let readsUnwritten = false;
  const read = (operand) => {
    if (operand[0] === '%' && !registers.has(operand)) readsUnwritten = true;
    return operand[0] === '%' ? (registers.get(operand) ?? 0) : Number(operand);
  };
  const OPERATIONS = {
    mov: (x) => x,
    add: (x, y) => (x + y) | 0,
    xor: (x, y) => x ^ y,
    'setp.lt': (x, y) => Number(x < y),
    'setp.ge': (x, y) => Number(x >= y),
    selp: (x, y, p) => (p ? x : y),
  };
  for (let [at, branches, steps] = [0, 0, 0]; branches < MOST_BRANCHES && steps < 5000; at++, steps++) {
    const [first, target, ...rest] = lines[at].split(/[\s,;]+/).filter(Boolean);
    const operation = first?.replace(/\.\w+$/, '');
    const jump = (label) => {
      expect(
        lines.filter((line) => line === `${label}:`),
        text,
      ).toHaveLength(1);
      at = lines.indexOf(`${label}:`);
    };
    if (first === 'ret') return { stores, readsUnwritten };
    if (first?.[0] === '@') {
      branches++;
      if (read(first.replace(/@!?/, '')) !== Number(first[1] === '!')) jump(rest[0]);
    } else if (operation === 'bra') jump(target);
    else if (operation === 'ld.global') registers.set(target, memory.get(rest[0]) ?? thread);
    else if (operation === 'st.global') stores.push([target, memory.set(target, read(rest[0])).get(target)]);
    else if (operation in OPERATIONS) registers.set(target, OPERATIONS[operation](...rest.map(read)));
  }
  return { stores: stores.slice(0, MOST_BRANCHES), readsUnwritten };
}

test('code with jumps, loops and reused registers, edited at random, stores what the new side does', () => {
  let compared = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
    const [oldText, newText] = pairOf(seed);
    const [changed] = diff(oldText, newText, { run: false, census: false }).functions;
    if (changed.verdict !== 'changed') continue;
    const shown = applied(oldText, changed);
    for (const thread of [0, 1, 2, 7]) {
      const wanted = interpret(newText, thread);
      if (wanted.readsUnwritten) continue;
      expect(interpret(shown, thread).stores, `seed ${seed}\n${shown}\n${newText}`).toEqual(wanted.stores);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(RUNS);
}, 0);

const REGISTERS = '.reg .pred %p<999>; .reg .b16 %rs<999>; .reg .b32 %r<999>, %f<999>; .reg .b64 %rd<999>, %fd<999>;';
const hasOtherCode = ({ reasons }) => reasons.some(({ kind }) => kind === 'code');

test('a fixture from another compiler, mutated, is proved from its hunks', () => {
  const changedIn = (oldText, newText) =>
    diff(oldText, newText, { run: false, census: false }).functions.filter(hasOtherCode);
  let checked = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS / 15; seed++) {
    const random = new Random(seed);
    const name = random.pick(['arithmetic', 'control', 'memory', 'showcase']);
    const [oldText, compiled] = random
      .permute(COMPILERS)
      .slice(0, 2)
      .map((compiler) => normalize(fixture(`${compiler}/${name}`)));
    // Another target can give a loop two entries, which the prover refuses.
    const mutation = random.pick(Object.keys(MUTATIONS).filter((it) => it !== 'target'));
    const newText =
      mutate(compiled, mutation, (choices) => choices[random.below(choices.length || 1)])?.mutant ?? compiled;
    const changed = changedIn(oldText, newText);
    const shown = applied(oldText, { hunks: changed.flatMap(({ hunks }) => hunks) })
      .replace(/^\t\.reg .*<\d+>;$/gm, '')
      .replace(/^\{$/gm, `{ ${REGISTERS}`);
    expect(
      changedIn(shown, newText).map((it) => it.name),
      `seed ${seed}`,
    ).toEqual([]);
    checked += changed.length;
  }
  expect(checked).toBeGreaterThan(RUNS / 15);
}, 0);
