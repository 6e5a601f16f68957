// The executor against the test interpreter, which shares only the parser with it and does floats on exact integers.
import { Executable } from '@asmgold/execute';
import { parsePtx } from '@asmgold/ptx';
import { describe, expect, test } from 'vitest';
import { runBlock } from '../soundness/interpreter/index.js';
import { randomProgram } from '../soundness/programs.js';
import { Random } from '../soundness/random.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 1);
const [IN, OUT] = [1n << 36n, 2n << 36n];
const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** Both sides' `out`, for a kernel `k(in, out, ...scalars)`. `words` are the 64-bit words of `in`. */
function onBoth(module, threads, words, outBytes, scalars = []) {
  const contents = (address) => (address >= IN && address < OUT ? (words[Number(address - IN) / 8] ?? 0n) : 0n);
  const launch = {
    parameters: [IN, OUT, ...scalars],
    contents,
    ntid: [threads, 1, 1],
    ctaid: [0, 0, 0],
    nctaid: [1, 1, 1],
  };
  const slow = runBlock(
    module,
    'k',
    { ...launch, threads, firstWarp: 0, junk: 0n, contended: false, addresses: new Map() },
    1e6,
  );
  const expected = Uint8Array.from({ length: outBytes }, (_, at) => slow.global.get(OUT + BigInt(at)) ?? 0);
  const fast = new Executable(module).run({
    grid: [1],
    block: [threads],
    args: [{ buffer: 'in' }, { buffer: 'out' }, ...scalars.map((value) => ({ u32: Number(value) }))],
    buffers: { in: { type: 'u64', values: words.map(String) }, out: { type: 'u8', length: outBytes } },
  });
  return { slow, fast, expected, actual: fast.outputs.get('out').bytes() };
}

const FRACTION_BITS = { f16: 10, bf16: 7, f32: 23, f64: 52 };
const widthOf = (type) => (type === 'pred' ? 1 : Number(/\d+/.exec(type)[0]));

/** Floats cluster where rounding is hard: at the ends of the range, near 1, and with long runs of equal bits. */
function drawValue(type, random) {
  const width = widthOf(type);
  const pattern = (bits) => {
    const [ones, some] = [(1n << BigInt(bits)) - 1n, BigInt(random.below(bits + 1))];
    return (
      ones &
      random.pick([
        0n,
        1n,
        ones,
        1n << some,
        (1n << some) - 1n,
        ones << some,
        random.bits() << some,
        random.bits(),
        random.bits(),
      ])
    );
  };
  const fraction = FRACTION_BITS[type];
  if (fraction === undefined) return random.oneIn(4) ? BigInt(random.below(70)) : pattern(width);
  const bias = 2 ** (width - fraction - 2) - 1;
  const centre = random.pick([
    0,
    bias,
    bias,
    bias,
    bias + fraction,
    bias - fraction,
    bias >> 1,
    bias + (bias >> 1),
    2 * bias,
    bias - 126,
    bias - 20,
    bias + 31,
    bias + 63,
  ]);
  const exponent = Math.min(Math.max(centre + random.below(5) - 2, 0), 2 * bias + 1);
  return (BigInt(random.below(2)) << BigInt(width - 1)) | (BigInt(exponent) << BigInt(fraction)) | pattern(fraction);
}

/** `a<b|c>d` is `abd` and `acd`. */
function expand(template) {
  const [whole, options] = /<([^<>]*)>/.exec(template) ?? [];
  return whole ? options.split('|').flatMap((option) => expand(template.replace(whole, option))) : [template];
}

// After the colon, the types of the result and the sources: T is the last type modifier, D the one before, W is T widened.
const FORMS = [
  '<add|sub|mul|div>.<rn|rz|rm|rp><.f32|.ftz.f32|.f64>: T T T',
  '<add|sub|mul><.sat.f32|.f32|.f64|.f16|.ftz.f16|.sat.f16|.rn.bf16>: T T T',
  'fma<.rn|.rz|.rm|.rp><.f32|.ftz.sat.f32|.f64>: T T T T',
  'fma.rn.<f16|bf16|ftz.f16>: T T T T',
  '<sqrt|rcp>.<rn|rz|rm|rp>.<f32|ftz.f32|f64>: T T',
  '<min|max>.<f32|ftz.f32|NaN.f32|f64|f16|bf16>: T T T',
  '<neg|abs>.<f32|ftz.f32|f64|f16>: T T',
  'copysign.<f32|f64>: T T T',
  'setp.<eq|ne|lt|ge|equ|neu|leu|num|nan>.<f32|ftz.f32|f64|f16>: pred T T',
  'cvt.<rn|rz|rm|rp>.<f32.f64|f16.f32|bf16.f32|f16.f64|ftz.f32.f64>: D T',
  'cvt.<f64.f32|f32.f16|ftz.f64.f32|sat.f32.f32>: D T',
  'cvt.<rn|rz|rm|rp>.<f32.s32|f32.u64|f64.s64|f64.u64|f16.s32|f16.u16>: D T',
  'cvt.<rni|rzi|rmi|rpi>.<f32.f32|f64.f64|f16.f16|s32.f32|u32.f32|s64.f32|u64.f64|s32.f64|u16.f32|s16.f16>: D T',
  'cvt<|.sat>.<s16.s32|u16.s32|s32.u64|u32.s64|u64.s16|s16.u16>: D T',
  '<add|sub|mul.lo|mul.hi|div|rem|min|max>.<s|u><16|32|64>: T T T',
  '<mad.lo|mad.hi|sad>.<s|u><16|32|64>: T T T T',
  '<add|sub>.sat.s32: T T T',
  'mul.wide.<s|u><16|32>: W T T',
  'mul24.<lo|hi>.<s|u>32: T T T',
  '<neg.s|abs.s|not.b|cnot.b><16|32|64>: T T',
  '<popc.b|clz.b|bfind.u|bfind.s|bfind.shiftamt.s><32|64>: u32 T',
  'brev.b<32|64>: T T',
  '<shl.b|shr.u|shr.s><32|64>: T T u32',
  'bfe.<s|u>32: T T u32 u32',
  '<shf.l.wrap|shf.r.clamp|prmt>.b32: T T T T',
  'setp.<lt|ge|eq>.<s|u><16|32|64>: pred T T',
];

