import { describe, expect, test } from 'vitest';
import { causesOf, renderDiff } from '../src/index.js';
import { BEHAVIOURS, behaving, changed, file, hunk, item, result, row } from './results.js';

const text = (functions, options?) => renderDiff(result(file(functions)), 'text', options);
const inFile = (name, ...functions) => file(functions, { old: name, new: name });

test('a witness gives the element, the store, the launch and a command to replay it', async () => {
  expect(await text([behaving('k', 'differs')])).toContain(`behaviour: 1 differs

=== a.ptx -> b.ptx
changed kernel k  +1 -1
  differs: out[16] was 1 and is 2 (differing: 9 of 32 in out)
  stored at new line 12, k.cu:9: st.global.f32 [%rd1], %f2;
  launch: k<<<1, 32>>>(out)
  needs very small data
  replay: echo '${JSON.stringify(BEHAVIOURS.differs.launches.new)}' | asmgold run b.ptx --launch -
`);
});

test('a saved witness is replayed from its file, whatever the paths hold', async () => {
  const saved = behaving('k', 'differs', {
    behaviour: { ...BEHAVIOURS.differs, files: { old: 'o', new: "w/it's.json" } },
  });
  expect(await renderDiff(result(inFile('my $k.ptx', saved)), 'text')).toContain(
    "replay: asmgold run 'my $k.ptx' --launch 'w/it'\\''s.json'",
  );
});

test.each(['text', 'markdown', 'patch', 'html', 'json'])('%s gives the evidence', async (format) => {
  const report = await renderDiff(
    result(file(['differs', 'rounding', 'unknown'].map((it) => behaving(it, it)))),
    format,
  );
  for (const words of ['very small data', 'tanh.approx.f32', 'tex cannot be run']) expect(report).toContain(words);
});

test('behaviour decides the order across files, and then cost does', async () => {
  const report = await renderDiff(
    result(
      inFile('a.ptx', behaving('same', 'proved'), behaving('near', 'rounding')),
      inFile('b.ptx', behaving('level', 'tested'), behaving('slow', 'slower'), behaving('open', 'unknown')),
      inFile('c.ptx', behaving('bug', 'differs')),
    ),
    'text',
  );
  expect(report.match(/(?<=^\w+ kernel )\w+/gm)).toEqual(['bug', 'open', 'near', 'slow', 'level', 'same']);
  expect(report).toContain('behaviour: 1 differs, 1 unknown, 1 rounding, 2 tested, 1 proved');
  expect(report).toContain(
    'tested kernel slow  +1 -1  12 launches; when run: instructions 100 to 150\ntested kernel level',
  );
});

test('what takes a line has its hunks when verbose, and rounding takes one once it is accepted', async () => {
  expect(await text([behaving('k', 'tested')])).not.toContain('add.s32');
  expect(await text([behaving('k', 'tested')], { verbose: true })).toMatch(/all 2 marked statements.*add\.s32/s);
  expect(await text([behaving('k', 'rounding')])).toMatch(/tanh.approx.f32 in place of ex2.approx.f32.*add\.s32/s);
  expect(await text([behaving('k', 'rounding')], { accept: 'rounding' })).not.toContain('add.s32');
});

describe('a long function', () => {
  const hunks = Array.from({ length: 40 }, (_, nth) => hunk([' ret;', `+mov.u32 %r1, ${nth};`, ' ret;'], [], 10 * nth));

  test('is cut, with a count of the rest and a way to see it', async () => {
    const long = item('k', 'changed', { hunks: hunks.with(30, { ...hunks[30], changes: ['barrier added'] }) });
    const report = await text([long]);
    expect(report.match(/mov\.u32/g)).toHaveLength(15);
    expect(report).toMatch(/%r1, 0;.*@@ barrier added.*\.\.\. 25 more marked lines; --verbose/s);
    expect((await text([long], { verbose: true })).match(/mov\.u32/g)).toHaveLength(40);
  });

  test('that is unknown shows what no launch reached', async () => {
    const behaviour = { ...BEHAVIOURS.unknown, unreached: { old: [], new: [351] } };
    expect(await text([item('k', 'changed', { hunks, behaviour })])).toMatch(/never reached: new line 351.*%r1, 35;/s);
  });

  test('that differs leads with what makes the value, and then with what places it', async () => {
    const feeding = (feeds, nth, changes = []) => hunk([row(`+xor.b32 %r1, ${feeds}${nth};`, { feeds })], changes);
    const traced = [...hunks, feeding('place', 1), feeding('value', 9), feeding('value', 4, ['constant: 3 to 4'])];
    const report = await text([behaving('k', 'differs', { hunks: traced })]);
    expect(report.match(/(?<=%r1, )\w+/g).slice(0, 4)).toEqual(['value4', 'value9', 'place1', '0']);
  });
});

describe('a cause', () => {
  const gained = { kind: 'interface', detail: 'gained a last parameter, .u64' };
  const atom = (name, type, count) =>
    changed(
      name,
      Array(count)
        .fill([`-«red».add.${type} [%rd1], %r1;`, `+«atom».add.${type} «%r2»«, »[%rd1], %r1;`, ' ret;'])
        .flat(),
    );
  const keys = (...functions) => causesOf(file(functions)).map(({ key }) => key);

  test.each(['text', 'markdown'])('that many share is said once in %s, with where it occurs', async (format) => {
    const files = ['a', 'b', 'c'].map((name) => inFile(`${name}.ptx`, behaving(name, 'tested', { reasons: [gained] })));
    const report = (await renderDiff(result(...files), format)).replace(/<\/?code>/g, '');
    expect(report.match(/gained a last parameter/g)).toHaveLength(1);
    expect(report).toContain('in 3 kernels: a, b and c');
  });

  test('that is all of a change is shown once across files', async () => {
    const report = await renderDiff(
      result(inFile('a.ptx', atom('a', 'u32', 1)), inFile('b.ptx', atom('b', 'f32', 3))),
      'text',
    );
    expect(report.match(/atom/g)).toHaveLength(1);
    expect(report).toMatch(/the same in 1 more: b \(b.ptx\).*=== b.ptx\n1 shown above, with the same change/s);
  });

  test('is the same wherever it occurs, and hides no other', () => {
    const [shared] = keys(atom('a', 'u32', 1));
    expect(keys(atom('b', 'f32', 3))).toEqual([shared]);
    expect(keys({ ...atom('b', 'u32', 1), reasons: [gained] })).toEqual([gained.detail, shared]);
    expect(keys({ ...atom('b', 'u32', 1), behaviour: BEHAVIOURS.differs })).toHaveLength(2);
    const more = atom('b', 'u32', 1);
    more.hunks.push(hunk(['-bar.sync 0;']));
    expect(keys(more)).not.toContain(shared);
  });

  test('is not repeated by what only depends on it', () => {
    const caller = item('caller', 'changed', {
      reasons: [{ kind: 'dependency', detail: 'depends on a', names: ['a'] }],
    });
    expect(keys(atom('a', 'u32', 1), caller)).toEqual(keys(atom('a', 'u32', 1)));
  });

  test('is never missing from a file that is changed', () => {
    expect(causesOf(file([], { verdict: 'changed' }))).toHaveLength(1);
    expect(causesOf(file([item('k', 'renamed')]))).toEqual([]);
  });
});
