import { prove } from '@asmgold/prove';
import { describe, expect, test } from 'vitest';
import { compareRuns } from './compare.js';
import { BODIES, loopKernel, OTHERS, ROLLED, straight, UNROLLED } from './loop-shapes.js';
import { MUTATIONS, mutate } from './mutate.js';
import { sidesOf } from './near-misses.js';
import { Random } from './random.js';
import type { Subject } from './subjects.js';

type Pair = [Subject, Subject];

const SUM = BODIES['a sum of floats'];
const PLAIN = ROLLED['tested at the bottom'];
const SHAPES = { ...ROLLED, ...UNROLLED, ...OTHERS };

const proveCode = (old: string, fresh: string, count = 0) =>
  prove(loopKernel(old, count).fn, loopKernel(fresh, count).fn);
const bothWays = (a: string, b: string, count = 0) => [proveCode(a, b, count), proveCode(b, a, count)];
const churn = { outcome: 'equivalent', assumes: [], tuning: [] };
const retuned = { ...churn, tuning: expect.arrayContaining([expect.stringContaining('unrolled')]) };

describe('the plain loop against one', () => {
  test.each(Object.entries(ROLLED))('%s is churn', (_, shape) => {
    for (const body of [SUM, BODIES['a search'], BODIES['a barrier']])
      expect(bothWays(PLAIN(body, 'a'), shape(body, 'a'))).toMatchObject([churn, churn]);
  });

  test('with its last trip peeled is churn', () => {
    expect(bothWays(PLAIN(SUM, 'a'), OTHERS['with its last trip peeled'](SUM, 'a'))).toMatchObject([churn, churn]);
  });

  test.each(Object.entries(SHAPES).filter(([name]) => name.startsWith('unrolled')))('%s is tuning', (_, shape) => {
    for (const body of [SUM, BODIES['a copy']])
      expect(bothWays(PLAIN(body, 'a'), shape(body, 'a'))).toMatchObject([retuned, retuned]);
  });

  test('that is unrolled completely is tuning', () => {
    expect(bothWays(PLAIN(SUM, 'n'), straight(SUM, 19), 19)).toMatchObject([retuned, retuned]);
  });
});

test('unrolling by 4 and by 8 differ in tuning', () => {
  const proof = proveCode(UNROLLED['unrolled 4 times'](SUM, 'a'), UNROLLED['unrolled 8 times'](SUM, 'a'));
  expect(proof).toMatchObject({ ...churn, tuning: ['the loop at line 14 is unrolled 2 times as far'] });
});

describe('a loop with a barrier', () => {
  const body = BODIES['a barrier'];

  test.each(['unrolled 4 times', 'with its last trip peeled'] as const)(
    'is not %s, which would part its lanes',
    (shape) => {
      const outcomes = bothWays(PLAIN(body, 'a'), SHAPES[shape](body, 'a')).map(({ outcome }) => outcome);
      expect(outcomes).toEqual(['unproved', 'unproved']);
    },
  );

  test('may be unrolled where every lane makes the same trips', () => {
    expect(proveCode(PLAIN(body, 'n'), UNROLLED['unrolled 4 times'](body, 'n'), 64)).toMatchObject(retuned);
  });
});

describe('a promise that lanes agree', () => {
  const skip = (uni: string) => `{ setp.eq.s32 q, r, b; @q bra${uni} S; xor.b32 r, r, a; S: add.s32 r, r, r; }`;

  test('is not gained by the test of a loop whose last trip was peeled', () => {
    const promising = PLAIN(SUM, 'a').replace('bra L', 'bra.uni L');
    expect(proveCode(OTHERS['with its last trip peeled'](SUM, 'a'), promising).outcome).toBe('unproved');
  });

  test.each([
    ['', 'equivalent'],
    ['.uni', 'unproved'],
  ])('on bra%s leaves a loop with a remainder %s', (uni, outcome) => {
    const proofs = bothWays(PLAIN(skip(uni), 'a'), UNROLLED['unrolled twice'](skip(uni), 'a'));
    expect(proofs).toMatchObject([{ outcome }, { outcome }]);
  });
});

test('a sum that a loop works out stays between the same reads of a clock', () => {
  const clock = 'mov.u32 t, %clock; st.global.u32 [out+4], t;';
  const product = 'mul.lo.s32 r, a, b;';
  const timed = (body: string, rest: string) => `${clock} ${PLAIN(body, 'a')} ${rest}`;
  const summed = timed('add.s32 r, r, b;', clock);
  expect(bothWays(summed, timed('', product + clock))).toMatchObject([churn, churn]);
  const moved = { outcome: 'unproved', detail: 'work moves across a read of a clock' };
  expect(bothWays(summed, timed('', clock + product))).toMatchObject([moved, moved]);
});

test('the tuning of a loop is reported after that of the loop before it', () => {
  const second = (pragma: string) =>
    `mov.b32 i, 0; N: ${pragma} xor.b32 r, r, i; add.s32 i, i, 1; setp.lt.s32 p, i, a; @p bra N;`;
  const fresh = UNROLLED['unrolled twice'](SUM, 'a') + second('.pragma "nounroll";');
  expect(proveCode(PLAIN(SUM, 'a') + second(''), fresh)).toMatchObject({
    ...churn,
    tuning: [expect.stringContaining('unrolled 2 times'), expect.stringContaining('gains .pragma')],
  });
});