const THREADS = 96;

describe('each instruction gives the exact result', () => {
  test.each(FORMS)('%s', (template) => {
    for (const form of expand(template)) {
      const [spelling, signature] = form.split(': ');
      const [last, before] = spelling.split('.').reverse();
      const named = { T: last, D: before, W: last[0] + 2 * widthOf(last) };
      const [result, ...sources] = signature.split(' ').map((letter) => named[letter] ?? letter);
      const width = result === 'pred' ? 32 : widthOf(result);
      const [module] = parsePtx(`.entry k(.param .u64 in, .param .u64 out) {
        .reg .b64 %in, %out; .reg .b32 %t; .reg .pred %p; .reg .b${width} %d;
        ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; mov.u32 %t, %tid.x;
        mad.wide.u32 %in, %t, 24, %in; mad.wide.u32 %out, %t, 8, %out;
        ${sources.map((type, at) => `.reg .b${widthOf(type)} %s${at}; ld.global.b${widthOf(type)} %s${at}, [%in+${8 * at}];`).join('\n')}
        ${spelling} ${result === 'pred' ? '%p' : '%d'}, ${sources.map((_, at) => `%s${at}`).join(', ')};
        ${result === 'pred' ? 'selp.b32 %d, 1, 0, %p;' : ''}
        st.global.b${width} [%out], %d; }`);
      for (let seed = 0; seed < RUNS; seed++) {
        const random = new Random(seed);
        // The last warp is not whole, so it takes the other path through the routine.
        const words = Array.from({ length: 3 * THREADS }, (_, at) => drawValue(sources[at % 3] ?? last, random));
        const { slow, expected, actual } = onBoth(module, THREADS - 5, words, 8 * THREADS);
        expect(slow.ending, `${spelling}: ${slow.detail}`).toBe('finished');
        const thread = actual.findIndex((byte, at) => byte !== expected[at]) >> 3;
        const [got, wanted] = [actual, expected].map((bytes) => hex(bytes.slice(8 * thread, 8 * thread + 8).reverse()));
        expect(got, `${spelling} of ${words.slice(3 * thread, 3 * thread + 3).map((word) => word.toString(16))}`).toBe(
          wanted,
        );
      }
    }
  });
});

test('random programs give what the interpreter gives', () => {
  let compared = 0;
  for (let seed = 0; seed < 150 * RUNS; seed++) {
    const random = new Random(seed);
    const { module, text } = randomProgram(random);
    const threads = random.pick([1, 5, 32, 40]);
    const words = Array.from(
      { length: 4 * threads + 4 },
      () => drawValue('b32', random) | (drawValue('b32', random) << 32n),
    );
    const { slow, fast, expected, actual } = onBoth(module, threads, words, 32 * threads + 128, [
      drawValue('b32', random),
      drawValue('b32', random),
    ]);
    // The two order threads differently, and fill what was never written differently.
    const dependsOnOrder = threads > 1 && /atom|volatile/.test(text);
    const readsJunk =
      fast.problems.some(({ kind }) => kind === 'uninitialized') || /shfl|@.*(?:\.cc|%index)/.test(text);
    // The executor follows ptxas, which looks at only 16 bits of such a shift's amount.
    const departs = /sh[lr]\.\w16 .*%r/.test(text);
    if (fast.status === 'race' || dependsOnOrder || readsJunk || departs || slow.ending !== 'finished') continue;
    expect([fast.status, fast.instructions, hex(actual)], `seed ${seed}\n${text}`).toEqual([
      'finished',
      slow.steps,
      hex(expected),
    ]);
    compared++;
  }
  expect(compared).toBeGreaterThan(75 * RUNS);
});
