export interface AssembleOptions {
  /** Further arguments for ptxas, such as `-arch=sm_90` or `-maxrregcount=64`. */
  ptxasOptions?: string[];
  maxScopeDepth?: number;
}

export interface CostOptions extends AssembleOptions {
  /** Adds what the ptxas on the PATH makes of each PTX function. */
  ptxas?: boolean;
}
