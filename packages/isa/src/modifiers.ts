import { dataType } from './types.js';

/** Besides types and shapes. Of a word such as `shared::cta`, the part before the colons. */
const MODIFIERS = new Set(
  [
    'const global local param shared generic to',
    'weak volatile relaxed acquire release acq_rel sc mmio cta cluster gpu sys gl proxy alias sync_restrict op_restrict',
    'ca cg cs lu cv nc wb wt L1 L2 unified',
    'rn rz rm rp rna rs rni rzi rmi rpi ftz noftz sat satfinite relu approx full oob NaN xorsign abs pack scaled',
    'lo hi wide cc po shr7 shr15 l r clamp wrap shiftamt f4e b4e rc8 ecl ecr rc16',
    'eq ne lt le gt ge ls hs equ neu ltu leu gtu geu num nan finite infinite number notanumber normal subnormal',
    'and or xor add inc dec min max cas exch popc acc ld_reduce ld st red',
    'uni sync aligned all any ballot up down bfly idx warp arrive wait',
    'init inval expect_tx complete_tx arrive_drop noComplete test_wait try_wait parity pending_count noinc mbarrier_init',
    'async bulk tensor reduce prefetch commit_group wait_group wait_all bulk_group read mbarrier multicast cp_mask',
    'tile im2col im2col_no_offs tensormap replace cp_fenceproxy launch_dependents try_cancel query_cancel',
    'global_address global_dim global_stride box_dim element_stride elemtype rank interleave_layout swizzle_mode fill_mode',
    'load store mma mma_async sp ws a b c d row col trans kind block_scale scale_vec fence collector ashift',
    'alloc dealloc relinquish_alloc_permit commit cp shift cta_group unpack',
    's2 s4 u2 u4 b1 b1024 e2m1 e2m3 e3m2 ue4m3 ue8m0',
    '1d 2d 3d 4d 5d a1d a2d cube acube 2dms a2dms base level grad g p trap zero width height depth',
  ].flatMap((words) => words.split(' ')),
);
const SHAPE = /^(?:v[248]|x\d+|m\d+n\d+(?:k\d+)?|\d+x\d+b(?:x2)?)$/;

/** Whether any instruction takes this modifier, which is given without its dot. */
export function isModifier(written: string): boolean {
  const word = written.split('::', 1)[0]!;
  return MODIFIERS.has(word) || SHAPE.test(word) || dataType(word) !== undefined;
}
