import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { renderDiff, renderFileText, summarize } from '../src/index.js';
import { added, changed, file, hunk, item, result, rounding, row, unreadable } from './results.js';

const text = (functions, options) => renderDiff(result(file(functions)), 'text', options);

describe('the summary', () => {
  test.each([
    [[], 'No PTX files differ'],
    [[file([item('a', 'identical')])], 'No differences'],
    [[file([item('a', 'identical')], { verdict: 'renamed' })], 'Only churn, outside the functions'],
    [[file([item('a', 'renamed'), item('b', 'equivalent')])], 'Only churn: 1 kernel equivalent, 1 kernel renamed'],
    [[file([added('a', 1), added('b', 1), item('c', 'renamed')])], '2 kernels added, everything else is churn'],
    [[file([rounding('a'), item('b', 'identical')])], '1 kernel changed, no other code differs'],
    [
      [file([rounding('a')], { items: [item('v', 'changed', { kind: 'variable' })] })],
      '1 kernel and 1 variable changed',
    ],
    [[file([rounding('a')]), file([added('b', 1)]), file([])], '1 kernel changed, 1 kernel added in 2 files'],
    [[unreadable(), file([item('a', 'renamed')])], '1 file could not be read, everything else is churn'],
    [[file([item('a', 'identical')], { verdict: 'changed' })], '1 file changed, no other code differs'],
  ])('case %#', (files, line) => expect(summarize(files)).toBe(line));
});

test('a change shows its name, its source and carets under the edit; churn is a count', async () => {
  const lines = [' ld.global.f32 %f1, [%rd1];', row('-add«.rn».f32 %f2, %f1, 0f3F800000;', { source: 'k.cu:4:9' })];
  const change = changed('scale', [...lines, '+add«.rz».f32 %f2, %f1, 0f3F800000;'], ['rounding: .rn to .rz']);
  const diff = result(file([item('copy', 'equivalent'), change], { notes: ['nvcc 12.9 to 13.3'] }));
  expect(await renderDiff(diff, 'text')).toBe(`1 kernel changed, everything else is churn

=== a.ptx -> b.ptx
changed kernel scale  +1 -1
  @@ k.cu:4:9  rounding: .rn to .rz
        ld.global.f32 %f1, [%rd1];
  - 11  add.rn.f32 %f2, %f1, 0f3F800000;  // 0f3F800000 = 1
  + 11  add.rz.f32 %f2, %f1, 0f3F800000;  // 0f3F800000 = 1
           ^^^

1 equivalent
nvcc 12.9 to 13.3
`);
});

test('colour replaces the carets and nothing else', async () => {
  const [plain, coloured] = [await text([rounding('k')]), await text([rounding('k')], { color: true })];
  expect(coloured).toContain('\x1b[7m.rz\x1b[27m');
  expect(stripVTControlCharacters(coloured)).toBe(plain.replace(/^ +\^+\n/m, ''));
});

test('the worst comes first', async () => {
  const because = (name, kind) => item(name, 'changed', { reasons: [{ kind, detail: kind }] });
  const report = await text([
    because('caller', 'dependency'),
    because('huge', 'budget'),
    added('fresh', 1),
    changed('edited', ['+ret;']),
    rounding('rounded'),
    because('bounds', 'interface'),
  ]);
  expect(report.match(/(?<=^\w+ kernel )\w+/gm)).toEqual(['bounds', 'rounded', 'edited', 'fresh', 'huge', 'caller']);
});

test('edited files come before whole new ones, whose functions are only named', async () => {
  const target = item('.target', 'added', { kind: 'directive' });
  const fresh = file([added('fresh', 3)], { old: null, new: 'fresh.ptx', items: [target] });
  const report = await renderDiff(
    result(file([item('k', 'identical')]), fresh, file([rounding('k')]), unreadable()),
    'text',
  );
  expect(report).toMatch(
    /could not be read: .*add\.rz.*\n=== fresh.ptx \(added\)\nadded kernel fresh {2}\+3\n\n1 identical file\n$/s,
  );
});

