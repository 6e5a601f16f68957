import { expect, test } from 'vitest';
import { decodeFloat, encodeAll, encodeFloat, FORMATS } from '../src/floats/formats.js';
import { floatFunction } from '../src/floats/operations.js';
import { hash } from '../src/hash.js';
import { elements, range, run } from './support.js';

const bitsOf = (value) => encodeFloat(FORMATS.f32, value);
const EDGES = [
  0,
  -0,
  1,
  -1,
  4,
  127.99999,
  128,
  -126,
  -126.5,
  -149,
  -149.9,
  -160,
  2 ** 127,
  2 ** -140,
  Infinity,
  -Infinity,
  NaN,
];
const WORDS = range(1024, (at) => {
  if (at < 2 * EDGES.length) return bitsOf(EDGES[at % EDGES.length]);
  return at % 2 === 0 ? hash(1, at) : bitsOf(hash(2, at) / 2 ** 24);
});

test.each(['ex2.approx', 'rcp.approx', 'sqrt.approx', 'rsqrt.approx', 'div.approx', 'div.full'])(
  'generated code gives the bits that the host does for %s',
  (spelling) => {
    const [operation, rounding] = spelling.split('.');
    const body = `mad.wide.u32 %d0, %t, 4, %in; ld.global.u32 %r0, [%d0]; ld.global.u32 %r1, [%d0+12];
      ${spelling}.f32 %r2, %r0${operation === 'div' ? ', %r1' : ''}; st.global.u32 [%own], %r2;`;
    const result = run(body, { threads: 1021, input: { type: 's32', values: WORDS } });
    const compute = floatFunction(operation, { format: 'f32', rounding });
    const valueAt = (at) => decodeFloat(FORMATS.f32, WORDS[at]);
    expect(elements(result, 1021)).toEqual(range(1021, (at) => compute(valueAt(at), valueAt(at + 3), 0) >>> 0));
  },
);

test.each(['f16', 'bf16', 'e4m3', 'e5m2'])('many values become %s as each would alone', (name) => {
  const values = [...EDGES, ...range(4000, (at) => (hash(3, at) >> 19) * 2 ** ((at % 50) - 40))];
  const all = Float64Array.from(values);
  encodeAll(FORMATS[name], all);
  expect([...all]).toEqual(values.map((value) => encodeFloat(FORMATS[name], value, 'rna', true)));
});
