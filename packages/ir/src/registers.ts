import { decode } from '@asmgold/isa';
import type { PtxSymbol, Statement } from '@asmgold/ptx';
import { type Footprint, IDLE } from './liveness.js';

/** What each statement does to registers, which are numbered by their first mention. */
export function registerFootprints(body: readonly Statement[]): { footprints: Footprint[]; registers: PtxSymbol[] } {
  const slots = new Map<PtxSymbol, number>();
  const slotOf = (symbol: PtxSymbol) => slots.get(symbol) ?? slots.set(symbol, slots.size).size - 1;
  const footprints = body.map((statement) => {
    if (statement.kind !== 'instruction') return IDLE;
    const decoded = decode(statement);
    const reads = decoded.reads.map(slotOf);
    const seen = slots.size;
    const writes = decoded.writes.map(slotOf);
    // A guarded write keeps the earlier value alive, if there was one.
    if (statement.guard) for (const slot of writes) if (slot < seen) reads.push(slot);
    return { reads, writes };
  });
  return { footprints, registers: [...slots.keys()] };
}
