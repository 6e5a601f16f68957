import { readdirSync, readFileSync } from 'node:fs';
import { differingElements, Executable, runPtx } from '@asmgold/execute';
import { describe, expect, test, vi } from 'vitest';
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

describe('agreement is not enough', () => {
  test('where one side no longer stores to a variable', () => {
    const above = '.visible .global .u32 flag;';
    const behaviour = behaviourOf(map(`${DOUBLE}; st.global.u32 [flag], 1`, { above }), map(DOUBLE, { above }));
    expect(behaviour.why).toContain('stores to flag');
  });

  test('where an index of the whole grid becomes signed', () => {
    const old = edited(
      map(DOUBLE),
      'mul.wide.u32 %rd3, %r2',
      'mov.u32 %r3, %ctaid.x;\nmad.lo.s32 %r3, %r3, 1024, %r2;\nmul.wide.u32 %rd3, %r3',
    );
    expect(behaviourOf(old, edited(old, 'mul.wide.u32', 'mul.wide.s32')).why).toContain('now signed');
  });

  test('where a member mask leaves out lanes that take part', () => {
    const shuffled = (mask) => map(`shfl.sync.bfly.b32 %f2, %f1, 1, 31, ${mask}`);
    expect(behaviourOf(shuffled(-1), shuffled(1)).why).toContain('member mask');
    const synced = (mask) => map(`mov.u32 %r3, ${mask}; bar.warp.sync %r3; ${DOUBLE}`);
    expect(behaviourOf(synced(-1), synced(-2)).why).toContain('member mask');
  });

  test('where a register may now be left unwritten', () => {
    const limited = (guard) =>
      map(
        `mul.lo.s32 %r4, %r1, 7919; setp.ne.s32 %p3, %r4, 34217999; ${guard} mov.f32 %f3, 2.0; mul.rn.f32 %f2, %f1, %f3`,
      );
    expect(behaviourOf(limited(''), limited('@%p3')).why).toContain('only under a guard');
  });

  test('where a branch now leads past the writes of registers', () => {
    const old = map(`mov.u32 %r3, %r2; mov.u32 %r4, %r1; TEST: setp.ge.u32 %p2, %r3, %r4; @%p2 bra DONE; ${DOUBLE}`);
    expect(behaviourOf(old, edited(old, '@%p1 bra DONE', '@%p1 bra TEST')).why).toContain('before it writes it');
  });

  test('where the old side races on all the launches that would differ', () => {
    const racy = (factor) =>
      map(
        `setp.lt.u32 %p2, %r2, 40; @!%p2 st.shared.f32 [cell], %f1; selp.f32 %f3, 1.0, ${factor}, %p2; setp.lt.s32 %p3, %r1, 42;
        @%p3 mov.f32 %f3, 1.0; mul.rn.f32 %f2, %f1, %f3; @%p3 mov.f32 %f2, %f1`,
        { above: '.shared .f32 cell;', tuning: '.reqntid 64' },
      );
    const options = { hints: { old: { multiples: [16, 16, 16] } } };
    expect(behaviourOf(racy('2.0'), racy('3.0'), options).why).toContain('the old side races');
  });

  test('where every result is NaN', () => {
    const root = (limit) => map(`min.f32 %f3, %f1, ${limit}; sqrt.rn.f32 %f2, %f3`);
    expect(behaviourOf(root('-1.0'), root('-2.0')).why).toContain('only NaN');
  });

  test('where an entry that no launch reads has changed in a table', () => {
    const lookUp = (last) =>
      map('mov.u64 %rd6, table; add.s64 %rd6, %rd6, %rd3; ld.const.f32 %f2, [%rd6]', {
        above: `.const .f32 table[2000] = {${'1.0, '.repeat(1999)}${last}};`,
      });
    expect(behaviourOf(lookUp('1.0'), lookUp('2.0')).why).toContain('table changed');
  });

  test('where the text that is printed differs beside a change of rounding', () => {
    const printing = (letter, division) =>
      map(
        `div.${division}.f32 %f2, %f1, 3.0; mov.u64 %rd6, text; cvta.global.u64 %rd6, %rd6;
        { .param .b64 a; .param .b64 b; .param .b32 r; st.param.b64 [a], %rd6; st.param.b64 [b], 0; call (r), vprintf, (a, b); } mov.f32 %f2, %f2`,
        {
          above: `.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n.global .b8 text[2] = {${letter}, 0};`,
        },
      );
    expect(behaviourOf(printing(65, 'rn'), printing(66, 'approx')).why).toContain('print other text');
  });

  test('where a small factor hides in the last bit of a bf16', () => {
    const scaled = (factor) =>
      edited(
        map(
          `mul.rn.f32 %f2, %f1, ${factor}; { .reg .b16 %h; cvt.rn.bf16.f32 %h, %f2; st.global.b16 [%rd5], %h; } mov.f32 %f2, %f2`,
        ),
        'st.global.f32 [%rd5], %f2;',
        '',
      );
    expect(behaviourOf(scaled('0.7'), scaled('0.7021')).why).toContain('last bits of arg1');
  });

  test('where the order of threads moves results as far as the change does', () => {
    const appended = (factor) =>
      map(
        `mul.rn.f32 %f2, %f1, ${factor}; atom.global.add.u32 %r3, [count], 1; mul.wide.u32 %rd3, %r3, 4; add.s64 %rd5, %rd2, %rd3`,
        {
          above: '.global .u32 count = 0;',
        },
      );
    expect(behaviourOf(appended('0.7'), appended('0.4')).kind).toMatch(/unknown|differs/);
  });

  test('where only the index of a store is narrowed', () => {
    const strided = (product) =>
      edited(
        map(`${DOUBLE}; ${product}; shl.b64 %rd6, %rd6, 2; add.s64 %rd5, %rd2, %rd6`),
        'setp.ge.s32 %p1, %r2, %r1',
        'setp.ge.s32 %p1, %r2, 16',
      );
    const narrow = 'mul.lo.s32 %r3, %r2, %r1; cvt.s64.s32 %rd6, %r3';
    expect(behaviourOf(strided('mul.wide.s32 %rd6, %r2, %r1'), strided(narrow)).why).toContain('too large to save');
  });
});

