// Results built by hand, so that the formats are tested apart from the engine.
import { worstVerdict } from '@asmgold/diff';

function roleOf(text, index) {
  if (index === 0) return 'opcode';
  if (text.startsWith('.')) return 'modifier';
  if (text.startsWith('%')) return 'register';
  if (text.startsWith('_')) return 'symbol';
  return /^\d/.test(text) ? 'literal' : 'plain';
}

/** A row from `-add«.rn».f32 %f1, %f2;`: its mark, then the statement with each edit in guillemets. */
export function row(line, more = {}) {
  const segments = [...line.slice(1).matchAll(/«([^»]*)»|[.%]?\w+|[^«]/g)].map(([whole, edit], index) => ({
    text: edit ?? whole,
    role: roleOf(edit ?? whole, index),
    ...(/^%[a-z]+\d+$/.test(edit ?? whole) && { local: true }),
    ...(edit !== undefined && { differs: true }),
    ...((edit ?? whole) === '0f3F800000' && { note: '1' }),
  }));
  return { mark: line[0], segments, ...more };
}

export function hunk(lines, changes = [], start = 10) {
  let [oldLine, newLine] = [start, start];
  const rows = lines
    .map((line) => (typeof line === 'string' ? row(line) : line))
    .map((each) => ({
      ...each,
      ...(each.mark !== '+' && { oldLine: oldLine++ }),
      ...(each.mark !== '-' && { newLine: newLine++ }),
    }));
  return { oldStart: start, newStart: start, rows, changes };
}

export const item = (name, verdict, more = {}) => ({
  name,
  kind: 'kernel',
  verdict,
  reasons: [],
  rules: [],
  hunks: [],
  ...more,
});

export const changed = (name, lines, changes = []) =>
  item(name, 'changed', { reasons: [{ kind: 'code', detail: 'its code differs' }], hunks: [hunk(lines, changes)] });

export const added = (name, length) =>
  item(name, 'added', { hunks: [hunk(Array.from({ length }, (_, index) => `+mov.u32 %r${index}, ${index};`))] });

export const rounding = (name, type = 'f32') =>
  changed(
    name,
    [` ld.global.${type} %f1, [%rd1];`, `-add«.rn».${type} %f2, %f1, %f1;`, `+add«.rz».${type} %f2, %f1, %f1;`],
    ['rounding: .rn to .rz'],
  );

export function file(functions, more = {}) {
  const verdict = worstVerdict([...functions, ...(more.items ?? [])].map((each) => each.verdict));
  return { old: 'a.ptx', new: 'b.ptx', language: 'ptx', verdict, notes: [], functions, items: [], ...more };
}

export const unreadable = () => file([], { verdict: 'changed', error: 'b.ptx:3:1: expected a statement' });

export const result = (...files) => ({ schema: 1, verdict: worstVerdict(files.map((each) => each.verdict)), files });

const counts = (instructions) => ({
  instructions,
  globalSectors: 4,
  globalBytes: 128,
  sharedRequests: 0,
  bankConflicts: 0,
});
const ran = (instructions = 100) => ({
  runs: 12,
  coverage: { marked: 2, reached: 2 },
  counts: { old: counts(100), new: counts(instructions), launch: 'grid 1' },
  assumes: [],
});
const launch = {
  kernel: 'k',
  grid: [1],
  block: [32],
  args: [{ buffer: 'out' }],
  buffers: { out: { type: 'f32', length: 32 } },
};
const store = {
  function: 'k',
  line: 12,
  text: 'st.global.f32 [%rd1], %f2;',
  source: { file: 'k.cu', line: 9, column: 3 },
};

export const BEHAVIOURS = {
  proved: { kind: 'proved', assumes: [] },
  tested: { kind: 'tested', ...ran() },
  slower: { kind: 'tested', ...ran(150) },
  rounding: {
    kind: 'rounding',
    ...ran(),
    operations: { old: ['ex2.approx.f32'], new: ['tanh.approx.f32'] },
    largestError: { output: 'out', index: 3, values: { old: '0.5', new: '0.5001' }, absolute: 1e-4, relative: 2e-4 },
  },
  unknown: { kind: 'unknown', why: 'tex cannot be run' },
  differs: {
    kind: 'differs',
    launches: { old: launch, new: launch },
    launch: 'k<<<1, 32>>>(out)',
    needs: ['very small data'],
    difference: {
      kind: 'value',
      output: 'out',
      index: 16,
      type: 'f32',
      values: { old: '1', new: '2' },
      storedBy: { old: store, new: store },
      outputs: [{ name: 'out', type: 'f32', start: 0, end: 32, differing: 9, bins: [0, 0, 0.5, 0.0001] }],
    },
  },
};

/** A function with an edit of its own and one of `BEHAVIOURS`. */
export const behaving = (name, behaviour, more = {}) => ({
  ...changed(name, [' ret;', `-add.s32 %r1, %r1, «0»;`, `+add.s32 %r1, %r1, «${name}»;`]),
  behaviour: BEHAVIOURS[behaviour],
  ...more,
});