const STORE = 'st.global.u32 [in], i; atom.global.add.u32 t, [out], i';

/** The first of each pair of spellings is true of the loop, and the second is a change. */
const TWINS: Record<string, (other: boolean) => string> = {
  'a counter after its loop': (other) =>
    `setp.lt.s32 p, a, 1; @p bra E; L: ${STORE}; add.s32 r, r, b; add.s32 i, i, 1; setp.lt.s32 p, i, a; @p bra L; <|${other ? 'mad.lo.s32 r, a, b, b' : 'mul.lo.s32 r, a, b'}>; E:`,
  'a counter after a loop that may be left early': (other) =>
    `setp.lt.s32 p, a, 1; @p bra E; L: ${STORE}; setp.eq.s32 q, i, b; @q bra ${other ? 'X' : 'E'}; add.s32 i, i, 1; mov.b32 r, i; setp.lt.s32 p, i, a; @p bra L; X: <|mov.b32 r, a>; E:`,
  'pointers that keep their distance': (other) =>
    `add.s64 e, in, <0|16>; L: ld.global.u32 t, [e+<0|${other ? -12 : -16}>]; xor.b32 r, r, t; and.b32 t, t, 4; cvt.u64.u32 f, t; add.s64 e, e, f; AGAIN`,
  'a mask whose high bits stay clear': (other) =>
    `and.b32 u, a, 3; L: shr.u32 t, u, 1; <and.b32 t, t, 1|>; xor.b32 r, r, t; shl.b32 r, r, 1; ${other ? 'add.s32 u, u, u' : 'selp.b32 u, u, 0, yes'}; AGAIN`,
  'a stride that is halved': (other) =>
    `${other ? 'mov.b32 u, a' : 'mov.u32 u, %ntid.x'}; L: shr.<s|u>32 u, u, 1; xor.b32 r, r, u; AGAIN`,
  'a limit that the counter steps over': (other) =>
    `L: ${STORE}; add.s32 i, i, 3; <setp.lt.s32 p, i, 20|setp.ne.s32 p, i, ${other ? 18 : 21}>; @p bra L`,
  'a limit that the counter reaches': (other) =>
    `L: ${STORE}; add.s32 i, i, 1; <setp.le.s32 p, i, 40|setp.ne.s32 p, i, ${other ? 40 : 41}>; @p bra L`,
  'a limit that the counter may start beyond': (other) =>
    `and.b32 a, a, 15; ${other ? '' : 'setp.eq.s32 p, a, 0; @p bra E;'} L: ${STORE}; add.s32 i, i, 1; <setp.lt.s32 p, i, a|setp.ne.s32 p, i, a>; @p bra L; E:`,
  'loops in arms that trade places': (other) =>
    `<@yes|@!yes> bra B; <L: ${STORE}; AGAIN|M: xor.b32 r, r, a; shl.b32 r, r, 1; add.s32 i, i, 1; setp.lt.s32 p, i, ${other ? 4 : 5}; @p bra M>; bra E; B: <M: xor.b32 r, r, a; shl.b32 r, r, 1; add.s32 i, i, 1; setp.lt.s32 p, i, 5; @p bra M|L: ${STORE}; AGAIN>; E:`,
  'a read that is made in the last trip only': (other) =>
    `L: <|${other ? 'ld.global.u32 t, [in]' : ''}>; mov.b64 e, in; and.b32 u, r, 12; cvt.u64.u32 f, u; add.s64 in, in, f; xor.b32 r, r, a; AGAIN; ld.global.u32 r, [e]`,
};

describe.each(Object.entries(TWINS))('%s', (_, code) => {
  test('is seen through', () => {
    const [old, fresh] = sidesOf(code(false));
    expect(prove(old.fn, fresh.fn)).toMatchObject(churn);
  });

  test('is not where it is a change', () => {
    const [old, fresh] = sidesOf(code(true));
    expect(compareRuns(old, fresh, 200).differ).toBeDefined();
    expect(prove(old.fn, fresh.fn).outcome).toBe('unproved');
  });
});

test('no mutant of one shape is proved equal to another shape that it differs from', { timeout: 0 }, () => {
  const random = new Random(Number(process.env.FUZZ_SEED ?? 1));
  const failures = [];
  let proved = 0;
  for (let made = 0; made < Number(process.env.FUZZ_RUNS ?? 40); ) {
    const body = random.pick(Object.values(BODIES));
    const [count, name] = [1 + random.below(24), random.pick(['a', 'a', 'n'])];
    const shapes = [random.pick(Object.values(SHAPES)), random.oneIn(2) ? PLAIN : random.pick(Object.values(SHAPES))];
    const [original, other] = random.permute(shapes).map((shape) => loopKernel(shape(body, name), count)) as Pair;
    const mutant = mutate(original, random.pick(MUTATIONS), random);
    if (!mutant) continue;
    made++;
    const [old, fresh] = random.permute([mutant, other]) as Pair;
    const proof = prove(old.fn, fresh.fn);
    if (proof.outcome !== 'equivalent' || proof.assumes.length > 0) continue;
    proved++;
    const { differ } = compareRuns(old, fresh, 30, made);
    if (differ) failures.push(`${differ}\n${old.text}\n${fresh.text}`);
  }
  expect(failures).toEqual([]);
  expect(proved).toBeGreaterThan(0);
});