test('a huge size is a witness where the old side cannot have wrapped', () => {
  const bounded = (product) => map(`${product}; setp.gt.s64 %p2, %rd6, 0; selp.f32 %f2, %f1, 0.0, %p2`);
  const narrow = 'mul.lo.s32 %r3, %r1, 3; cvt.s64.s32 %rd6, %r3';
  expect(behaviourOf(bounded('mul.wide.s32 %rd6, %r1, 3'), bounded(narrow)).needs).toEqual(['a huge size']);
});

test('an index that is cut to 16 bits is found', () => {
  const indexed = (cut) =>
    edited(
      map(DOUBLE),
      'mov.u32 %r2, %tid.x',
      `mov.u32 %r2, %tid.x;\nmov.u32 %r3, %ctaid.x;\nmov.u32 %r4, %ntid.x;\nmad.lo.s32 %r2, %r3, %r4, %r2${cut}`,
    );
  expect(behaviourOf(indexed(''), indexed(';\ncvt.s32.s16 %r2, %r2')).kind).toBe('differs');
});

describe('a change that needs thousands of threads', () => {
  /** %r2 is the thread's index in the grid. */
  const wide = (statements, index = 'mov.u32 %r3, %ctaid.x') =>
    edited(
      map(statements),
      'mov.u32 %r2, %tid.x',
      `mov.u32 %r2, %tid.x;\n${index};\nmov.u32 %r4, %ntid.x;\nmad.lo.s32 %r2, %r3, %r4, %r2`,
    );

  test.each([
    ['a remainder', 'mov.u32 %r5, %r2', 'rem.u32 %r5, %r2, 5003'],
    ['a clamp', 'min.s32 %r5, %r2, 2000000', 'min.s32 %r5, %r2, 7000'],
    ['a bound on the thread', ...['lt', 'le'].map((it) => `setp.${it}.s32 %p2, %r2, 9001; selp.b32 %r5, 1, 0, %p2`)],
    ['a bound on the block', ...['lt', 'le'].map((it) => `setp.${it}.s32 %p2, %r3, 300; selp.b32 %r5, 1, 0, %p2`)],
  ])('is found: %s', (_, ...statements) => {
    const sides = statements.map((it) => wide(`${it}; cvt.rn.f32.s32 %f2, %r5`));
    const behaviour = behaviourOf(...sides);
    expect(behaviour.kind).toBe('differs');
    expectReplay(sides, behaviour);
  });

  test('is unknown where the launch is too long to run whole', () => {
    const sides = ['mov.u32 %r5, %r2', 'rem.u32 %r5, %r2, 50021'].map((it) => wide(`${it}; cvt.rn.f32.s32 %f2, %r5`));
    expect(behaviourOf(...sides, { runBudget: 30_000_000 }).why).toContain('too long to run whole');
  });

  test('is not made up where blocks only trade their work', () => {
    const backwards = 'mov.u32 %r3, %nctaid.x;\nmov.u32 %r4, %ctaid.x;\nnot.b32 %r4, %r4;\nadd.s32 %r3, %r3, %r4';
    expect(behaviourOf(wide(DOUBLE), wide(DOUBLE, backwards)).kind).toBe('tested');
  });
});

