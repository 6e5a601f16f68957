import type { Budget } from '@asmgold/base';
import { type Block, type Footprint, findLiveness, successorsOf } from '@asmgold/ir';
import { dataType, decode } from '@asmgold/isa';
import { assumedWidths } from '@asmgold/prove';
import type { PtxSymbol, Statement } from '@asmgold/ptx';
import type { Census } from './census.js';

/** A branch to an earlier line is no back edge unless it closes a cycle. */
export function countLoops(blocks: readonly Block[]): Partial<Census> {
  const headers = blocks.flatMap((block) =>
    [...new Set(successorsOf(block))].filter(({ index }) => index <= block.index),
  );
  return { loops: new Set(headers).size, backEdges: headers.length };
}

const IDLE: Footprint = { reads: [], writes: [] };

/** Numbers the registers, and gives the width of each. */
function footprintsOf(body: readonly Statement[]): { footprints: Footprint[]; widths: number[] } {
  const slots = new Map<PtxSymbol, number>();
  const widths: number[] = [];
  let assumed: Map<PtxSymbol, number> | undefined;
  function slotOf(symbol: PtxSymbol): number {
    const known = slots.get(symbol);
    if (known !== undefined) return known;
    const { declaration } = symbol;
    if (!declaration) assumed ??= assumedWidths(body);
    const width = declaration ? (dataType(declaration.type)?.width ?? 32) * declaration.lanes : assumed!.get(symbol);
    slots.set(symbol, widths.length);
    return widths.push(width ?? 32) - 1;
  }
  const footprints = body.map((statement) => {
    if (statement.kind !== 'instruction') return IDLE;
    const reads = decode(statement).reads.map(slotOf);
    const seen = widths.length;
    const writes = decode(statement).writes.map(slotOf);
    // A guarded write keeps the earlier value alive, if there was one.
    if (statement.guard) for (const slot of writes) if (slot < seen) reads.push(slot);
    return { reads, writes };
  });
  return { footprints, widths };
}

/** The most that is live between any two instructions. */
export function countLiveRegisters(
  body: readonly Statement[],
  blocks: readonly Block[],
  budget: Budget,
): Partial<Census> {
  const { footprints, widths } = footprintsOf(body);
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
      for (const slot of writes) mark(slot, false);
      for (const slot of reads) mark(slot, true);
      peakLiveRegisters = Math.max(peakLiveRegisters, registers);
      peakLivePredicates = Math.max(peakLivePredicates, predicates);
    }
  }
  return { peakLiveRegisters, peakLivePredicates };
}
