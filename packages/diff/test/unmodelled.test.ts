// Edits that break a kernel on a GPU through something that a run would be kind to.
import { expect, test } from 'vitest';
import { bothSidesOf, diff } from './support.js';

const SHARED = '.shared .align 128 .b8 tile[2048]; .shared .align 8 .b64 full;';
const WORDS = {
  FILL: 'ld.global.u32 r, [in]; st.shared.u32 [own], r;',
  GATHER: 'barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;',
  PEER: 'mov.u32 rank, %cluster_ctarank; xor.b32 rank, rank, 1; mapa.shared::cluster.u32 far, own, rank;',
  FENCE: 'fence.proxy.async.shared::cta;',
  SEND: '@first cp.async.bulk.global.shared::cta.bulk_group [out], [start], 512; cp.async.bulk.commit_group;',
  SENT: 'cp.async.bulk.wait_group.read 0;',
  FETCH: `@first mbarrier.init.shared.b64 [full], 1; bar.sync 0; @first mbarrier.arrive.expect_tx.shared.b64 _, [full], 512;
    @first cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [start], [in], 512, [full];`,
  USE: 'ld.shared.u32 r, [own]; st.global.u32 [out], r;',
  COPY: `setp.lt.u32 p, t, 32; mad.lo.s32 far, t, 16, start; mad.wide.u32 out, t, 12, out;
    @p ld.shared.v4.b32 {f0, f1, f2, f3}, [far]; @p st.global.v4.b32 [out], {f0, f1, f2, f3};`,
  STORE: 'st.global.u32 [out], r;',
};

function behaviourOf(body, { above = SHARED, tuning = '', launches = [] } = {}) {
  const template = `.version 9.0\n.target sm_90a\n.address_size 64\n${above}
    .visible .entry k(.param .u64 p0, .param .u64 p1) .reqntid 128 ${tuning} {
    .reg .pred p, first; .reg .b32 r, t, i, start, own, far, rank, f<8>; .reg .b64 in, out;
    ld.param.u64 in, [p0]; ld.param.u64 out, [p1]; mov.u32 t, %tid.x; mov.u32 i, %ctaid.x; mad.lo.s32 i, i, 128, t;
    mad.wide.u32 in, i, 4, in; mad.wide.u32 out, i, 4, out; setp.eq.u32 first, t, 0;
    mov.u32 start, tile; mad.lo.s32 own, t, 4, start;
    ${body.replace(/\b[A-Z]{3,}\b/g, (word) => WORDS[word])} ret; }`;
  return diff(...bothSidesOf(template), { launches }).functions.find(({ name }) => name === 'k').behaviour;
}

function launchIn(blocks) {
  const buffer = { type: 'u32', length: 1024, random: { seed: 1 } };
  const args = [{ buffer: 'x' }, { buffer: 'y' }];
  return { kernel: 'k', grid: [8], cluster: [blocks], block: [128], args, buffers: { x: buffer, y: buffer } };
}

const PAIRS = { tuning: '.reqnctapercluster 2' };
const READ_PEER = 'PEER ld.shared::cluster.u32 r, [far]; STORE';
/** No run has so many blocks. */
const RARELY_END = 'mov.u32 far, %ctaid.x; setp.ge.u32 p, far, 37; @p ret;';
const PACKED = '.shared .align 4 .b32 flag; .shared .align 4 .b8 tile[512];';
const sumAt = (address, space = 'shared') =>
  `<ld.${space}.u32 r, [${address}]; ld.${space}.u32 i, [${address}+4];|ld.${space}.v2.u32 {r, i}, [${address}];> add.s32 r, r, i;`;
const RECURSIVE = `${SHARED} .func down(.reg .b32 n) { .local .align 4 .b8 frame[<32|1024>]; .reg .pred q; .reg .b32 m;
  st.local.u32 [frame], n; setp.eq.u32 q, n, 0; @q ret; sub.s32 m, n, 1; call down, (m); ret; }`;
const waitFor = (modifiers) => `again: mbarrier.try_wait.parity${modifiers}.shared.b64 p, [full], 0; @!p bra again;`;

