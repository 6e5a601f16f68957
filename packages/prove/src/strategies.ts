// The attempts at one proof, from the one that assumes and costs least.
import { type Both, both } from '@asmgold/base';
import { Refusal, type Strategy } from './attempt.js';
import { type Program, unwrittenWidths } from './evaluate/program.js';
import { commonGround, withoutOverflow } from './ground/ground.js';

export class Strategies {
  readonly first: Strategy;
  private fallbacks: Strategy[] | undefined;

  constructor(private readonly programs: Both<Program>) {
    const ground = commonGround(both((side) => programs[side].fn));
    if (!ground) throw new Refusal({ detail: 'no shape of block suits both sides' });
    const sharesUnwritten = String(unwrittenWidths(programs.old)) === String(unwrittenWidths(programs.new));
    this.first = { sharesUnwritten, sealsJoins: false, ground };
  }

  /** What to try once `failed` has. */
  after(failed: Strategy): Strategy | undefined {
    this.fallbacks ??= this.listFallbacks();
    return this.fallbacks[this.fallbacks.indexOf(failed) + 1];
  }

  private listFallbacks(): Strategy[] {
    const { first, programs } = this;
    const functions = both((side) => programs[side].fn);
    const fallbacks: Strategy[] = [];
    // Pairing unwritten registers by position is a guess, which code that has moved defeats.
    if (first.sharesUnwritten && programs.old.unwritten.length > 1)
      fallbacks.push({ ...first, sharesUnwritten: false });
    const ground = withoutOverflow(first.ground, functions);
    if (ground) fallbacks.push({ ...first, ground });
    return fallbacks;
  }
}
