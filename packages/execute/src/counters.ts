import { COUNTER, heap, STATE, wordAt } from './core/heap.js';
import type { Counts, RunResult } from './result.js';

const WORDS = COUNTER.bytes / 4;

/** A copy of the statements' counters. Most runs of a search are never asked for them, so it is read only on demand. */
export class Counters {
  private readonly words: Uint32Array;

  constructor(sites: number) {
    const { words } = heap;
    const start = wordAt(STATE.counters) >>> 2;
    // A run that stopped early has little to copy.
    let end = start === 0 ? 0 : start + sites * WORDS;
    while (
      end > start &&
      (words[end - WORDS + COUNTER.executed / 4]! | words[end - WORDS + COUNTER.executed / 4 + 1]!) === 0
    )
      end -= WORDS;
    this.words = new Uint32Array(words.buffer.slice(4 * start, 4 * end));
  }

  /** The sites of the statements that ran. */
  get ran(): number[] {
    const sites: number[] = [];
    for (let site = 0; site * WORDS < this.words.length; site++)
      if (this.of(site, COUNTER.executed) > 0) sites.push(site);
    return sites;
  }

  of(site: number, counter: number): number {
    const at = site * WORDS + counter / 4;
    return this.words[at]! + this.words[at + 1]! * 2 ** 32;
  }

  /** `lines` has each site's. */
  forEachExecuted(lines: Int32Array, visit: Parameters<RunResult['forEachExecuted']>[0]): void {
    const { words } = this;
    const [executed, held] = [COUNTER.executed / 4, COUNTER.held / 4];
    for (let site = 0, at = 0; at < words.length; site++, at += WORDS) {
      const threads = words[at + executed]! + words[at + executed + 1]! * 2 ** 32;
      if (threads > 0) visit(lines[site]!, threads, words[at + held]! + words[at + held + 1]! * 2 ** 32);
    }
  }

  sum(sites: readonly number[]): Counts {
    const total = (counter: number) => sites.reduce((sum, site) => sum + this.of(site, counter), 0);
    return {
      globalSectors: total(COUNTER.globalSectors),
      globalBytes: total(COUNTER.globalBytes),
      sharedRequests: total(COUNTER.sharedRequests),
      bankConflicts: total(COUNTER.bankConflicts),
    };
  }
}