describe('a test whose bound moved', () => {
  test.each([
    ['a float', 'fma.rn.f32 %f3, %f1, %f1, 0.1; setp.lt.f32 %p2, %f3, 0.7331', '.lt.', '.le.'],
    ['an integer', 'mul.lo.s32 %r3, %r1, 7919; setp.gt.s32 %p2, %r3, 34217998', '34217998', '34217999'],
    [
      'two registers',
      'mul.lo.s32 %r3, %r1, 7919; add.s32 %r4, %r2, 34217998; setp.lt.s32 %p2, %r3, %r4',
      '.lt.',
      '.le.',
    ],
  ])('is not tested until a value lies on it: %s', (_, comparison, from, to) => {
    const old = map(`${comparison}; selp.f32 %f2, %f1, 7.0, %p2`);
    expect(behaviourOf(old, edited(old, from, to)).why).toContain('moved across');
  });

  test('is tested where values lie on it and nothing differs', () => {
    const old = map('setp.lt.f32 %p2, %f1, 0.5; selp.f32 %f2, %f1, 0.5, %p2');
    expect(behaviourOf(old, edited(old, '.lt.', '.le.')).kind).toBe('tested');
  });
});

test('nudged runs keep to the budget', () => {
  const scaled = (factor) => map(`mul.rn.f32 %f2, %f1, ${factor}`);
  const run = vi.spyOn(Executable.prototype, 'run');
  const behaviour = behaviourOf(scaled('0.7'), scaled('0.8'), { runBudget: 200_000 });
  const runs = run.mock.calls.length;
  run.mockRestore();
  // Each run counts as 30,000 steps at least.
  expect(runs).toBe(7);
  expect(behaviour.why).toContain('the run budget ran out');
});

test('an index that becomes unsigned is found with rows that go backwards', () => {
  const strided = (sign) =>
    edited(
      map(
        `${DOUBLE}; mov.u32 %r3, %ctaid.x; mad.lo.s32 %r3, %r3, %r1, %r2; mul.wide.${sign}32 %rd6, %r3, 4; add.s64 %rd5, %rd2, %rd6`,
        {
          tuning: '.reqntid 32',
        },
      ),
      'setp.ge.s32 %p1, %r2, %r1',
      'setp.ge.s32 %p1, %r2, 16',
    );
  expect(behaviourOf(strided('s'), strided('u')).needs).toEqual(['a negative integer']);
});

test('a loop counter that is cut to 16 bits is found', () => {
  const counting = (cut) =>
    map(
      `mov.u32 %r3, 0; LOOP: add.s32 %r3, %r3, 1; ${cut}; setp.lt.u32 %p2, %r4, %r1; @%p2 bra LOOP; cvt.rn.f32.s32 %f2, %r3`,
    );
  const behaviour = behaviourOf(counting('mov.u32 %r4, %r3'), counting('cvt.s32.s16 %r4, %r3'));
  expect(behaviour.kind).toBe('differs');
});

