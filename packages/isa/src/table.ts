// All that is known of each opcode. One that is not here may read and write anything.
import { atomic } from './meanings/atomics.js';
import * as bits from './meanings/bits.js';
import * as choices from './meanings/choices.js';
import { convert, convertAddress, isInSpace, packIntegers } from './meanings/conversions.js';
import { type Definition, either, type RunDefinition } from './meanings/definition.js';
import { copySign, float, floatExtreme, mixedPrecision, testFloat } from './meanings/floats.js';
import * as integers from './meanings/integers.js';
import { packedVideo, scalarVideo } from './meanings/video.js';

export type Category =
  | 'arithmetic'
  | 'division'
  | 'logic'
  | 'comparison'
  | 'move'
  | 'conversion'
  | 'load'
  | 'store'
  | 'atomic'
  | 'barrier'
  | 'fence'
  | 'warp'
  | 'tensor'
  | 'async-copy'
  | 'texture'
  | 'call'
  | 'control'
  | 'other';

/**
 * - `none`: a function of its operands.
 * - `load`, `store`: a plain access, which may pass accesses to other places.
 * - `ordered`: keeps its place among all effects, and is never dead.
 * - `convergent`: ordered, and other lanes see its operands and whether it runs.
 * - `control`: a branch or an ending.
 */
export type Effect = 'none' | 'load' | 'store' | 'ordered' | 'convergent' | 'control';

/** What runs an instruction that involves other threads, or that completes later. */
export type Routine =
  | 'barrier'
  | 'mbarrier'
  | 'shuffle'
  | 'vote'
  | 'match'
  | 'reduce'
  | 'active mask'
  | 'elect'
  | 'load matrix'
  | 'store matrix'
  | 'move matrix'
  | 'mma'
  | 'wmma'
  | 'wgmma'
  | 'copy';

export interface Entry {
  category: Category;
  effect: Effect;
  /**
   * `first` is the first operand, unless that is an address; `accumulator` reads it too. `any` may read
   * and write every operand.
   */
  writes: 'first' | 'accumulator' | 'none' | 'any';
  /** A type for each operand: `T` and `S` are the first and second type modifier, `W` is `T` twice as wide. */
  signature?: string;
  /** Its first two sources may trade places. */
  commutes?: boolean;
  readsCarry?: boolean;
  /** It is a product on tensor cores, unlike the loads and waits around one. */
  multiplies?: boolean;
  /** It goes on using its registers after it is issued, until a matching wait. */
  asynchronous?: boolean;
  /** It is such a wait, or the fence before the issue: no access to those registers may pass it. */
  waits?: boolean;
  meaning?: Definition;
  /** For an atomic or a reduction: the new value, from the old one and the sources. */
  combine?: Definition;
  /** For forms that have no `meaning`, since their operands' types are not in the signature. Only a run uses it. */
  forRuns?: RunDefinition;
  routine?: Routine;
}

const pure =
  (category: Category) =>
  (signature?: string, meaning?: Definition, more?: Partial<Entry>): Entry => ({
    category,
    effect: 'none',
    writes: 'first',
    signature,
    meaning,
    ...more,
  });
const arithmetic = pure('arithmetic');
const video = (forRuns: RunDefinition) => arithmetic(undefined, undefined, { forRuns });
const division = pure('division');
const logic = pure('logic');
const comparison = pure('comparison');
const conversion = pure('conversion');

const acts = (category: Category, effect: Effect, writes: Entry['writes'], more?: Partial<Entry>): Entry => ({
  category,
  effect,
  writes,
  ...more,
});
const warp = (routine: Routine, signature?: string) => acts('warp', 'convergent', 'first', { routine, signature });

const COMMUTES = { commutes: true };
const CARRIES = { readsCarry: true };
const LOADS = { signature: 'T' };
const STORES = { signature: '- T' };
const BARRIER = { signature: 'u32 u32', routine: 'barrier' } as const;

