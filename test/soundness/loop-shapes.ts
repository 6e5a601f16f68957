// One loop, `for (i = 0; i < n; i++) body(i)`, in the shapes that compilers give it.
import { parseSubject, type Subject } from './subjects.js';

/** Each works on the element at the byte offset `d`, and may leave for `END`. */
export const BODIES = {
  'a sum of floats': 'add.s64 e, in, d; ld.global.f32 t, [e]; add.rn.f32 r, r, t;',
  'a copy': 'add.s64 e, in, d; ld.global.u32 t, [e]; xor.b32 t, t, b; add.s64 e, out, d; st.global.u32 [e+256], t;',
  'an atomic': 'add.s64 e, out, d; atom.global.add.u32 t, [e+256], r; xor.b32 r, r, t;',
  'a search': 'add.s64 e, in, d; ld.global.u32 t, [e]; setp.eq.s32 q, t, b; @q bra END; xor.b32 r, r, t;',
  'a barrier': 'bar.sync 0; add.s64 e, in, d; ld.global.u32 t, [e]; xor.b32 r, r, t;',
};

type Shape = (body: string, n: string) => string;

const next = (body: string) => `mul.wide.u32 d, i, 4; ${body} add.s32 i, i, 1;`;
const onward = (body: string) => `${body} add.s64 d, d, 4;`;
const unlessNone = (n: string) => `setp.lt.s32 p, ${n}, 1; @p bra END;`;

/** `factor` copies that share one extension of the index. */
const run = (body: string, factor: number) =>
  `mul.wide.u32 d, i, 4; ${onward(body).repeat(factor)} add.s32 i, i, ${factor};`;

const mainLoop = (body: string, n: string, factor: number) =>
  `${unlessNone(n)} setp.lt.u32 p, ${n}, ${factor}; @p bra REST; and.b32 u, ${n}, ${2 ** 31 - factor};
  L: ${run(body, factor)} setp.ne.s32 p, i, u; @p bra L; REST:`;

const withRemainderLoop =
  (factor: number): Shape =>
  (body, n) =>
    `${mainLoop(body, n, factor)} and.b32 u, ${n}, ${factor - 1}; setp.eq.s32 p, u, 0; @p bra END; mul.wide.u32 d, i, 4;
    M: .pragma "nounroll"; ${onward(body)} add.s32 u, u, -1; setp.ne.s32 p, u, 0; @p bra M;`;

const ifBit = (body: string, n: string, bit: number) =>
  `and.b32 u, ${n}, ${bit}; setp.eq.s32 p, u, 0; @p bra OVER${bit}; ${run(body, bit)} OVER${bit}:`;

/** These make one trip for each element. */
export const ROLLED = {
  'tested at the bottom': (body, n) => `${unlessNone(n)} L: ${next(body)} setp.lt.s32 p, i, ${n}; @p bra L;`,
  'tested at the top': (body, n) => `L: setp.ge.s32 p, i, ${n}; @p bra END; ${next(body)} bra L;`,
  'counting down, with a pointer': (body, n) =>
    `${unlessNone(n)} mov.b32 u, ${n}; mov.b64 d, 0; L: ${onward(body)} add.s32 u, u, -1; setp.ne.s32 p, u, 0; @p bra L;`,
  'counted in 64 bits': (body, n) =>
    `${unlessNone(n)} mul.wide.u32 f, ${n}, 4; mov.b64 d, 0; L: ${onward(body)} setp.ne.s64 p, d, f; @p bra L;`,
  'with its first trip peeled': (body, n) =>
    `${unlessNone(n)} ${next(body)} setp.eq.s32 p, ${n}, 1; @p bra END; L: ${next(body)} setp.lt.s32 p, i, ${n}; @p bra L;`,
} satisfies Record<string, Shape>;

/** These leave a remainder. */
export const UNROLLED = {
  'unrolled twice': (body, n) => `${mainLoop(body, n, 2)} ${ifBit(body, n, 1)}`,
  'unrolled 4 times': withRemainderLoop(4),
  'unrolled 8 times': withRemainderLoop(8),
  'unrolled 8 times, and then by halves': (body, n) =>
    `${mainLoop(body, n, 8)} ${[4, 2, 1].map((bit) => ifBit(body, n, bit)).join(' ')}`,
} satisfies Record<string, Shape>;

export const OTHERS = {
  'unrolled with a test after each copy': (body, n) =>
    `${unlessNone(n)} L: ${`${next(body)} setp.ge.s32 p, i, ${n}; @p bra END;`.repeat(3)} bra L;`,
  'with its last trip peeled': (body, n) =>
    `${unlessNone(n)} add.s32 u, ${n}, -1; setp.eq.s32 p, u, 0; @p bra REST;
    L: ${next(body)} setp.ne.s32 p, i, u; @p bra L; REST: ${next(body)}`,
} satisfies Record<string, Shape>;

export const straight = (body: string, trips: number): string => run(body, trips);

/** The count is the parameter `a`, or else the register `n`, which holds `count`. */
export function loopKernel(code: string, count = 0): Subject {
  const text = `.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 pin, .param .u64 pout, .param .u32 pa, .param .u32 pb) {
  .reg .b32 a, b, i, n, r, t, u; .reg .b64 in, out, d, e, f; .reg .pred p, q;
  ld.param.u64 in, [pin]; ld.param.u64 out, [pout]; ld.param.u32 a, [pa]; ld.param.u32 b, [pb];
  mov.b32 r, 0; mov.b32 i, 0; mov.b32 n, ${count};
  ${code.replaceAll(';', ';\n')}
  END: st.global.u32 [out], r;
  ret;
}`;
  return parseSubject('a loop', text);
}
