/** How many pairs one improvement may rearrange, and how many candidates it weighs for each. */
const MAX_SHIFT = 16;

interface Candidate<T> {
  old: T;
  now: T;
  weight: number;
  /** On the first candidate for a thing, the others. Most things have none, and a map for each would be costly. */
  rivals: Map<T, Candidate<T>> | undefined;
}

/** Gathers evidence for pairing things of the old side with things of the new. */
export class Ballot<T> {
  private readonly firsts = new Map<T, Candidate<T>>();

  vote(old: T, now: T, weight = 1): void {
    const first = this.firsts.get(old);
    const known = first?.now === now ? first : first?.rivals?.get(now);
    if (known) known.weight += weight;
    else if (!first) this.firsts.set(old, { old, now, weight, rivals: undefined });
    else first.rivals = (first.rivals ?? new Map()).set(now, { old, now, weight, rivals: undefined });
  }

  /** From each old thing to a new one, one to one, the best supported first. */
  winners(allowed: (old: T, now: T) => boolean = () => true): Map<T, T> {
    const candidates: Candidate<T>[] = [];
    for (const first of this.firsts.values()) {
      candidates.push(first);
      if (first.rivals) for (const rival of first.rivals.values()) candidates.push(rival);
    }
    const taken = new Set<T>();
    const winners = new Map<T, T>();
    for (const { old, now } of candidates.sort((a, b) => b.weight - a.weight)) {
      if (winners.has(old) || taken.has(now) || !allowed(old, now)) continue;
      taken.add(now);
      winners.set(old, now);
    }
    return winners;
  }

  /**
   * The winners, improved where a whole row of them does better to move up by one. That is so when
   * offsets shift: each load then looks like its neighbour, though its users say otherwise.
   */
  bestOverall(): Map<T, T> {
    const winners = this.winners();
    if (winners.size === this.firsts.size) return winners;
    const holders = new Map<T, T>();
    winners.forEach((now, old) => void holders.set(now, old));
    for (const start of this.firsts.keys()) {
      if (winners.has(start)) continue;
      for (const [old, now] of this.bestShift(start, holders)) {
        const loser = holders.get(now);
        if (loser !== undefined) winners.delete(loser);
        winners.set(old, now);
        holders.set(now, old);
      }
    }
    return winners;
  }

  /** `start` takes another's partner, who takes its own next best, and so on while that pays. */
  private bestShift(start: T, holders: Map<T, T>): [T, T][] {
    const moves: [T, T][] = [];
    let [gain, bestGain, bestLength] = [0, 0.01, 0];
    for (let mover: T | undefined = start; mover !== undefined && moves.length < MAX_SHIFT; ) {
      const first: Candidate<T> = this.firsts.get(mover)!;
      const all = (first.rivals?.size ?? 0) >= MAX_SHIFT ? [] : [first, ...(first.rivals?.values() ?? [])];
      const open = all.filter(({ now }) => !moves.some((move) => move[1] === now));
      const choice = open.sort((a, b) => b.weight - a.weight)[0];
      if (!choice) break;
      moves.push([mover, choice.now]);
      mover = holders.get(choice.now);
      const held = mover === undefined ? undefined : this.firsts.get(mover)!;
      gain += choice.weight - ((held?.rivals?.get(choice.now) ?? held)?.weight ?? 0);
      if (gain > bestGain) [bestGain, bestLength] = [gain, moves.length];
    }
    return moves.slice(0, bestLength);
  }
}
