// Whether results may hold readings of a clock, which no two runs share. A wait that backs off reads one too, as
// `cuda::barrier` does, but only to choose how long to sleep before it polls again.

import { SIDES } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import type { Decoded, Instruction, PtxSymbol } from '@asmgold/isa';
import { codeOf } from '@asmgold/prove';
import type { PtxFunction } from '@asmgold/ptx';
import { instructionsOf, type Subject } from '../subject.js';
import { ifModelled } from './paths.js';

const CLOCK = /^%(?:clock|globaltimer|pm\d)/;
/** What a reading leads to is followed so many times through the code. */
const MOST_PASSES = 16;

const isReading = ({ readsVarying, sources }: Decoded) =>
  readsVarying && sources.some((it) => it.kind === 'special' && CLOCK.test(it.name));

const isSleep = ({ semantics }: Decoded) => semantics.opcode === 'nanosleep';

export const leavesNoTrace = (it: Decoded): boolean =>
  it.meaning !== undefined || isReading(it) || isSleep(it) || it.semantics.opcode === 'bra';

export const pollsBarrier = ({ semantics: { words } }: Decoded): boolean =>
  words.includes('test_wait') || words.includes('try_wait');

const isPoll = (it: Decoded) => it.semantics.category === 'load' || pollsBarrier(it);

/** The instructions that run between a branch and the one poll to which all its ways lead, if there is such a poll. */
function waitAfter(branch: Block, code: Map<Block, Decoded[]>): Decoded[] | undefined {
  const [between, ends] = [[] as Decoded[][], [] as Decoded[]];
  const reached = new Set(successorsOf(branch));
  for (const block of reached) {
    const instructions = code.get(block)!;
    const end = instructions.findIndex((it) => !leavesNoTrace(it));
    between.push(end < 0 ? instructions : instructions.slice(0, end));
    if (end >= 0) ends.push(instructions[end]!);
    else if (successorsOf(block).length === 0) return undefined;
    else for (const successor of successorsOf(block)) reached.add(successor);
  }
  return ends.length === 1 && isPoll(ends[0]!) ? between.flat() : undefined;
}

const codeByBlock = (fn: PtxFunction) => ifModelled(() => codeOf(fn).blocks) ?? new Map<Block, Decoded[]>();

function onlyBacksOff(fn: PtxFunction): boolean {
  const code = codeByBlock(fn);
  const timed = new Set<PtxSymbol>();
  for (let pass = 0; pass < MOST_PASSES && code.size > 0; pass++) {
    const { size } = timed;
    for (const [block, instructions] of code) {
      for (const decoded of instructions) {
        if (!isReading(decoded) && !decoded.reads.some((it) => timed.has(it))) continue;
        const affected = decoded.semantics.opcode === 'bra' ? waitAfter(block, code) : [decoded];
        if (!affected?.every(leavesNoTrace)) return false;
        for (const register of affected.flatMap(({ writes }) => writes)) timed.add(register);
      }
    }
    if (timed.size === size) return [...code.values()].flat().some(isSleep);
  }
  return false;
}

export const readsClock = (subject: Subject): boolean =>
  SIDES.some(
    (side) =>
      instructionsOf(subject[side]).some(isReading) &&
      subject[side].reach.some((fn) => instructionsOf({ reach: [fn] }).some(isReading) && !onlyBacksOff(fn)),
  );

/** What only passes the time between two polls. A run seldom waits long enough to get there. */
export function idlingIn(fn: PtxFunction): Set<Instruction> {
  const all = instructionsOf({ reach: [fn] });
  const code = all.some(isSleep) ? codeByBlock(fn) : new Map<Block, Decoded[]>();
  const idle = new Set<Decoded>();
  for (const [block, instructions] of code) {
    if (!instructions.every((it) => leavesNoTrace(it) && !idle.has(it))) continue;
    const wait = waitAfter(block, code)?.concat(instructions);
    if (wait?.some(isSleep)) for (const decoded of wait) idle.add(decoded);
  }
  const used = new Set(all.flatMap((it) => (idle.has(it) ? [] : it.reads)));
  const escapes = [...idle].some(({ writes }) => writes.some((it) => used.has(it)));
  return new Set(escapes ? [] : Array.from(idle, ({ instruction }) => instruction));
}