test.each([
  ['a barrier is relaxed', `FILL barrier.cluster.arrive<|.relaxed>; barrier.cluster.wait; ${READ_PEER} GATHER`, PAIRS],
  ['a barrier is relaxed', `FETCH ${waitFor('<|.relaxed.cta>')} USE`],
  ['has a narrower scope', `FETCH ${waitFor('.acquire.<cluster|cta>')} USE`],
  ['is not repeated', 'FETCH again: mbarrier.try_wait.parity.shared.b64 p, [full], 0; <@!p bra again;|> USE'],
  ['before griddepcontrol.wait', '<griddepcontrol.wait;|> ld.global.u32 r, [in]; <|griddepcontrol.wait;> STORE'],
  ['no proxy fence', '<FILL FENCE|FENCE FILL> bar.sync 0; SEND SENT'],
  ['no proxy fence', 'FILL bar.sync 0; <COPY|SEND SENT>'],
  ['no proxy fence', 'FILL bar.sync 0; <|FENCE> red.shared.add.u32 [start], 1; <FENCE|> bar.sync 0; SEND SENT'],
  [
    'no proxy fence',
    'cp.async.ca.shared.global [own], [in], 4; <|FENCE> cp.async.wait_all; <FENCE|> bar.sync 0; SEND SENT',
  ],
  ['no proxy fence', `<|fence.proxy.async;> st.global.u32 [in], t; <fence.proxy.async;|> FETCH ${waitFor('')} USE`],
  [
    'no proxy fence',
    `<|fence.proxy.async.global;> st.global.u32 [in], t; <fence.proxy.async.global;|> FENCE FETCH ${waitFor('')} USE`,
  ],
  ['no proxy fence', '<|FENCE> FILL <FENCE|> fence.proxy.async.global; bar.sync 0; SEND SENT'],
  [
    'no proxy fence',
    `.reg .b64 any; cvt.u64.u32 any, own; cvta.shared.u64 any, any;
    <st.global.u32 [in], t; fence.proxy.async.global; st.u32 [any+512], t; FENCE|st.shared.u32 [own+512], t; FENCE
    fence.proxy.async.global; st.global.u32 [in], t;> FETCH ${waitFor('')} USE`,
  ],
  ['may end while a bulk copy', 'FILL FENCE bar.sync 0; SEND <SENT|>'],
  ['may end while a bulk copy', `FILL FENCE bar.sync 0; SEND <SENT|> ${RARELY_END} <|SENT> st.global.u32 [in], t;`],
  ['may end while a bulk copy', `FETCH <${waitFor('')}|> ${RARELY_END} <|${waitFor('')}> USE`],
  [
    'may end while a bulk copy',
    `FILL FENCE @first mbarrier.init.shared.b64 [full], 1; @first mbarrier.arrive.expect_tx.shared.b64 _, [full], 512;
    GATHER PEER mov.u32 i, full; mapa.shared::cluster.u32 i, i, rank;
    @first cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [far+512], [start], 512, [i];
    <|GATHER> ${waitFor('')} <GATHER|> ld.shared.u32 r, [own+512]; STORE`,
    PAIRS,
  ],
  // The old side leaves a copy open too.
  [
    'a block ends while a bulk copy',
    `FETCH st.shared.u32 [own+512], t; FENCE bar.sync 0; add.s32 start, start, 512; SEND cp.async.bulk.wait_group.read <0|1>;`,
  ],
  ['a block ends while a bulk copy', 'FILL FENCE bar.sync 0; SEND cp.async.bulk.wait_group.read <0|1>;'],
  ['may end while a bulk copy', `FETCH <${waitFor('')}|> mov.b32 r, t; STORE`],
  [
    'before griddepcontrol.wait',
    `<add.s64 in, in, 4096;|> ld.global.u32 r, [in]; griddepcontrol.wait; <sub|add>.s64 in, in, 4096;
    ld.global.u32 i, [in]; add.s32 r, r, i; STORE`,
  ],
  [
    'before griddepcontrol.wait',
    'ld.global.u32 r, [<in|out>]; griddepcontrol.wait; ld.global.u32 i, [<out|in>]; add.s32 r, r, i; STORE',
  ],
  [
    'after that has ended',
    `FILL GATHER <|barrier.cluster.arrive;> ${READ_PEER} <barrier.cluster.arrive;|> barrier.cluster.wait;`,
    PAIRS,
  ],
  ['tile may not be aligned', `FILL st.shared.u32 [flag], 1; bar.sync 0; ${sumAt('start')} STORE`, { above: PACKED }],
  [
    'tile may not be aligned',
    `FILL st.shared.u32 [flag], 1; GATHER mapa.shared::cluster.u32 far, start, 0; ${sumAt('far', 'shared::cluster')} STORE GATHER`,
    { ...PAIRS, above: PACKED },
  ],
  [
    'tile may not be aligned',
    'FILL st.shared.u32 [flag], 1; bar.sync 0; call (r), sum, (start); STORE',
    { above: `${PACKED} .func (.reg .b32 r) sum(.reg .b32 at) { .reg .b32 i; ${sumAt('at')} ret; }` },
  ],
  [
    'tile may not be aligned',
    `FILL st.shared.u32 [flag], 1; bar.sync 0; { .param .b32 given; .param .b32 got; st.param.b32 [given], start;
    call (got), same, (given); ld.param.b32 far, [got]; } ${sumAt('far')} STORE`,
    {
      above: `${PACKED} .func (.param .b32 back) same(.param .b32 at) { .reg .b32 x;
        ld.param.b32 x, [at]; st.param.b32 [back], x; ret; }`,
    },
  ],
  [
    'tile may not be aligned',
    `FILL st.shared.u32 [flag], 1; mov.u32 far, wide; call (far), at, (far, 0); @first st.shared.v4.u32 [far], {t, t, t, t};
    bar.sync 0; call (far), at, (start, t); ${sumAt('start')} ld.shared.u32 i, [far]; add.s32 r, r, i; STORE`,
    {
      above: `.shared .align 16 .b8 wide[16]; ${PACKED}
        .func (.reg .b32 place) at(.reg .b32 base, .reg .b32 n) { mad.lo.s32 place, n, 4, base; ret; }`,
    },
  ],
  [
    'it allocates memory',
    'call (in), malloc, (<8|4>); st.u32 [in+4], t; ld.u32 r, [in+4]; STORE',
    { above: `${SHARED} .extern .func (.reg .b64 at) malloc(.reg .b64 size);` },
  ],
  ['takes more stack', '.local .align 4 .b8 mine[<32|600000>]; st.local.u32 [mine], t; ld.local.u32 r, [mine]; STORE'],
  [
    'takes more stack',
    '.local .align 4 .b8 mine[<32|4096>]; alloca.u64 in, 16; st.local.u32 [mine], t; ld.local.u32 r, [mine]; STORE',
  ],
  [
    'takes more stack',
    'call down, (4); mov.b32 r, t; STORE',
    { above: `.func other(.reg .b32 n); ${RECURSIVE.replace('call down', 'call other')} .alias other, down;` },
  ],
  ['takes more stack', 'call down, (4); mov.b32 r, t; STORE', { above: RECURSIVE }],
  [
    'takes more stack',
    'call down, (4); mov.b32 r, t; STORE',
    {
      above: RECURSIVE.replace(
        'call down, (m);',
        '.reg .b64 f; like: .callprototype _ (.reg .b32 _); mov.u64 f, down; call f, (m), like;',
      ),
    },
  ],
  [
    'takes more stack',
    'call down, (4); .local .align 4 .b8 mine[<2048|32>]; st.local.u32 [mine], t; ld.local.u32 r, [mine]; STORE',
    { above: RECURSIVE },
  ],
  ['after that has ended', `FILL GATHER ${READ_PEER} <GATHER|>`, PAIRS],
  [
    'before that has started',
    '<GATHER|> PEER ld.global.u32 r, [in]; st.shared::cluster.u32 [far], r; GATHER USE',
    PAIRS,
  ],
  ['before setmaxnreg', 'FILL <|bar.sync 0;> setmaxnreg.dec.sync.aligned.u32 40; <bar.sync 0;|> USE'],
  ['a discard', 'FILL USE bar.sync 0; <|@first discard.global.L2 [out], 128;>'],
  ['tile may not be aligned', 'FILL USE', { above: '.shared .align <16|4> .b8 tile[512];' }],
  ['counts clusters', 'FILL USE', { tuning: '.reqnctapercluster 2 <|.blocksareclusters>' }],
])('runs that agree are not enough: %s (%#)', (why, body, options) => {
  expect(behaviourOf(body, options)).toEqual({ kind: 'unknown', why: expect.stringContaining(why) });
});

