const FIXED =
  /^(?:WARP_SZ|%(?:(?:n?tid|n?ctaid|n?clusterid|cluster_n?ctaid)(?:\.[xyzwrgba])?|laneid|nwarpid|nsmid|gridid|is_explicit_cluster|cluster_n?ctarank|lanemask_(?:eq|le|lt|ge|gt)|envreg(?:[12]?\d|3[01])|(?:total|aggr|dynamic)_smem_size|reserved_smem_offset_(?:begin|end|cap|[01])|current_graph_exec))$/;
const VARYING = /^%(?:warpid|smid|clock(?:_hi|64)?|pm[0-7](?:_64)?|globaltimer(?:_lo|_hi)?)$/;

/** Takes the name with or without a component: `%tid`, `%tid.x`. */
export function isSpecialRegister(name: string): boolean {
  return FIXED.test(name) || VARYING.test(name);
}

/** Two reads of such a register by one thread may differ. So may those of a register that we do not know. */
export function variesBetweenReads(name: string): boolean {
  return !FIXED.test(name);
}
