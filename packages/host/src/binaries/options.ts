import type { ReadOptions } from '../files.js';

export interface BinaryOptions extends ReadOptions {
  /** `ptx`, `sass` or `objdump` takes that code from a binary. By default: its PTX, else its SASS, else all its code. */
  language?: string;
  /** Only the CUDA code of a binary that is for these architectures: `sm_90`. */
  arch?: string[];
}
