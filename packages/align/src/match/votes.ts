import { Ballot } from '@asmgold/base';
import type { Value } from '../graph/nodes.js';

/** The vote of a parameter or result for its counterpart, which no number of uses may outweigh. */
export const DECLARED = 1e9;

/**
 * A ballot on values, or on their names, that spares most of them the count: those whose link nothing speaks against.
 */
export class Votes<Key> {
  readonly ballot = new Ballot<Key>();
  /** By the `id` of an old value: the votes for its link, and whether there are others for it or its partner. */
  private readonly support: Float64Array;
  private readonly isContested: Uint8Array;

  constructor(
    private readonly oldValues: Value[],
    private readonly keyOf: (value: Value) => Key,
  ) {
    this.support = new Float64Array(oldValues.length);
    this.isContested = new Uint8Array(oldValues.length);
  }

  vote(oldValue: Value, newValue: Value, weight: number): void {
    if (oldValue.partner === newValue) this.support[oldValue.id]! += weight;
    else this.contest(oldValue, newValue, weight);
  }

  /** A vote that goes to the count, whether or not it is for a link. */
  contest(oldValue: Value, newValue: Value, weight: number): void {
    this.ballot.vote(this.keyOf(oldValue), this.keyOf(newValue), weight);
    this.isContested[oldValue.id] = 1;
    if (newValue.partner) this.isContested[newValue.partner.id] = 1;
  }

  /** Completes the ballot, and tells of each old value whether its link stands without it. */
  close(tell: (oldValue: Value, stands: boolean) => void): void {
    const { support, isContested } = this;
    this.oldValues.forEach((value, id) => {
      if (support[id]! > 0 && isContested[id])
        this.ballot.vote(this.keyOf(value), this.keyOf(value.partner!), support[id]);
      tell(value, support[id]! > 0 && !isContested[id]);
    });
  }
}
