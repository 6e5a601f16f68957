import type { GoldenDocument, LazyDocument } from '../document.js';
import { filterGnu } from '../gnu/index.js';
import type { DialectName, Settings } from '../options.js';
import { BANNERS } from '../syntax/banners.js';
import { SASS_SIGN } from '../syntax/sass.js';
import { filterCa65Listing, filterDa65Listing } from './6502.js';
import { filterIar } from './iar.js';
import { copyMsvc, filterMsvc } from './msvc.js';
import { filterObjdump } from './objdump.js';
import { filterIndentedPtx } from './ptx-indented.js';
import { filterSassListing, filterSassSource } from './sass.js';

export interface Dialect {
  /** Matches a line near the top that only this dialect has. A dialect without one is never detected. */
  sign?: RegExp;
  source(text: string, settings: Settings): LazyDocument;
  /** Takes over under the `binary` filter. */
  binary(text: string, settings: Settings): GoldenDocument;
}

/** In the order in which they are tried. What shows no sign is `gnu`. */
export const DIALECTS: Record<DialectName, Dialect> = {
  msvc: {
    sign: BANNERS.msvc,
    source: filterMsvc,
    binary: copyMsvc,
  },
  iar: { sign: BANNERS.iar, source: filterIar, binary: filterIar },
  ca65: { sign: BANNERS.ca65, source: filterGnu, binary: filterCa65Listing },
  cc65: { sign: BANNERS.cc65, source: filterGnu, binary: filterDa65Listing },
  sass: {
    sign: SASS_SIGN,
    source: filterSassSource,
    binary: filterSassListing,
  },
  ptx: {
    sign: /^[ \t]*(?:\.target[ \t]+(?:sm|compute)_\d|\.visible[ \t]+\.|\.entry[ \t]+[\w$%]+[ \t]*(?:\(|$)|@!?%\w+[ \t]|(?:ld|mov)\.[\w.]+[ \t]+%r\w+, (?:\[|%))/m,
    source: (text, settings) => filterGnu(text, settings, { ptx: true }),
    binary: filterObjdump,
  },
  'ptx-indented': { source: filterIndentedPtx, binary: filterIndentedPtx },
  gnu: { source: filterGnu, binary: filterObjdump },
};
