import { decode } from '@asmgold/isa';
import { firstLane } from '../lanes.js';
import type { Warp } from './state.js';

/** Finds the use of a register that an asynchronous multiply has not finished with. */
export function checkInFlight(warp: Warp, site: number, mask: number): void {
  const { statements, problems } = warp.machine;
  const inFlight = warp.inFlight!;
  const { instruction } = statements[site]!;
  const { reads, writes, semantics } = decode(instruction);
  if (mask === 0 || semantics.routine === 'wgmma') return;
  const pending = reads.find((symbol) => inFlight.has(symbol));
  // Compilers copy accumulators between the multiply and its wait, and ptxas gives both names one register.
  if (instruction.opcode === 'mov') {
    for (const symbol of writes) {
      if (pending) inFlight.set(symbol, inFlight.get(pending)!);
      else inFlight.delete(symbol);
    }
    return;
  }
  // ptxas gives a new value another register, so only a read can be too early.
  for (const symbol of writes) if (symbol !== pending) inFlight.delete(symbol);
  if (pending === undefined || problems.repeats('race', inFlight.get(pending)!.site, site)) return;
  const actors = [inFlight.get(pending)!.site, site].map((at) => ({
    warp: warp.order.id,
    lane: firstLane(mask),
    site: at,
  }));
  problems.add('race', `${pending.name} is read before the asynchronous multiply into it has been waited for`, actors);
}
