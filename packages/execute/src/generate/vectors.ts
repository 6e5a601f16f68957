// A second builder, for whole warps, which does four lanes with each instruction. It knows only the commonest operations
// on 32 bits. A form that needs any other has just the loop over lanes, as do the lanes that this one gives up on.
import type { Builder, FloatMode, FloatOperation, IntegerOperation } from '@asmgold/isa';
import { NOISE_SEED } from '../core/instance.js';
import { ALL_LANES } from '../lanes.js';
import { type Code, i32, i64, V128 } from '../wasm/encoder.js';
import {
  demoted,
  doublesAdd,
  doublesMultiply,
  isAnySet,
  op,
  promoted,
  splat,
  splatLong,
  vectorAnd,
  vectorOr,
  withOneNaN,
} from '../wasm/vectors.js';
import {
  add,
  all,
  and,
  below,
  doWhile,
  equal,
  type Local,
  leave,
  loadVector,
  not,
  shl,
  shr,
  storeVector,
  when,
} from '../wasm/words.js';
import type { RoutineScope, Shape } from './storage.js';

const INTEGERS: Partial<Record<IntegerOperation, number>> = {
  add: 0xae,
  sub: 0xb1,
  mul: 0xb5,
  smin: 0xb6,
  umin: 0xb7,
  smax: 0xb8,
  umax: 0xb9,
  and: 0x4e,
  or: 0x50,
  xor: 0x51,
};
const SINGLES: Partial<Record<FloatOperation, number>> = { add: 0xe4, sub: 0xe5, mul: 0xe6, div: 0xe7, sqrt: 0xe3 };
const DOUBLES = { sub: 0xf1, differ: 0x48 };
const LONGS = { shl: 0xcb, equal: 0xd6 };

class NotForVectors extends Error {}

const refuse = (): never => {
  throw new NotForVectors();
};

class VectorBuilder implements Builder<Code> {
  readonly body: Code[] = [];
  /** A lane's result may be wrong where both are set. The first seldom is, and is the quicker to work out. */
  doubts: [rare: Code, other: Code][] = [];
  isInexact = false;

  constructor(private readonly scope: RoutineScope) {}

  keep(code: Code): Code {
    const local = this.scope.local(V128);
    this.body.push(local.set([code]));
    return local;
  }

  widthOf = () => 32;
  constantOf = () => undefined;
  constant = (width: number, value: bigint) => (width === 32 ? splat([i32.constant(value)]) : refuse());
  resize = (x: Code, width: number) => (width === 32 ? x : refuse());
  concat = (parts: readonly Code[]) => (parts.length === 1 ? parts[0]! : refuse());
  integer = (operation: IntegerOperation, x: Code, y: Code) => this.keep(op(INTEGERS[operation] ?? refuse(), x, y));

  float(operation: FloatOperation, operands: readonly Code[], mode: FloatMode): Code {
    if (mode.format !== 'f32' || (mode.rounding ?? 'rn') !== 'rn' || mode.flushes || mode.saturates || mode.rectifies)
      refuse();
    this.isInexact = true;
    const result = this.keep(
      operation === 'fma' ? this.fused(operands) : op(SINGLES[operation] ?? refuse(), ...operands),
    );
    return withOneNaN(result);
  }

  /** As `CodeBuilder` does it, in doubles. */
  private fused(operands: readonly Code[]): Code {
    const doubles = operands.map(promoted);
    const sums = [0, 1].map((half) => {
      const [a = [], b = [], c = []] = doubles.map((pairs) => this.keep(pairs[half]!));
      const product = this.keep(doublesMultiply(a, b));
      const sum = this.keep(doublesAdd(product, c));
      const isShort = op(LONGS.equal, op(LONGS.shl, sum, i32.constant(36)), splatLong(i64.constant(0)));
      const isInexact = vectorOr(
        op(DOUBLES.differ, op(DOUBLES.sub, sum, product), c),
        op(DOUBLES.differ, op(DOUBLES.sub, sum, c), product),
      );
      this.doubts.push([isShort, isInexact]);
      return sum;
    });
    return demoted(sums);
  }

  multiplyHigh = refuse;
  shift = refuse;
  count = refuse;
  compare = refuse;
  select = refuse;
  extract = refuse;
  compareFloats = refuse;
  convertFloat = refuse;
  integerToFloat = refuse;
  floatToInteger = refuse;
  convertAddress = refuse;
  isInSpace = refuse;
}

/** Code that returns, or else leaves in the mask the lanes that are still to do. */
export function fourAtATime(scope: RoutineScope, starts: readonly Local[], { reads, writes, compute }: Shape): Code {
  if (writes.length !== 1 || [...reads, ...writes].some((storage) => storage !== 32)) return [];
  const builder = new VectorBuilder(scope);
  const [at, goesOn, { mask }] = [scope.local(), scope.local(), scope.given];
  let result: Code;
  try {
    [result = []] = compute<Code>(
      builder,
      reads.map((_, index) => builder.keep(loadVector(add(starts[index]!, at)))),
    );
  } catch (error) {
    if (error instanceof NotForVectors) return [];
    throw error;
  }
  const { doubts } = builder;
  const isAny = (parts: Code[]) => isAnySet(parts.reduce(vectorOr));
  const isSure =
    doubts.length === 0
      ? 1
      : not(all(isAny(doubts.map(([rare]) => rare)), isAny(doubts.map((both) => vectorAnd(...both)))));
  const four = [
    builder.body,
    goesOn.set(isSure),
    when(goesOn, [storeVector(add(starts.at(-1)!, at), 0, [result]), at.set(add(at, 16))]),
  ];
  return when(and(equal(mask, ALL_LANES), builder.isInexact ? not(NOISE_SEED) : 1), [
    doWhile(four, and(goesOn, below(at, 128))),
    when(goesOn, leave()),
    mask.set(shl(ALL_LANES, shr(at, 2))),
  ]);
}
