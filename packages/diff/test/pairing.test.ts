import { describe, expect, test } from 'vitest';
import { diffTexts, pairFiles } from '../src/index.js';
import { diff, edited, func, itemsOf, kernel, markedLines, ptxModule, verdictsOf } from './support.js';

const storing = (name, ...values) =>
  kernel(name, values.map((value, index) => `st.global.u32 [%rd1+${4 * index}], ${value};`).join(' '));
const named = (file, name) => itemsOf(file).find((item) => item.name === name);

describe('functions', () => {
  test('pair by name, so two that trade bodies have both changed', () => {
    const file = diff(ptxModule(storing('a', 1), storing('b', 2)), ptxModule(storing('b', 1), storing('a', 2)));
    expect(verdictsOf(file)).toEqual({ a: 'changed', b: 'changed' });
  });

  test('pair by content where only a compiler-made part of the name differs', () => {
    const file = diff(
      ptxModule('.func gpu_report_exception();', storing('julia_f_10', 1), storing('julia_f_11', 2)),
      ptxModule('.func gpu_report_exception();', storing('julia_f_20', 2), storing('julia_f_21', 1)),
    );
    expect(file.functions).toMatchObject([
      { name: 'julia_f_20', oldName: 'julia_f_11', verdict: 'renamed' },
      { name: 'julia_f_21', oldName: 'julia_f_10', verdict: 'renamed' },
    ]);
  });

  test('a new name is an interface change, shown in one line', () => {
    const file = diff(ptxModule(storing('tile_128', 1, 2, 3)), ptxModule(storing('tile_256', 1, 2, 3)));
    expect(file.functions).toMatchObject([{ name: 'tile_256', oldName: 'tile_128', verdict: 'changed' }]);
    expect(markedLines(file)).toEqual(['-.visible .entry tile_128(', '+.visible .entry tile_256(']);
  });

  test('unlike leftovers are added and removed', () => {
    const file = diff(ptxModule(storing('a', 1, 2, 3, 4)), ptxModule(storing('b', 5, 6, 7, 8)));
    expect([file.verdict, verdictsOf(file)]).toEqual(['changed', { a: 'removed', b: 'added' }]);
  });

  test('a prototype is churn, unless it gives another linkage', () => {
    const declared = (prototype) => ptxModule(prototype, `.visible ${func('f', '')}`);
    expect(diff(declared(''), declared('.visible .func f();')).verdict).toBe('identical');
    expect(markedLines(diff(declared(''), declared('.weak .func f();')))).toEqual(['+(declared .weak)']);
  });

  test('a file on one side only is changed', () => {
    const source = { file: 'a.ptx', text: ptxModule(storing('a', 1)) };
    expect(diffTexts(null, source)).toMatchObject({ old: null, verdict: 'changed', functions: [{ verdict: 'added' }] });
    expect(diffTexts(source, null)).toMatchObject({ new: null, functions: [{ verdict: 'removed' }] });
  });

  test('the modules of one file pair by target, in any order', () => {
    const module = (target, value) => ptxModule(storing('k', value)).replace('sm_80', target);
    const file = diff(module('sm_80', 1) + module('sm_90', 2), module('sm_90', 3) + module('sm_80', 1));
    expect(file.functions).toMatchObject([
      { module: 'sm_90', verdict: 'changed' },
      { module: 'sm_80', verdict: 'identical' },
    ]);
  });
});

