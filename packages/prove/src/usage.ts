import type { Side } from '@asmgold/base';
import { cached } from '@asmgold/base';

const noUses = () => new Map<unknown, Side | 'both' | undefined>();

/** Which rule families a proof needed. A rewrite that both sides made alike did not bring them together. */
export class Usage {
  /** Absent while the sides are being compared. */
  side: Side | undefined;
  private readonly families = new Map<string, Map<unknown, Side | 'both' | undefined>>();

  record(family: string, token: unknown): void {
    const uses = cached(this.families, family, noUses);
    if (!uses.has(token)) uses.set(token, this.side);
    else if (this.side !== undefined && uses.get(token) !== this.side) uses.set(token, 'both');
  }

  needed(): string[] {
    return [...this.families]
      .flatMap(([family, uses]) => ([...uses.values()].some((side) => side !== 'both') ? family : []))
      .sort();
  }
}