test.each([
  ['barrier 1 is counting', 'FILL setp.lt.u32 p, t, 64; @p bar.arrive 1, 128; @!p bar.sync 1, <128|64>; USE'],
  [
    'multiples of 16',
    `FILL st.shared.u32 [own+512], r; FENCE bar.sync 0;
    @first cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [out], [start+<0|4>], 512; cp.async.bulk.commit_group; SENT`,
  ],
  [
    'multiples of 16',
    `FILL st.shared.u32 [own+512], r; bar.sync 0;
    wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 {f0, f1, f2, f3, f4, f5, f6, f7}, [start], <16|18>; mov.b32 r, f0; STORE`,
  ],
  ...[
    ['row.m16n16k16.shared.f32', '<16|17>'],
    ['col.m8n32k16.shared.f32', '<8|9>'],
    ['row.m8n32k16.shared.s32', '<32|33>'],
  ].map(([form, strides]) => [
    'multiples of 16',
    `setp.lt.u32 p, t, 32; @p wmma.store.d.sync.aligned.${form} [start], {i, i, i, i, i, i, i, i}, ${strides};
    bar.sync 0; ld.shared.u32 r, [start]; STORE`,
  ]),
  [
    'multiples of 16',
    `setp.lt.u32 p, t, 32; @p wmma.store.d.sync.aligned.col.m16n16k16.shared.f16 [start], {i, i, i, i}, <16|17>;
    bar.sync 0; ld.shared.u32 r, [start]; STORE`,
  ],
])('the new side faults: %s (%#)', (message, body) => {
  expect(JSON.stringify(behaviourOf(body).difference)).toContain(message);
});

