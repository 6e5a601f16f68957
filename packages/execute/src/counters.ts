import { COUNTER, heap, STATE, wordAt } from './core/heap.js';
import type { Counts } from './result.js';

const noCounts = (): Counts => ({ globalSectors: 0, globalBytes: 0, sharedRequests: 0, bankConflicts: 0 });

/** What the statements' counters held at the end of a run. */
export class Counters {
  /** The sites of the statements that ran, how many threads ran each, and in how many it set a predicate. */
  readonly ran: number[] = [];
  readonly executed: number[] = [];
  readonly held: number[] = [];
  readonly total = noCounts();
  /** By site, for those that made requests. */
  private readonly traffic = new Map<number, Counts>();

  constructor(sites: number) {
    const { words } = heap;
    const start = wordAt(STATE.counters) >>> 2;
    const long = (at: number) => (words[at]! >>> 0) + words[at + 1]! * 2 ** 32;
    for (let site = 0; site < (start === 0 ? 0 : sites); site++) {
      const at = start + site * (COUNTER.bytes / 4);
      const executed = (words[at + COUNTER.executed / 4]! >>> 0) + words[at + COUNTER.executed / 4 + 1]! * 2 ** 32;
      if (executed === 0) continue;
      this.ran.push(site);
      this.executed.push(executed);
      this.held.push((words[at + COUNTER.held / 4]! >>> 0) + words[at + COUNTER.held / 4 + 1]! * 2 ** 32);
      const sectors = at + COUNTER.globalSectors / 4;
      const requests = at + COUNTER.sharedRequests / 4;
      if ((words[sectors]! | words[sectors + 1]! | words[requests]! | words[requests + 1]!) === 0) continue;
      this.add(site, {
        globalSectors: long(sectors),
        globalBytes: long(at + COUNTER.globalBytes / 4),
        sharedRequests: long(requests),
        bankConflicts: long(at + COUNTER.bankConflicts / 4),
      });
    }
  }

  private add(site: number, counts: Counts): void {
    const { total } = this;
    this.traffic.set(site, counts);
    total.globalSectors += counts.globalSectors;
    total.globalBytes += counts.globalBytes;
    total.sharedRequests += counts.sharedRequests;
    total.bankConflicts += counts.bankConflicts;
  }

  of(site: number): Counts {
    return this.traffic.get(site) ?? noCounts();
  }
}
