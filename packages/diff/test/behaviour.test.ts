import { readdirSync, readFileSync } from 'node:fs';
import { differingElements, runPtx } from '@asmgold/execute';
import { describe, expect, test } from 'vitest';
import { diffResult, diffShare, isAccepted, levelOf, mergeShares } from '../src/index.js';
import { diff, edited, fixture, ptxModule } from './support.js';

const read = (path) => readFileSync(new URL(`verdicts/${path}`, import.meta.url), 'utf8');
const names = (verdict) => readdirSync(new URL(`verdicts/${verdict}`, import.meta.url));
const sidesOf = (path) => [read(`${path}/old.ptx`), read(`${path}/new.ptx`)];
const behaviourOf = (old, now, options?, name = 'k') =>
  diff(old, now, options).functions.find((it) => it.name === name).behaviour;

function expectReplay([old, now], { launches }) {
  const [first, second] = [runPtx(old, launches.old), runPtx(now, launches.new)];
  expect(first.status).toBe('finished');
  const differs = ([name, output]) =>
    second.outputs.has(name) && !differingElements(output, second.outputs.get(name)).next().done;
  expect(second.status !== 'finished' || first.printed !== second.printed || [...first.outputs].some(differs)).toBe(
    true,
  );
}

const NOT_DIFFERS = {
  'acquire-to-relaxed': 'unknown',
  'call-list-swapped': 'unknown',
  'clock-reads-merged': 'unknown',
  'load-across-fence': 'unknown',
  'shared-to-global-scratch': 'unknown',
  'unused-volatile-load-removed': 'unknown',
  'volatile-dropped-in-spin': 'unknown',
  'wgmma-read-above-wait': 'unknown',
  'div-approx': 'rounding',
  'float-add-reassociated': 'rounding',
  'mul-add-to-fma': 'rounding',
  'round-rn-rz': 'rounding',
  'maxntid-value': 'proved',
  'minnctapersm-value': 'proved',
  'unused-parameter-widened': 'proved',
};

test.each(names('changed'))('a real change gets its answer, and a witness replays: %s', (name) => {
  const sides = sidesOf(`changed/${name}`);
  const behaviour = behaviourOf(...sides);
  expect(behaviour.kind).toBe(NOT_DIFFERS[name] ?? 'differs');
  if (behaviour.kind === 'differs') expectReplay(sides, behaviour);
});

test.each(names('equivalent'))('runs agree with the prover on %s', (name) => {
  const kind = behaviourOf(...sidesOf(`equivalent/${name}`), { proofBudget: 1 })?.kind;
  expect([undefined, 'tested', 'rounding']).toContain(kind);
});

/** Each thread below `n` has its element of `x` in %f1, and stores %f2 to `y`. */
const map = (statements, { name = 'k', tuning = '', above = '', extra = '' } = {}) =>
  ptxModule(
    above,
    `.visible .entry ${name}(.param .u64 x, .param .u64 y, .param .u32 n${extra})`,
    tuning,
    `{ .reg .pred %p<4>; .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .f32 %f<9>;
    ld.param.u64 %rd1, [x]; ld.param.u64 %rd2, [y]; ld.param.u32 %r1, [n]; mov.u32 %r2, %tid.x;
    setp.ge.s32 %p1, %r2, %r1; @%p1 bra DONE;
    mul.wide.u32 %rd3, %r2, 4; add.s64 %rd4, %rd1, %rd3; add.s64 %rd5, %rd2, %rd3; ld.global.f32 %f1, [%rd4];
    ${statements};
    st.global.f32 [%rd5], %f2;
    DONE: ret; }`.replace(/; */g, ';\n'),
  );

const DOUBLE = 'add.rn.f32 %f2, %f1, %f1';
const TWICE =
  'mul.rn.f32 %f2, %f1, 2.0; add.rn.f32 %f3, %f1, %f1; setp.eq.f32 %p2, %f3, 7.0; selp.f32 %f2, %f3, %f2, %p2';
/** The same as TWICE, in a way that no rule sees. */
const SWAPPED = edited(TWICE, '%f3, %f2, %p2', '%f2, %f3, %p2');

