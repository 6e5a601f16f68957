import { parsePtx } from '@asmgold/ptx';
import { prove } from '../src/index.js';

const DECLARATIONS = '.reg .pred p, q; .reg .b32 a, b, c, i, j, r, t, u; .reg .b64 d, e, in, out; .reg .f32 f, g, h;';
const LOADS = [
  'ld.param.u64 in, [k0]; ld.param.u64 out, [k1];',
  'ld.param.u32 a, [k2]; ld.param.u32 b, [k3]; ld.param.u32 c, [k4]; mov.b32 f, a; mov.b32 g, b; mov.b32 r, 0;',
].join(' ');

/** The first statement of `body` stands on this line, and each `;` ends a line. */
export const FIRST_LINE = 5;

/** A kernel that runs `body` on the inputs `a`, `b`, `c`, `f`, `g` and `in`, then stores `r`. */
export function kernel(body, { declared = true, directives = '' } = {}) {
  const text = [
    '.version 8.0 .target sm_80 .address_size 64',
    '.extern .func (.param .b32 result) callee(.param .b32 first, .param .b32 second); .shared .align 4 .b8 tile[256];',
    `.entry k(.param .u64 k0, .param .u64 k1, .param .u32 k2, .param .u32 k3, .param .u32 k4) ${directives} {`,
    `${declared ? DECLARATIONS : ''} ${LOADS}`,
    `${body};`.replaceAll(';', ';\n').replace(/(:|;\s*\})\s*;/g, '$1'),
    'st.global.u32 [out], r; ret; }',
  ].join('\n');
  const named = declared ? text : text.replace(/(?<![.\w%$])([a-jpqrtu]|in|out)\b/g, '%$1');
  return parsePtx(named)[0].items.find((item) => item.kind === 'function' && item.body);
}

/** `<old|new>` marks where the two sides differ. */
export function proveSides(template, options = {}) {
  const chosen = (text, group) => text?.replace(/<([^|<>]*)\|([^|<>]*)>/g, group);
  const side = (group) =>
    kernel(chosen(template, group), { ...options, directives: chosen(options.directives, group) });
  return prove(side('$1'), side('$2'), options);
}
