import { runPtx } from '../src/index.js';

/**
 * A kernel `k(out, in)` around `body`. `%t` is the thread, `%b` the block, `%own` the address of the thread's word of
 * `out`, and `%cell` that of its word of `tile`.
 */
export const kernel = (body, before = '') => `.version 8.7
.target sm_90a
.address_size 64
${before}
.visible .entry k(.param .u64 out, .param .u64 in) {
.reg .b64 %out, %in, %own, %d<8>; .reg .b32 %t, %b, %cell, %r<40>; .reg .b16 %h<4>; .reg .pred %p<4>;
.shared .align 1024 .b8 tile[4096]; .shared .align 8 .b64 ready;
ld.param.u64 %out, [out]; ld.param.u64 %in, [in]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;
mad.wide.u32 %own, %t, 4, %out; mov.u32 %cell, tile; mad.lo.u32 %cell, %t, 4, %cell;
${body}
}`;

const COUNTING = { type: 'u32', length: 1024, values: Array.from({ length: 1024 }, (_, at) => at) };

export function run(
  body,
  { threads = 32, blocks = 1, before = '', out = {}, input = COUNTING, launch = {}, ...options } = {},
) {
  const buffers = { out: { type: 'u32', length: 1024, ...out }, in: input };
  const usual = { grid: [blocks], block: [threads], args: [{ buffer: 'out' }, { buffer: 'in' }], buffers };
  return runPtx(kernel(body, before), { ...usual, ...launch }, options);
}

export const range = (length, value = (at) => at) => Array.from({ length }, (_, at) => value(at));

export const elements = (result, length, name = 'out') => range(length, (at) => result.outputs.get(name).element(at));

/** The status, and then the kind of each problem. */
export const outcome = ({ status, problems }) => [status, ...problems.map(({ kind }) => kind)].join(' ');