describe('a dependant', () => {
  const program = ptxModule(
    '.global .u32 count = 1;',
    '.func odd();',
    func('leaf', 'ld.global.u32 %r1, [count]; add.s32 %r2, %r1, 5; st.global.u32 [count], %r2;'),
    func('even', 'call leaf; call odd;'),
    func('odd', 'call even;'),
    kernel('k', 'call odd;'),
    storing('apart', 1),
  );

  test.each([
    ['leaf', '%r1, 5', '%r1, 6', ['even', 'odd', 'k']],
    ['count', '= 1', '= 2', ['leaf', 'even', 'odd', 'k']],
  ])('names %s as its cause, where alone the lines are shown', (cause, from, to, dependants) => {
    const file = diff(program, edited(program, from, to));
    for (const name of dependants) {
      const reasons = [{ kind: 'dependency', names: [cause] }];
      expect(named(file, name)).toMatchObject({ verdict: 'changed', reasons, hunks: [] });
    }
    expect(markedLines(file)).toHaveLength(2);
    expect(verdictsOf(file).apart).toBe('identical');
  });

  test.each([
    ['renamed', '%r1, 5', '%r1, 0x5'],
    ['equivalent', '%r1, 5', '5, %r1'],
  ])('is %s when its callee is', (verdict, from, to) => {
    expect(verdictsOf(diff(program, edited(program, from, to)))).toMatchObject({ k: verdict, apart: 'identical' });
  });

  test('is changed however many of its callees are', () => {
    const names = Array.from({ length: 20 }, (_, index) => `f${index}`);
    const callees = (value) => names.map((name) => func(name, `st.global.u32 [count], ${value};`));
    const callers = [func('all', names.map((name) => `call ${name};`).join('')), kernel('k', 'call all;')];
    const [before, after] = [1, 2].map((value) => ptxModule('.global .u32 count;', ...callees(value), ...callers));
    expect(verdictsOf(diff(before, after))).toMatchObject({ all: 'changed', k: 'changed' });
  });

  test('follows a function pointer in an initializer', () => {
    const table = (value) =>
      ptxModule(
        func('f', `st.global.u32 [0], ${value};`),
        '.global .u64 table[1] = {f};',
        kernel('k', 'ld.global.u64 %rd2, [table]; st.global.u64 [%rd1], %rd2;'),
      );
    expect(named(diff(table(1), table(2)), 'k').reasons).toMatchObject([{ names: ['f'] }]);
  });
});

describe('at module level', () => {
  const strings = (first, second) =>
    kernel('k', `mov.u64 %rd2, ${first}; mov.u64 %rd3, ${second}; st.global.v2.u64 [%rd1], {%rd2, %rd3};`);
  const program = ptxModule(
    '.global .align 4 .u32 idle[4] = {1, 2};',
    '.global .b8 $str[2] = {65, 0};',
    '.global .b8 $str$1[2] = {66, 0};',
    '.global .b8 $str$2[2] = {67, 0};',
    strings('$str', '$str$1'),
  );

  test.each([
    ['sm_80', 'sm_90', '.target'],
    ['.address_size 64', '.address_size 32', '.address_size'],
    ['{1, 2}', '{1, 3}', 'idle'],
    ['idle[4]', 'idle[8]', 'idle'],
    ['.align 4', '.align 8', 'idle'],
    ['.global .align 4', '.const .align 4', 'idle'],
    ['.global .align 4', '.visible .global .align 4', 'idle'],
  ])('%s to %s is a change, though no code differs', (from, to, name) => {
    const file = diff(program, edited(program, from, to));
    expect([file.verdict, verdictsOf(file)]).toEqual(['changed', { [name]: 'changed', k: 'identical' }]);
    expect(markedLines(file)).toHaveLength(2);
  });

  test.each([
    ['.version 8.0', '.version 8.4', ['PTX 8.0 to 8.4']],
    ['{1, 2}', '{1, 2, 0}', []],
    [/.*\$str\$2.*/, '', ['declarations that nothing uses: 1 to 0']],
    ['{67, 0}', '{68, 0}', ['declarations that nothing uses differ']],
    [/\$str\$1/g, '$$str$$7', []],
  ])('%s to %s is churn', (from, to, notes) => {
    expect(diff(program, edited(program, from, to))).toMatchObject({ verdict: 'renamed', notes });
  });

  test.each([
    ['another text', '{66, 0}', '{68, 0}'],
    ['each other’s place', strings('$str', '$str$1'), strings('$str$1', '$str')],
    ['the text of another', '{65, 0};\n.global .b8 $str$1[2] = {66, 0}', '{66, 0};\n.global .b8 $str$1[2] = {65, 0}'],
    ['the text of an unused one', '{66, 0};\n.global .b8 $str$2[2] = {67', '{67, 0};\n.global .b8 $str$2[2] = {66'],
    ['one that was unused', '%rd3, $str$1', '%rd3, $str$2'],
  ])('a string that takes %s changes its user', (_, from, to) => {
    const file = diff(
      program,
      program.replace(from, () => to),
    );
    expect(verdictsOf(file).k).toBe('changed');
    expect(markedLines(file)).not.toEqual([]);
  });
});