test('a kernel that leaves the size of its clusters to the launch gets several blocks in each', () => {
  const behaviour = behaviourOf(`FILL GATHER mov.u32 rank, %cluster_ctarank; add.s32 rank, rank, <1|-1>;
    mov.u32 r, %cluster_nctarank; rem.u32 rank, rank, r; mapa.shared::cluster.u32 far, own, rank;
    ld.shared::cluster.u32 r, [far]; STORE GATHER`);
  expect(behaviour).toMatchObject({
    launch: expect.stringContaining('in clusters of 4'),
    needs: ['clusters of several blocks'],
  });
});

test.each([
  ['its own bound', { tuning: '.maxclusterrank 2' }],
  ["the user's launch", { launches: [launchIn(2)] }],
])('a kernel for pairs of blocks is run in pairs, by %s', (_, options) => {
  const body = `FILL GATHER mov.u32 rank, %cluster_ctarank; <xor.b32 rank, rank, 1|sub.s32 rank, 1, rank>;
    mapa.shared::cluster.u32 far, own, rank; ld.shared::cluster.u32 r, [far]; STORE GATHER`;
  expect(behaviourOf(body, options).kind).toBe('tested');
});

test.each([
  [0, ['clusters of several blocks']],
  [1, []],
])('a witness under .maxclusterrank %i needs %j', (most, needs) => {
  const body = 'FILL GATHER ld.shared.u32 r, [own]; add.s32 r, r, <1|2>; STORE';
  expect(behaviourOf(body, { tuning: `.maxclusterrank ${most}` })).toMatchObject({ kind: 'differs', needs });
});

test("the launches that a user's one seeds have whole clusters", () => {
  const options = { tuning: '.reqnctapercluster 4', launches: [launchIn(4)] };
  expect(behaviourOf('FILL <|bar.sync 0;> USE', options).kind).toBe('tested');
});

test('needing more dynamic shared memory is an assumption, and needing less is none', () => {
  const assumed = (offsets) =>
    behaviourOf(`add.s32 own, own, ${offsets}; FILL USE`, { above: '.extern .shared .align 16 .b8 tile[];' }).assumes;
  expect([assumed('<0|4096>'), assumed('<4096|0>')]).toEqual([[expect.stringContaining('more dynamic shared')], []]);
});

test('more local memory with no recursion is tested', () => {
  const body = `.local .align 4 .b8 mine[<32|64>]; FILL <|bar.sync 0;> st.local.u32 [mine], t; ld.local.u32 r, [mine]; STORE`;
  expect(behaviourOf(body).kind).toBe('tested');
});

test('a change beside shields that stay in place is tested', () => {
  const body = `griddepcontrol.wait; FETCH ${waitFor('')} <|bar.sync 0;> ld.shared.u32 r, [own]; add.s32 r, r, 1;
    st.shared.u32 [own], r; FENCE bar.sync 0; SEND SENT`;
  expect(behaviourOf(body).kind).toBe('tested');
});
