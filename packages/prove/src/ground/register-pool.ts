// `setmaxnreg.inc` waits until its block has registers to spare. How many it has follows from the kernel's tuning:
//
//   .reqntid 384  .maxnreg 168        three warpgroups may take 40, 232 and 232
//   .reqntid 384  .maxnreg 128        the same requests wait for ever
import type { Both } from '@asmgold/base';
import type { Decoded } from '@asmgold/isa';
import type { Directive, PtxFunction } from '@asmgold/ptx';
import { throughCalls } from './calls.js';
import { codeOf } from './code.js';

export const resizesRegisters = ({ semantics }: Decoded): boolean => semantics.opcode === 'setmaxnreg';

const mayResize = throughCalls(resizesRegisters);

const productOf = ({ operands }: Directive) =>
  operands.reduce((all, each) => all * (each.kind === 'integer' ? each.value : 0n), 1n);

const BOUNDS = new Map(
  Object.entries({
    reqntid: 'threads',
    maxntid: 'threads',
    maxnreg: 'registers',
    minnctapersm: 'blocks',
    maxnctapersm: 'blocks',
  }),
);

const boundsOf = ({ directives }: PtxFunction) =>
  String(
    [
      ...new Set(directives.flatMap((it) => (BOUNDS.has(it.name) ? `${BOUNDS.get(it.name)} ${productOf(it)}` : []))),
    ].sort(),
  );

/** Whether the new side shares out registers from a pool that may not be the old one's. */
export const hasOtherPool = ({ old, new: now }: Both<PtxFunction>): boolean =>
  boundsOf(old) !== boundsOf(now) && codeOf(now).instructions.some(mayResize);
