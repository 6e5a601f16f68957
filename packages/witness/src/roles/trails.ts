// Which inputs each register and each place in memory may hold something of.
import { cached } from '@asmgold/base';
import { type FloatFormat, forEachName, type Operand } from '@asmgold/isa';
import { Input } from './regions.js';

/** Sets of inputs, a bit each. It is not changed once something holds it. */
export interface Trail {
  /** Whose bits it holds. */
  held: bigint;
  /** Whose bits it may hold, after shared memory or a bit operation. */
  distant: bigint;
  /** To which something was added to make it. */
  bases: bigint;
  /** On which it depends as an integer. */
  causes: bigint;
}

export const emptyTrail = (): Trail => ({ held: 0n, distant: 0n, bases: 0n, causes: 0n });
export const NOTHING = emptyTrail();
/** More inputs than this are left unexplored, and so get zeros. */
const MOST_INPUTS = 512;

/** It gives one of the two where that has all of the other, so most registers share their trails. */
export function joined(a: Trail, b: Trail): Trail {
  if (a === b || b === NOTHING) return a;
  if (a === NOTHING) return b;
  const all = {
    held: a.held | b.held,
    distant: a.distant | b.distant,
    bases: a.bases | b.bases,
    causes: a.causes | b.causes,
  };
  return isSame(all, a) ? a : isSame(all, b) ? b : all;
}

const isSame = (a: Trail, b: Trail) =>
  a.held === b.held && a.distant === b.distant && a.bases === b.bases && a.causes === b.causes;

export class Trails {
  readonly inputs: Input[] = [];
  private readonly trails = new Map<unknown, Trail>();
  private readonly ownTrails = new Map<Input, Trail>();
  private readonly members = new Map<bigint, readonly Input[]>();
  /** Stand-ins for the inputs that are computed: a float of some format. */
  private readonly results = new Map<FloatFormat, Input>();
  /** Some trail grew since this was last cleared. */
  hasChanged = false;

  find(holder: unknown): Trail | undefined {
    return this.trails.get(holder);
  }

  trailOfInput(input: Input): Trail {
    return cached(this.ownTrails, input, () => {
      if (this.inputs.length >= MOST_INPUTS) return NOTHING;
      const bit = 1n << BigInt(this.inputs.push(input) - 1);
      return { held: bit, distant: 0n, bases: bit, causes: bit };
    });
  }

  resultOf(format: FloatFormat): bigint {
    const result = cached(this.results, format, () => new Input(0));
    return this.trailOfInput(result).held;
  }

  addTo(destination: Operand, trail: Trail): void {
    if (destination.kind === 'name') this.merge(destination.symbol, trail);
    else forEachName(destination, ({ symbol }) => this.merge(symbol, trail));
  }

  merge(key: unknown, trail: Trail): void {
    const known = this.trails.get(key);
    if (isSame(trail, known ?? NOTHING)) return;
    const all = joined(known ?? NOTHING, trail);
    if (all === known) return;
    this.trails.set(key, all);
    this.hasChanged = true;
  }

  inputsIn(set: bigint): readonly Input[] {
    return this.members.get(set) ?? this.listMembers(set);
  }

  private listMembers(set: bigint): Input[] {
    const found: Input[] = [];
    this.members.set(set, found);
    for (let rest = set, first = 0; rest !== 0n; rest >>= 32n, first += 32) {
      for (let word = Number(BigInt.asIntN(32, rest)); word !== 0; word &= word - 1) {
        found.push(this.inputs[first + 31 - Math.clz32(word & -word)]!);
      }
    }
    return found;
  }

  noteFormat({ held, distant }: Trail, format: FloatFormat): void {
    for (const input of this.inputsIn(held)) input.formats.add(format);
    for (const input of this.inputsIn(distant)) input.distantFormats.add(format);
  }

  noteVectorMask({ causes }: Trail): void {
    for (const input of this.inputsIn(causes)) input.masksVectors = true;
  }

  notePieces({ held }: Trail, bytes: number): void {
    for (const input of this.inputsIn(held)) input.pieceBytes = Math.min(input.pieceBytes ?? bytes, bytes);
  }

  noteStored(element: Input, { held, distant }: Trail): void {
    for (const [format, result] of this.results) {
      const bit = this.trailOfInput(result).held;
      if (held & bit) element.formats.add(format);
      if (distant & bit) element.distantFormats.add(format);
    }
  }
}