describe('a recurring change', () => {
  const instances = [rounding('_Z5scaleIfEvPT_'), rounding('_Z5scaleIdEvPT_', 'f64')];

  test('is shown once for the instances of a template', async () => {
    const report = await text(instances);
    expect(report).toContain('changed kernel scale<float>(float*)');
    expect(report).toContain('the same in 1 more: scale<double>\n');
    expect(report.match(/@@/g)).toHaveLength(1);
  });

  test('is shown once whatever its registers are called', async () => {
    expect(await text([changed('a', ['+neg.s32 %r1, %r2;']), changed('b', ['+neg.s32 %r7, %r9;'])])).toContain(
      'the same',
    );
  });

  test.each([
    ['another constant', ['-add.s32 %r1, %r1, «1»;', '+add.s32 %r1, %r1, «3»;']],
    ['another opcode', ['-sub.s32 %r1, %r1, «1»;', '+sub.s32 %r1, %r1, «2»;']],
    ['one more line', ['-add.s32 %r1, %r1, «1»;', '+add.s32 %r1, %r1, «2»;', '+trap;']],
  ])('does not swallow an instance with %s', async (_, lines) => {
    const first = changed('_Z1kIfEvv', ['-add.s32 %r1, %r1, «1»;', '+add.s32 %r1, %r1, «2»;']);
    expect(await text([first, changed('_Z1kIdEvv', lines)])).not.toContain('the same');
  });

  test.each([
    ['special registers', ['+mov.u32 %r1, %tid.x;'], ['+mov.u32 %r1, %ctaid.x;']],
    ['opcodes that are their names', ['+add.s32 %r1, %r1, 1;'], ['+sub.s32 %r1, %r1, 1;']],
    [
      'swapped registers',
      ['-neg.s32 %r1, «%r2»;', '+neg.s32 %r1, «%r3»;'],
      ['-neg.s32 %r4, «%r5»;', '+neg.s32 %r4, «%r6»;'],
    ],
  ])('is not claimed for two functions with their own %s', async (_, first, second) => {
    expect(await text([changed('add', first), changed('sub', second)])).not.toContain('the same');
  });

  test('is shown once for instances whose instruction gains a result', async () => {
    const instance = (name, type) =>
      changed(name, [`-«red».add.${type} [%rd1], %r1;`, `+«atom».add.${type} «%r2»«, »[%rd1], %r1;`]);
    expect(await text([instance('_Z1kIjEvv', 'u32'), instance('_Z1kIiEvv', 's32')])).toContain('the same in 1 more');
  });

  test('is shown in each instance when verbose', async () => {
    expect((await text(instances, { verbose: true })).match(/@@/g)).toHaveLength(2);
  });
});

describe('an edit that recurs in one function', () => {
  const times = (length, lines) => Array.from({ length }, (_, index) => lines(index)).flat();
  const atom = (n) => [
    ` shl.b32 %r${n}, %r0, 2;`,
    `-«red».add.u32 [%r${n}], 1;`,
    `+«atom».add.u32 «%r9${n}»«, »[%r${n}], 1;`,
  ];
  const marked = (report) => report.match(/^ *[-+] +\d+ /gm).length;

  test.each(['text', 'markdown'])('is shown twice in %s, and the rest are counted', async (format) => {
    const report = await renderDiff(result(file([changed('k', times(55, atom))])), format);
    expect(marked(report)).toBe(4);
    expect(report).toContain('+55 -55');
    expect(report).toContain(
      '@@ the same edit 53 more times, not shown: red.add.u32 to atom.add.u32, at new lines 15, 17,',
    );
  });

  test('is shown once where it is a whole hunk, unless one differs in more than names', async () => {
    const block = (n, last = 1) =>
      hunk(
        times(6, (at) => `-add.s32 %r${n + at}, %r${n}, ${at < 5 ? at : last};`),
        [],
        n,
      );
    const report = await text([item('k', 'changed', { hunks: [block(100), block(200), block(300, 2), block(400)] })]);
    expect(marked(report)).toBe(12);
    expect(report).toContain('@@ the hunk at old line 100 recurs 2 more times, not shown: at old lines 200 and 400');
  });

  test('hides no other change among the repeats', async () => {
    const odd = ['-«red».add.u64 [%r1], 1;', '+«atom».add.u64 «%rd9»«, »[%r1], 1;', '-bar.sync 0;'];
    const report = await text([changed('k', [...times(10, atom), ...odd, ...times(10, atom)])]);
    expect(report).toMatch(/atom\.add\.u64.*- \d+ {2}bar\.sync 0;.*18 more times/s);
    expect(marked(report)).toBe(7);
  });

  test.each([
    ['few of them', 5, atom, {}],
    ['verbose', 20, atom, { verbose: true }],
    ['different constants', 12, (n) => ['-add.s32 %r1, %r1, «0»;', `+add.s32 %r1, %r1, «${n + 1}»;`], {}],
    ['swapped registers', 12, (n) => ['-neg.s32 %r1, «%r2»;', `+neg.s32 %r1, «%r${n + 3}»;`], {}],
    ['constants that became registers', 12, (n) => ['-neg.s32 %r1, «1»;', `+neg.s32 %r1, «%r${n}»;`], {}],
  ])('is not folded: %s', async (_, count, lines, options) => {
    expect(marked(await text([changed('k', times(count, lines))], options))).toBe(2 * count);
  });
});

