// When the new side makes a term that the old side lacks, the old side often has an equal one at about
// the same place. Taking that one makes everything built on it the same node again.

import { cached } from '@asmgold/base';
import { type Condition, type Graph, NEVER, type Term } from '@asmgold/terms';
import type { Equality } from './equality.js';

/** How far from the last match to look, how many terms to try, and how hard. */
const REACH = 48;
const TRIES = 4;
const STEPS = 600;
/** After this many misses in a row the sides have parted for good. */
const PATIENCE = 40;

interface Offer {
  term: Term;
  path: Condition;
  isTaken: boolean;
}

interface Shelf {
  offers: Offer[];
  /** Just after the last offer taken. */
  cursor: number;
}

function likeness({ term: { args }, path: offered, isTaken }: Offer, term: Term, path: Condition): number {
  let score = (offered === path ? 2 : 0) + (isTaken ? 0 : 3);
  for (let at = 0; at < args.length; at++) if (term.args.includes(args[at]!)) score += 2;
  return score;
}

export class Reuse {
  private readonly shelves = new Map<string | number, Shelf>();
  private readonly places = new Map<Term, { shelf: Shelf; index: number }>();
  private misses = 0;

  constructor(
    private readonly graph: Graph,
    private readonly equality: Equality,
  ) {}

  offer(term: Term, path: Condition): Term {
    const place = this.places.get(term);
    if (place) {
      const offer = place.shelf.offers[place.index]!;
      offer.path = this.graph.conditions.or(offer.path, path);
    } else {
      const shelf = this.shelfFor(term);
      this.places.set(term, { shelf, index: shelf.offers.push({ term, path, isTaken: false }) - 1 });
    }
    return term;
  }

  take(term: Term, path: Condition): Term {
    const place = this.places.get(term) ?? (this.misses < PATIENCE ? this.search(term, path) : undefined);
    if (place === undefined) return term;
    const offer = place.shelf.offers[place.index]!;
    if (!offer.isTaken) place.shelf.cursor = place.index + 1;
    offer.isTaken = true;
    return offer.term;
  }

  private shelfFor({ kind, name, width }: Term): Shelf {
    const key = kind === 'load' || kind === 'store' || kind === 'effect' ? `${kind} ${name}` : width;
    return cached(this.shelves, key, () => ({ offers: [], cursor: 0 }));
  }

  private search(term: Term, path: Condition): { shelf: Shelf; index: number } | undefined {
    const shelf = this.shelfFor(term);
    const { offers, cursor } = shelf;
    // By likeness, and then nearest first.
    const candidates: number[][] = [];
    for (let step = 0; step < 2 * REACH; step++) {
      const index = step % 2 === 0 ? cursor + step / 2 : cursor - (step + 1) / 2;
      if (index < 0 || index >= offers.length) continue;
      const score = likeness(offers[index]!, term, path);
      candidates[score] ??= [];
      candidates[score].push(index);
    }
    let tries = 0;
    for (const index of candidates.reverse().flat()) {
      const offer = offers[index]!;
      if (this.graph.conditions.and(offer.path, path) === NEVER) continue;
      if (this.equality.mismatch(offer.term, term, path, STEPS) === undefined) {
        this.misses = 0;
        return { shelf, index };
      }
      if (++tries === TRIES) break;
    }
    this.misses++;
    return undefined;
  }
}