test('a change that needs a block of one odd depth, or the widest, is found', () => {
  const shaped = (test, value) =>
    map(
      `mov.u32 %r3, %tid.y; mov.u32 %r4, %tid.z; mov.u32 %r5, %ntid.z; mov.u32 %r6, %ntid.x; or.b32 %r3, %r3, %r4;
      setp.ne.u32 %p3, %r3, 0; @%p3 bra DONE; ${test}; selp.f32 %f2, ${value}, %f1, %p2`,
    );
  for (const test of ['rem.u32 %r5, %r5, 4; setp.eq.u32 %p2, %r5, 3', 'setp.gt.u32 %p2, %r6, 512'])
    expect(behaviourOf(shaped(test, '1.0'), shaped(test, '2.0')).kind).toBe('differs');
});

test('a parameter of which only half is read is found', () => {
  const tested = (load) =>
    map(`${load}; setp.eq.s64 %p2, %rd6, 16; selp.f32 %f2, %f1, 0.0, %p2`, { extra: ', .param .u64 m' });
  expect(behaviourOf(tested('ld.param.u64 %rd6, [m]'), tested('ld.param.s32 %rd6, [m]')).needs).toEqual([
    'a huge size',
  ]);
});

test('a bound that is one off is found where the size is tested after a subtraction', () => {
  const bounded = (relation) =>
    map(`add.s32 %r3, %r1, -2; setp.${relation}.u32 %p2, %r3, 700; selp.f32 %f2, %f1, 0.0, %p2`);
  expect(behaviourOf(bounded('lt'), bounded('le')).launch).toContain('702');
});

test('results that the sides declare with other types are compared', () => {
  const returning = (type, statement) =>
    ptxModule(
      `.visible .func (.param .${type} r) k(.param .b32 a)`,
      `{ .reg .f32 %f<3>;\nld.param.f32 %f1, [a];\n${statement};\nst.param.f32 [r], %f2;\nret; }`,
    );
  const behaviour = behaviourOf(returning('b32', 'abs.f32 %f2, %f1'), returning('f32', 'neg.f32 %f2, %f1'));
  expect(behaviour.difference).toMatchObject({ output: 'return', type: 'f32' });
});

test('a witness says that it needs part of a warp', () => {
  const rounded = 'mov.u32 %r3, %ntid.x; add.s32 %r3, %r3, 31; and.b32 %r3, %r3, -32; cvt.rn.f32.s32 %f2, %r3';
  const behaviour = behaviourOf(map('mov.u32 %r3, %ntid.x; cvt.rn.f32.s32 %f2, %r3'), map(rounded));
  expect(behaviour.needs).toEqual(['a block that is no multiple of 32 threads']);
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

  test('is not set aside in silence where the old side fails on it', () => {
    const short = { ...launch({ s32: 64 }), block: [64] };
    expect(behaviourOf(map(TWICE), map(SWAPPED), { launches: [short] }).why).toMatch(/given, the old side fails/);
  });

  test('is refused where it does not fit', () => {
    const launches = [{ ...launch({ s32: 8 }), args: [] }];
    expect(() => behaviourOf(map(TWICE), map(SWAPPED), { launches })).toThrow('the kernel takes 3');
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

  test('only its callers can give an inline function a witness', () => {
    expect(kinds(diff(...calling('.weak')))).toEqual({ f: 'unknown', k: 'tested' });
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

test('equal bits are only rounding where ptxas may fuse a product on one side alone', () => {
  const sum = (between) => map(`mul.f32 %f2, %f1, %f1; ${between} add.f32 %f2, %f2, %f1`);
  const inHalves = '{ .reg .b16 low, high; mov.b32 {low, high}, %f2; mov.b32 %f2, {low, high}; }';
  expect(behaviourOf(sum(''), sum(inHalves))?.kind).toBe('rounding');
});

test("a caller shares its callee's fate where only a prototype changed", () => {
  const module = (linkage) =>
    ptxModule(
      `${linkage} .func f();`,
      '.func f()\n{\nret;\n}',
      '.entry k()\n{\ncall f;\nret;\n}',
      '.entry other()\n{\nret;\n}',
    );
  const sources = { old: { file: 'old', text: module('') }, new: { file: 'new', text: module('.weak') } };
  const whole = diff(sources.old.text, sources.new.text);
  expect(whole.functions.map(({ verdict }) => verdict)).toEqual(['changed', 'changed', 'identical']);
  expect(mergeShares([0, 1].map((index) => diffShare(sources, {}, { index, count: 2 })))).toEqual(whole);
});
