// The attempts at one proof, from the one that assumes and costs least.
import { type Both, both, SIDES } from '@asmgold/base';
import { Refusal, type Strategy } from './attempt.js';
import { type Program, unwrittenWidths } from './evaluate/program.js';
import { codeOf } from './ground/code.js';
import { commonGround, withoutOverflow } from './ground/ground.js';
import { lowBitsOf } from './ground/low-bits.js';

interface Fallback {
  strategy: Strategy;
  /** It sees no more than the first does, unless the sides branch on different conditions. */
  needsLoneBranches: boolean;
}

export class Strategies {
  readonly first: Strategy;
  private fallbacks: Fallback[] | undefined;

  constructor(private readonly programs: Both<Program>) {
    const ground = commonGround(both((side) => programs[side].fn));
    if (!ground) throw new Refusal({ detail: 'no shape of block suits both sides' });
    const sharesUnwritten = String(unwrittenWidths(programs.old)) === String(unwrittenWidths(programs.new));
    this.first = { sharesUnwritten, sealsJoins: false, lowBits: 0, ground };
  }

  /** What to try once `failed` has. */
  after(failed: Strategy, hasLoneBranches: boolean): Strategy | undefined {
    this.fallbacks ??= this.listFallbacks();
    const rest = this.fallbacks.slice(this.fallbacks.findIndex(({ strategy }) => strategy === failed) + 1);
    return rest.find(({ needsLoneBranches }) => hasLoneBranches || !needsLoneBranches)?.strategy;
  }

  private listFallbacks(): Fallback[] {
    const { first, programs } = this;
    const functions = both((side) => programs[side].fn);
    const fallbacks: Fallback[] = [];
    // Pairing unwritten registers by position is a guess, which code that has moved defeats.
    if (first.sharesUnwritten && programs.old.unwritten.length > 1)
      fallbacks.push({ strategy: { ...first, sharesUnwritten: false }, needsLoneBranches: false });
    const hasLoops = SIDES.every((side) => programs[side].loops.length > 0);
    const lowBits = hasLoops ? Math.max(...SIDES.map((side) => lowBitsOf(codeOf(functions[side])))) : 0;
    if (lowBits > 0) fallbacks.push({ strategy: { ...first, lowBits }, needsLoneBranches: true });
    const ground = withoutOverflow(first.ground, functions);
    if (ground) fallbacks.push({ strategy: { ...first, lowBits, ground }, needsLoneBranches: false });
    return fallbacks;
  }
}