describe('the same body', () => {
  test.each([
    ['a new name', { name: '_ZN2ns1kEPfS0_i' }],
    ['a parameter that nothing reads', { extra: ', .param .u64 scratch' }],
    ['launch bounds', { tuning: '.maxntid 128' }],
  ])('is proved under %s', (_, change) => {
    const file = diff(map(DOUBLE), map(DOUBLE, change));
    expect(file.functions).toMatchObject([{ verdict: 'changed', behaviour: { kind: 'proved', assumes: [] } }]);
    expect([isAccepted(file, 'equivalent'), isAccepted(file, 'proved')]).toEqual([false, true]);
  });

  test('is not proved where no launch suits both sides', () => {
    const behaviour = behaviourOf(map(DOUBLE, { tuning: '.reqntid 32' }), map(DOUBLE, { tuning: '.reqntid 64' }));
    expect(behaviour).toMatchObject({ kind: 'differs', launches: { old: { block: [32] }, new: { block: [64] } } });
  });

  test('is not proved where its parameters trade places', () => {
    const now = edited(map(DOUBLE), '.param .u64 x, .param .u64 y', '.param .u64 y, .param .u64 x, .param .u8 z');
    expect(behaviourOf(map(DOUBLE), now).kind).toBe('differs');
  });
});

test('tested needs every marked statement to have run', () => {
  const rare = (statement) =>
    `${DOUBLE}; mul.lo.s32 %r3, %r1, %r1; xor.b32 %r3, %r3, 0x5a5a5a5a; rem.u32 %r3, %r3, 999983; setp.eq.u32 %p2, %r3, 777777; @%p2 ${statement}`;
  expect(behaviourOf(map(TWICE), map(SWAPPED))).toMatchObject({ kind: 'tested' });
  const [old, now] = [map(rare('neg.f32 %f2, %f2')), map(rare('abs.f32 %f2, %f2'))];
  const lineOf = (text, word) => text.split('\n').findIndex((line) => line.includes(word)) + 1;
  expect(behaviourOf(old, now)).toMatchObject({
    kind: 'unknown',
    unreached: { old: [lineOf(old, 'neg.f32')], new: [lineOf(now, 'abs.f32')] },
  });
});

test('a small constant is no rounding, and the witness says what it needs', () => {
  const normalized = (epsilon) =>
    map(`fma.rn.f32 %f3, %f1, %f1, ${epsilon}; rsqrt.approx.f32 %f3, %f3; mul.rn.f32 %f2, %f1, %f3`);
  const behaviour = behaviourOf(normalized('1e-14'), normalized('1e-15'));
  expect(behaviour).toMatchObject({
    kind: 'differs',
    needs: ['very small data'],
    difference: { kind: 'value', output: 'arg1', type: 'f32' },
  });
  expect(behaviour.difference.storedBy.new.text).toContain('st.global.f32');
});

test('a size that is one off is found with a plain, small launch', () => {
  const behaviour = behaviourOf(map(DOUBLE), edited(map(DOUBLE), 'setp.ge', 'setp.gt'));
  expect(behaviour).toMatchObject({
    needs: [],
    launch: '<<<1, 32>>>(arg0: f32[16] in -1..1, arg1: f32[16], 16)',
    difference: { status: 'fault' },
  });
});

test('a side that never ends is a witness', () => {
  expect(behaviourOf(map(DOUBLE), map(`${DOUBLE}; SPIN: @!%p1 bra SPIN`)).difference.status).toBe('limit');
});

describe("the user's launch", () => {
  const secret = (value) =>
    map(`mul.lo.s32 %r3, %r1, 7919; setp.eq.u32 %p2, %r3, ${7919 * 4321}; selp.f32 %f2, ${value}, %f1, %p2`);
  const launch = (n) => ({
    grid: [1],
    block: [32],
    args: [{ buffer: 'x' }, { buffer: 'y' }, n],
    buffers: { x: { type: 'f32', length: 32 }, y: { type: 'f32', length: 32 } },
  });

  test('is tried first', () => {
    const behaviour = behaviourOf(secret('1.0'), secret('2.0'), { launches: [launch({ s32: 4321 })] });
    expect(behaviour).toMatchObject({ kind: 'differs', difference: { output: 'y', values: { old: '1', new: '2' } } });
  });

  test('keeps an argument to its marks', () => {
    const roundedUp = edited(map(DOUBLE), 'mov.u32 %r2', 'add.s32 %r1, %r1, 3;\nand.b32 %r1, %r1, -4;\nmov.u32 %r2');
    expect(behaviourOf(map(DOUBLE), roundedUp).needs).toEqual(['an integer that is no multiple of 16']);
    expect(behaviourOf(map(DOUBLE), roundedUp, { launches: [launch({ s32: 8, multipleOf: 4 })] }).kind).toBe('tested');
    expect(behaviourOf(map(DOUBLE), roundedUp, { hints: { old: { multiples: [16, 16, 16] } } }).kind).toBe('tested');
  });
});