describe('a function whose name changed', () => {
  const partners = (file) => Object.fromEntries(file.functions.map(({ name, oldName }) => [name, oldName]));

  test.each([
    ['its parameters', ['_Z5scalePfi', '_Z7scale64Pfl'], ['_Z5scalePfl', '_Z7scale64Pfm']],
    [
      'the parameters of two instances',
      ['_ZN3lib1kILi128EfEEvPT0_i', '_ZN3lib1kILi64EfEEvPT0_i'],
      ['_ZN3lib1kILi128EfEEvPT0_l', '_ZN3lib1kILi64EfEEvPT0_l'],
    ],
    ['its template arguments', ['_Z1aILi1EEvv', '_Z1bILi1EEvv'], ['_Z1aILi2EEvv', '_Z1bILi2EEvv']],
    ['its linkage', ['first', 'second'], ['_Z5firstPf', '_Z6secondPf']],
    ['its namespace', ['_Z5firstPf', '_Z6secondPf'], ['_ZN3lib5firstEPf', '_ZN3lib6secondEPf']],
  ])('with %s pairs by base name, though the bodies have traded places', (_, old, now) => {
    const file = diff(
      ptxModule(storing(old[0], 1, 2, 3), storing(old[1], 1, 2, 4)),
      ptxModule(storing(now[1], 1, 2, 3), storing(now[0], 1, 2, 4)),
    );
    expect(partners(file)).toEqual({ [now[0]]: old[0], [now[1]]: old[1] });
  });

  test.each([
    ['overloads', ['_Z1kPfi', '_Z1kPdi'], ['_Z1kPim', '_Z1kPlm']],
    ['compiler-made names', ['julia_f_10', 'julia_f_11'], ['julia_f_20', 'julia_f_21']],
  ])('pairs by content among %s, in any order', (_, old, now) => {
    const file = diff(
      ptxModule(storing(old[0], 1, 2, 3), storing(old[1], 5, 6, 7)),
      ptxModule(storing(now[0], 5, 6, 8), storing(now[1], 1, 2, 4)),
    );
    expect(partners(file)).toEqual({ [now[0]]: old[1], [now[1]]: old[0] });
  });

  test('in a scrubbed part is only renamed, and no operand is scrubbed', () => {
    const run = (value) =>
      diffTexts(
        { file: 'a.ptx', text: ptxModule(storing('fill_1f3a9c07', 10000001), storing('fill_e2d4b851', 2)) },
        { file: 'b.ptx', text: ptxModule(storing('fill_07ac55de', 2), storing('fill_f90b12c4', value)) },
        { scrub: ['[0-9a-f]{8}'] },
      );
    expect(verdictsOf(run(10000001))).toEqual({ fill_07ac55de: 'renamed', fill_f90b12c4: 'renamed' });
    expect(verdictsOf(run(10000002))).toEqual({ fill_07ac55de: 'renamed', fill_f90b12c4: 'changed' });
  });
});

test('modules that share a target and their names pair by content', () => {
  const module = (...values) => ptxModule(storing('k', ...values));
  const file = diff(module(1, 2, 3) + module(5, 6, 7), module(5, 6, 8) + module(1, 2, 3));
  expect(file.functions.map(({ verdict }) => verdict)).toEqual(['changed', 'identical']);
  expect(markedLines(file)).toHaveLength(2);
});

test('among hundreds of files of one name and size, each finds the one that it is most like', () => {
  const side = (step, last) =>
    Array.from({ length: 300 }, (_, place) => {
      const value = (place * step) % 300;
      const text = ptxModule(storing('k', 1, 2, value + 10, last));
      return { file: `${place}/k.ptx`, value, digest: () => text, text: () => text };
    });
  const pairs = pairFiles({ old: side(1, 3), new: side(77, 4) });
  expect(pairs.map(({ old }) => old?.value)).toEqual(pairs.map((pair) => pair.new?.value));
});