// A name with a dot, such as `bar.red`, takes the opcode with that modifier and outranks the bare opcode.
// A later modifier outranks an earlier one, as in `tcgen05.ld.red`.
const TABLE: Record<string, Entry> = {
  add: arithmetic('T T T', either(integers.add, float('add', 2)), { ...COMMUTES, forRuns: mixedPrecision('add', 2) }),
  sub: arithmetic('T T T', either(integers.subtract, float('sub', 2)), { forRuns: mixedPrecision('sub', 2) }),
  mul: arithmetic('T T T', either(integers.multiply, float('mul', 2)), COMMUTES),
  mad: arithmetic('T T T T', either(integers.multiplyAdd, float('fma', 3)), COMMUTES),
  'mul.wide': arithmetic('W T T', integers.multiply, COMMUTES),
  'mad.wide': arithmetic('W T T W', integers.multiplyAdd, COMMUTES),
  addc: arithmetic('T T T', integers.addWithCarry, CARRIES),
  subc: arithmetic('T T T', integers.subtractWithCarry, CARRIES),
  madc: arithmetic('T T T T', integers.multiplyAddWithCarry, CARRIES),
  mul24: arithmetic('T T T', integers.multiply24, COMMUTES),
  mad24: arithmetic('T T T T', integers.multiplyAdd24, COMMUTES),
  fma: arithmetic('T T T T', float('fma', 3), { ...COMMUTES, forRuns: mixedPrecision('fma', 3) }),
  sad: arithmetic('T T T T', integers.sumOfDifference),
  abs: arithmetic('T T', either(integers.absolute, float('abs', 1))),
  neg: arithmetic('T T', either(integers.negate, float('neg', 1))),
  min: arithmetic('T T T T', either(integers.extreme('min'), floatExtreme('min')), COMMUTES),
  max: arithmetic('T T T T', either(integers.extreme('max'), floatExtreme('max')), COMMUTES),
  'dp4a dp2a': arithmetic('b32 b32 b32 b32', integers.dotProduct),
  copysign: arithmetic('T T T', copySign),
  sqrt: arithmetic('T T', float('sqrt', 1)),
  rsqrt: arithmetic('T T', float('rsqrt', 1)),
  sin: arithmetic('T T', float('sin', 1)),
  cos: arithmetic('T T', float('cos', 1)),
  lg2: arithmetic('T T', float('lg2', 1)),
  ex2: arithmetic('T T', float('ex2', 1)),
  tanh: arithmetic('T T', float('tanh', 1)),
  'vadd vsub vabsdiff vmin vmax vshl vshr vmad vset': video(scalarVideo),
  'vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2': video(packedVideo),
  'vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4': video(packedVideo),

  div: division('T T T', either(integers.divide, float('div', 2))),
  rem: division('T T T', integers.remainder),
  rcp: division('T T', float('rcp', 1)),

  and: logic('T T T', bits.bitwise('and'), COMMUTES),
  or: logic('T T T', bits.bitwise('or'), COMMUTES),
  xor: logic('T T T', bits.bitwise('xor'), COMMUTES),
  not: logic('T T', bits.complement),
  cnot: logic('T T', bits.isZero),
  lop3: logic('T T T T T pred', bits.lookUp),
  shl: logic('T T u32', bits.shiftLeft),
  shr: logic('T T u32', bits.shiftRight),
  shf: logic('T T T T', bits.funnelShift),
  popc: logic('u32 T', bits.count('ones')),
  clz: logic('u32 T', bits.count('leading zeros')),
  bfind: logic('u32 T', bits.findLeadingBit),
  fns: logic('T T u32 s32', bits.findNthBit),
  brev: logic('T T', bits.reverse),
  bfe: logic('T T u32 u32', bits.extractField),
  bfi: logic('T T T u32 u32', bits.insertField),
  szext: logic('T T u32', bits.extendField),
  bmsk: logic('T T T', bits.fieldMask),
  prmt: logic('T T T T', bits.permute),

  setp: comparison('pred T T pred', choices.setPredicate),
  set: comparison('T S S pred', choices.setValue),
  selp: comparison('T T T pred', choices.selectByPredicate),
  slct: comparison('T T T S', choices.selectBySign),
  testp: comparison('pred T', testFloat),
  isspacep: comparison(undefined, isInSpace),
  istypep: comparison(),

  mov: pure('move')('T T', choices.move),
  cvt: conversion('T S S', convert),
  'cvt.pack': conversion('u32 s32 s32 b32', packIntegers),
  cvta: conversion('T T', convertAddress),

  ld: acts('load', 'load', 'first', LOADS),
  'ld.volatile ld.relaxed ld.acquire ld.mmio ld.cv ld.lu': acts('load', 'ordered', 'first', LOADS),
  ldu: acts('load', 'convergent', 'first', LOADS),
  ldmatrix: acts('load', 'convergent', 'first', { routine: 'load matrix' }),
  st: acts('store', 'store', 'none', STORES),
  'st.volatile st.relaxed st.release st.mmio st.async st.bulk': acts('store', 'ordered', 'none', STORES),
  stmatrix: acts('store', 'convergent', 'none', { routine: 'store matrix' }),
  atom: acts('atomic', 'ordered', 'first', { signature: 'T - T', combine: atomic }),
  'atom.cas': acts('atomic', 'ordered', 'first', { signature: 'T - T T', combine: atomic }),
  red: acts('atomic', 'ordered', 'first', { ...STORES, combine: atomic }),
  multimem: acts('atomic', 'ordered', 'first'),

  'bar barrier': acts('barrier', 'convergent', 'none', BARRIER),
  'bar.red barrier.red': acts('barrier', 'convergent', 'first', BARRIER),
  mbarrier: acts('barrier', 'convergent', 'first', { routine: 'mbarrier' }),
  'membar fence griddepcontrol': acts('fence', 'ordered', 'none'),

  shfl: warp('shuffle', 'T T T T T'),
  vote: warp('vote', 'T pred b32'),
  match: warp('match', 'b32 T b32'),
  redux: { ...warp('reduce', 'T T T'), combine: atomic },
  activemask: warp('active mask'),
  elect: warp('elect'),
  movmatrix: warp('move matrix'),

  mma: acts('tensor', 'convergent', 'first', { routine: 'mma', multiplies: true }),
  'wmma.mma': acts('tensor', 'convergent', 'first', { routine: 'wmma', multiplies: true }),
  wmma: acts('tensor', 'convergent', 'first', { routine: 'wmma' }),
  'wgmma.mma_async': acts('tensor', 'convergent', 'accumulator', {
    routine: 'wgmma',
    asynchronous: true,
    multiplies: true,
  }),
  'wgmma.fence wgmma.wait_group': acts('tensor', 'convergent', 'none', { routine: 'wgmma', waits: true }),
  'wgmma.commit_group': acts('tensor', 'convergent', 'none', { routine: 'wgmma' }),
  'tcgen05.ld': acts('tensor', 'convergent', 'first', { asynchronous: true }),
  'tcgen05.st': acts('tensor', 'convergent', 'none', { asynchronous: true }),
  'tcgen05.red': acts('tensor', 'convergent', 'any', { asynchronous: true }),
  'tcgen05.wait tcgen05.wait::ld tcgen05.wait::st': acts('tensor', 'convergent', 'any', { waits: true }),
  'tcgen05.mma': acts('tensor', 'convergent', 'none', { multiplies: true }),
  'wgmma tcgen05': acts('tensor', 'convergent', 'any'),

  cp: acts('async-copy', 'ordered', 'none', { routine: 'copy', combine: atomic }),
  'tex tld4 txq suld sust sured suq': acts('texture', 'ordered', 'first'),
  call: acts('call', 'convergent', 'first'),
  'bra brx ret exit trap': acts('control', 'control', 'none'),
  nanosleep: acts('other', 'ordered', 'none', { signature: 'u32' }),
  'prefetch prefetchu applypriority discard pmevent brkpt stackrestore': acts('other', 'ordered', 'none'),
  'alloca stacksave createpolicy mapa getctarank': acts('other', 'ordered', 'first'),
  'setmaxnreg tensormap': acts('other', 'convergent', 'none'),
  clusterlaunchcontrol: acts('other', 'convergent', 'any'),
};

const UNKNOWN = acts('other', 'convergent', 'any');
const BY_NAME = new Map(Object.entries(TABLE).flatMap(([names, entry]) => names.split(' ').map((it) => [it, entry])));

/** Those that the table knows. */
export const OPCODES: readonly string[] = [...BY_NAME.keys()].filter((name) => !name.includes('.'));

export function entryOf(opcode: string, modifiers: readonly string[]): Entry {
  return modifiers.map((word) => BY_NAME.get(`${opcode}.${word}`)).findLast(Boolean) ?? BY_NAME.get(opcode) ?? UNKNOWN;
}
