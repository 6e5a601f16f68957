import type { Budget } from '@asmgold/base';
import { type Block, findLiveness, latchesOf, registerFootprints, successorsOf } from '@asmgold/ir';
import { dataType } from '@asmgold/isa';
import { assumedWidths } from '@asmgold/prove';
import type { PtxSymbol, Statement } from '@asmgold/ptx';
import type { Census } from './census.js';

/** A branch to an earlier line is no back edge unless it closes a cycle. */
export function countLoops(blocks: readonly Block[]): Partial<Census> {
  const latches = blocks.map((block) => latchesOf(block).length).filter((count) => count > 0);
  return { loops: latches.length, backEdges: latches.reduce((sum, count) => sum + count, 0) };
}

function widthsOf(registers: PtxSymbol[], body: readonly Statement[]): number[] {
  const assumed = registers.every(({ declaration }) => declaration) ? undefined : assumedWidths(body);
  return registers.map((symbol) => {
    const { declaration } = symbol;
    return declaration ? (dataType(declaration.type)?.width ?? 32) * declaration.lanes : (assumed!.get(symbol) ?? 32);
  });
}

/** The most that is live between any two instructions. */
export function countLiveRegisters(
  body: readonly Statement[],
  blocks: readonly Block[],
  budget: Budget,
): Partial<Census> {
  const { footprints, registers: symbols } = registerFootprints(body);
  const widths = widthsOf(symbols, body);
  const { liveIn } = findLiveness(blocks, footprints, widths.length, budget, false);
  const liveWithin = new Int32Array(widths.length).fill(-1);
  let [peakLiveRegisters, peakLivePredicates] = [0, 0];
  for (const block of blocks) {
    let [registers, predicates] = [0, 0];
    const mark = (slot: number, isLive: boolean) => {
      if ((liveWithin[slot] === block.index) === isLive) return;
      liveWithin[slot] = isLive ? block.index : -1;
      const change = isLive ? 1 : -1;
      if (widths[slot] === 1) predicates += change;
      else registers += change * Math.ceil(widths[slot]! / 32);
    };
    for (const successor of successorsOf(block)) for (const slot of liveIn[successor.index]!) mark(slot, true);
    for (let position = block.end - 1; position >= block.start; position--) {
      const { reads, writes } = footprints[position]!;
      for (let at = 0; at < writes.length; at++) mark(writes[at]!, false);
      for (let at = 0; at < reads.length; at++) mark(reads[at]!, true);
      peakLiveRegisters = Math.max(peakLiveRegisters, registers);
      peakLivePredicates = Math.max(peakLivePredicates, predicates);
    }
  }
  return { peakLiveRegisters, peakLivePredicates };
}