test('a long added body is folded unless verbose, and many are only named', async () => {
  expect(await text([added('k', 100)])).toMatch(/%r5, 5;\n +\.\.\. 94 more lines/);
  expect(await text([added('k', 100)], { verbose: true })).toContain('%r99');
  const many = await text(Array.from({ length: 20 }, (_, index) => added(`k${index}`, 3)));
  expect(many).toContain('added kernel k18  +3\nadded kernel k19  +3\n');
});

test('verbose gives the evidence for each verdict', async () => {
  const parted = item('b', 'changed', { reasons: [{ kind: 'code', detail: 'stores differ', oldLine: 4, newLine: 7 }] });
  const report = await text([item('a', 'equivalent', { rules: ['commute', 'bits'] }), parted], { verbose: true });
  expect(report).toContain('equivalent kernel a\n  rules used: commute; bits');
  expect(report).toContain('stores differ (old line 4, new line 7)');
});

test('churn worse than `accept` gets an entry, and a change is never folded', () => {
  const diff = file([item('a', 'equivalent'), item('b', 'renamed')]);
  expect(renderFileText(diff, { accept: 'renamed' })).toBe('equivalent kernel a\n\n1 renamed\n');
  expect(renderFileText(file([rounding('k')]), { accept: 'changed' })).toContain('add.rz');
});

test('each edited statement is followed by its partner', async () => {
  const lines = ['-trap;', '-add %r1, «1»;', '-sub %r2, «2»;', '+add %r1, «3»;', '+exit;', '+sub %r2, «4»;'];
  const order = (await text([changed('k', lines)]))
    .match(/^ {2}[-+] \d+ {2}\w+/gm)
    .map((line) => line[2] + line.slice(8));
  expect(order).toEqual(['-trap', '-add', '+add', '+exit', '-sub', '+sub']);
});

test('many changes on one topic are counted, after the rarer ones', async () => {
  const changes = ['type: a to b', 'type: b to c', 'type: c to d', 'barrier removed', 'rounding: .rn to .rz'];
  expect(await text([changed('k', ['-ret;'], changes)])).toContain(
    '@@ barrier removed; rounding: .rn to .rz; type: 3 changes\n',
  );
});

test('a long parameter name loses its function, unless it is the edit', async () => {
  const name = `k${'x'.repeat(40)}_param_1`;
  const report = await text([changed('k', [` ld %r1, [${name}];`, `+ld %r2, [«${name}»];`])]);
  expect(report).toContain('ld %r1, [..._param_1];');
  expect(report).toContain(`ld %r2, [${name}];`);
});

test('a function names its module and its old name', async () => {
  const report = await text([{ ...rounding('k_2'), oldName: 'k_1', module: 'sm_90' }]);
  expect(report).toContain('changed kernel k_2 [sm_90]  +1 -1\n  was k_1\n');
});

test('a huge initializer is cut down to its edit', async () => {
  const filler = { text: '1, '.repeat(1e6), role: 'plain' };
  const long = { mark: '+', segments: [filler, { text: '777', role: 'literal', differs: true }, filler] };
  const [line, carets] = (await text([item('table', 'changed', { hunks: [hunk([long])] })])).split('\n').slice(-3);
  expect(line.length).toBeLessThan(300);
  expect(carets.indexOf('^^^')).toBe(line.indexOf('777'));
});

test.each(['text', 'patch'])('%s lets no control character reach the terminal', async (format) => {
  const evil = '\x1b]0;x\x07\r\n\u202e';
  const reasons = [{ kind: 'interface', detail: evil }];
  const hunks = [hunk([row(`+«${evil}»`, { source: evil })], [evil])];
  const functions = [item(evil, 'changed', { oldName: evil, reasons, hunks }), item(evil, 'changed', { reasons })];
  const files = [file(functions, { old: evil, notes: [evil] }), file([], { verdict: 'changed', error: evil })];
  const report = await renderDiff(result(...files), format, { verbose: true });
  expect(report.replaceAll('\n', '')).not.toMatch(/\p{Cc}|\u202e/u);
  expect(report).toContain('\\u001b]0;x\\u0007\\u000d\\u000a\\u202e');
});