describe('what a kernel reaches', () => {
  const callee = (statements, linkage = '') =>
    `${linkage} .func (.param .b32 r) f(.param .b32 a)\n{ .reg .pred %p<4>; .reg .f32 %f<9>; ld.param.f32 %f1, [a]; ${statements}; st.param.f32 [r], %f2; ret; }`.replace(
      /; */g,
      ';\n',
    );
  const CALL =
    'abs.f32 %f1, %f1; { .param .b32 a; .param .b32 r; st.param.f32 [a], %f1; call (r), f, (a); ld.param.f32 %f2, [r]; } mov.f32 %f2, %f2';
  const kinds = (file) => Object.fromEntries(file.functions.map(({ name, behaviour }) => [name, behaviour.kind]));
  const calling = (linkage) =>
    ['abs.f32 %f2, %f1', 'max.f32 %f2, %f1, %f1'].map((it) => map(CALL, { above: callee(it, linkage) }));

  test('a private function is judged through its callers', () => {
    expect(kinds(diff(...calling('')))).toEqual({ f: 'tested', k: 'tested' });
  });

  test('a function that others may call is run by itself', () => {
    const sides = calling('.visible');
    const file = diff(...sides);
    expect(kinds(file)).toEqual({ f: 'differs', k: 'tested' });
    expectReplay(sides, file.functions[0].behaviour);
  });

  const through = (declaration, space) =>
    map(`mov.u64 %rd6, tile; add.s64 %rd6, %rd6, %rd3; st.${space}.f32 [%rd6], %f1; ld.${space}.f32 %f2, [%rd6]`, {
      above: `.${space} ${declaration};`,
    });

  test.each([
    ['shared', '.align 16 .b8 tile[4096]', 'proved'],
    ['shared', '.align 4 .b8 tile[8192]', 'tested'],
    ['global', '.align 4 .b8 tile[8192]', 'changed'],
  ])('a %s variable that becomes %s passes at %s', (space, declaration, level) => {
    expect(levelOf(diffResult([diff(through('.align 4 .b8 tile[4096]', space), through(declaration, space))]))).toBe(
      level,
    );
  });

  test('an added function never passes', () => {
    expect(levelOf(diff(map(DOUBLE), map(DOUBLE, { above: callee(DOUBLE) })))).toBe('changed');
  });
});

test('a kernel that takes nothing has one launch, and the search ends', () => {
  const counter = (step) =>
    ptxModule(
      '.global .u32 n = 1;',
      `.entry k()\n{ .reg .b32 %r<3>;\nld.global.u32 %r1, [n];\n${step};\nst.global.u32 [n], %r2;\nret; }`,
    );
  expect(behaviourOf(counter('add.s32 %r2, %r1, 1'), counter('add.s32 %r2, %r1, 2')).kind).toBe('differs');
  expect(behaviourOf(counter('brev.b32 %r2, %r1;\nbrev.b32 %r2, %r2'), counter('mov.b32 %r2, %r1')).kind).toBe(
    'tested',
  );
});

test('without runs, or without the steps for them, it is unknown', () => {
  for (const options of [{ run: false }, { runBudget: 1 }])
    expect(behaviourOf(map(TWICE), map(SWAPPED), options).kind).toBe('unknown');
});

test('shares of a file make the same result as the whole', () => {
  const [old, now] = [fixture('clang-19/showcase'), fixture('edited/showcase')];
  const sources = { old: { file: 'old', text: old }, new: { file: 'new', text: now } };
  const shares = [0, 1, 2].map((index) => diffShare(sources, { raw: true }, { index, count: 3 }));
  expect(shares.every(({ entries }) => entries.length > 0)).toBe(true);
  expect(mergeShares(structuredClone(shares))).toEqual(diff(old, now, { raw: true }));
});
