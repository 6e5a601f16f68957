import type { Side } from '@asmgold/base';
import { cached } from '@asmgold/base';

type Uses = Map<unknown, Side | 'both' | 'neither'>;

const noUses = (): Uses => new Map();

/** Which rule families a proof needed. A rewrite that both sides made alike did not bring them together. */
export class Usage {
  /** Absent while the sides are being compared. */
  side: Side | undefined;
  private readonly families = new Map<string, Uses>();

  record(family: string, token: unknown): void {
    const uses = cached(this.families, family, noUses);
    const known = uses.get(token);
    if (known === undefined) uses.set(token, this.side ?? 'neither');
    else if (known !== 'both' && this.side !== undefined && known !== this.side) uses.set(token, 'both');
  }

  needed(): string[] {
    return [...this.families]
      .flatMap(([family, uses]) => ([...uses.values()].some((side) => side !== 'both') ? family : []))
      .sort();
  }
}
