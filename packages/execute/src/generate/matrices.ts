// The routines of a matrix multiply, which works on doubles in `MATRICES`. The host calls them, with `ARGUMENTS`.
import type { FloatFormat } from '@asmgold/isa';
import { SIGNATURE } from '../core/calls.js';
import { ARGUMENTS, LANE_PLACES, MOVES, PLACES } from '../core/heap.js';
import { NOISE_SEED } from '../core/instance.js';
import { LANES } from '../lanes.js';
import { type Code, F64, f64, I32, i32, i64, V128, type WasmFunction } from '../wasm/encoder.js';
import {
  demoted,
  doublesAdd,
  doublesMultiply,
  loadHalves,
  pieces,
  promoted,
  splat,
  splatLong,
  storeHalf,
  vectorAnd,
  vectorOr,
  withOneNaN,
  wordsEqual,
  wordsLeft,
  wordsRightSigned,
} from '../wasm/vectors.js';
import {
  add,
  below,
  doWhile,
  type Local,
  load,
  loadDouble,
  loadLong,
  loadVector,
  mul,
  not,
  shl,
  store,
  storeDouble,
  storeLong,
  storeVector,
  type Word,
  when,
} from '../wasm/words.js';
import { CodeBuilder } from './builder.js';
import { RoutineScope } from './storage.js';

export interface Element {
  name: string;
  bits: number;
  /** Absent for an integer. */
  format: FloatFormat | undefined;
}

export const inRegister = ({ bits }: Element): number => Math.max(32 / bits, 1);

function argumentsOf<const Name extends string>(scope: RoutineScope, ...names: Name[]) {
  const locals = scope.locals(I32, ...names);
  scope.prologue.push(names.map((name, at) => locals[name].set(load(ARGUMENTS + 4 * at))));
  return locals;
}

const counting = (counter: Local, step: number, end: Word, body: Code) => [
  counter.set(0),
  doWhile([body, counter.set(add(counter, step))], below(counter, end)),
];

/** Code for so many neighbouring words, from where the first is and, for each, where its elements are in the matrix. */
interface Visitor {
  words: 1 | 4;
  visit(scope: RoutineScope, word: Word, places: Word[][]): Code;
}

const placesFrom = (first: Word, step: Word, element: Element) =>
  Array.from({ length: inRegister(element) }, (_, at) => (at === 0 ? first : add(first, mul(step, at))));

/** Goes through the registers that `MOVES` lists. `quick` is used where `isQuick` holds. */
function eachRegister(element: Element, plain: Visitor, quick?: { visitor: Visitor; isQuick: Word }): WasmFunction {
  const scope = new RoutineScope();
  const { base, count, step } = argumentsOf(scope, 'base', 'count', 'step');
  const { move, lane, start, first, word } = scope.locals(I32, 'move', 'lane', 'start', 'first', 'word');
  const lanes = ({ words, visit }: Visitor) => {
    const places = Array.from({ length: words }, () => scope.local());
    return counting(lane, 4 * words, 4 * LANES, [
      word.set(add(start, element.bits === 64 ? shl(lane, 1) : lane)),
      places.map((place, at) => place.set(add(first, load(lane, LANE_PLACES + 4 * at)))),
      visit(
        scope,
        word,
        places.map((place) => placesFrom(place, step, element)),
      ),
    ]);
  };
  const registers = counting(move, 8, shl(count, 3), [
    start.set(add(base, load(move, MOVES))),
    first.set(load(move, MOVES + 4)),
    quick ? when(quick.isQuick, lanes(quick.visitor), lanes(plain)) : lanes(plain),
  ]);
  return scope.finish(SIGNATURE.routine, [scope.prologue, registers]);
}

/** For the common formats, the element at `at` in each of four words as a single, and what that must be scaled by. */
function singlesIn(words: Code, at: number, format: FloatFormat | undefined): [Code, scale?: number] | undefined {
  if (format === 'f32') return [words];
  if (format === 'tf32') return [vectorAnd(words, splat(~0x1fff))];
  const high = at === 0 ? wordsLeft(words, 16) : vectorAnd(words, splat(~0xffff));
  if (format === 'bf16') return [high];
  if (format !== 'f16') return undefined;
  // As `CodeBuilder` widens one.
  const isSpecial = wordsEqual(vectorAnd(high, splat(0x7c000000)), splat(0x7c000000));
  const fields = vectorAnd(wordsRightSigned(high, 3), splat(0x8fffe000));
  return [vectorOr(fields, vectorAnd(isSpecial, splat(0x7f800000))), 2 ** 112];
}

function unpacker(element: Element): Visitor {
  const { bits, format, name } = element;
  const unpackOne: Visitor['visit'] = (scope, word, [places]) => {
    const builder = new CodeBuilder(scope);
    const whole = bits === 64 ? builder.value(64, loadLong(word)) : builder.value(32, load(word));
    const stores = places!.map((place, at) => {
      const part = builder.extract(whole, at * bits, bits);
      const value = format
        ? builder.widened(part, format)
        : [builder.resize(part, 32, name[0] === 's').code, f64.convert_i32_s];
      return storeDouble(place, 0, [value]);
    });
    return [builder.body, stores];
  };
  const unpackFour: Visitor['visit'] = (scope, word, places) => {
    const { words, singles, pair } = scope.locals(V128, 'words', 'singles', 'pair');
    const elements = places[0]!.map((_, at) => {
      const [bits, scale] = singlesIn(words, at, format)!;
      const stores = promoted(singles).map((doubles, half) => [
        pair.set(scale ? doublesMultiply(doubles, splatLong([f64.constant(scale), i64.reinterpret])) : doubles),
        [0, 1].map((each) => storeHalf(places[2 * half + each]![at]!, pair, each)),
      ]);
      return [singles.set([bits]), stores];
    });
    return [words.set(loadVector(word)), elements];
  };
  return singlesIn([], 0, format) ? { words: 4, visit: unpackFour } : { words: 1, visit: unpackOne };
}

export const unpacking = (element: Element): WasmFunction => eachRegister(element, unpacker(element));

/** The same for the 16 bytes that were located for each lane. */
export function unpackingUnits(element: Element): WasmFunction {
  const scope = new RoutineScope();
  const { first, step } = argumentsOf(scope, 'first', 'step');
  const { words, visit } = unpacker(element);
  const { unit, place } = scope.locals(I32, 'unit', 'place');
  const places = [0, 1, 2, 3].map((at) => placesFrom(add(place, mul(step, at * inRegister(element))), step, element));
  const lanes = scope.eachLane(scope.given.mask, (lane) => [
    unit.set(load(shl(lane, 2), PLACES)),
    place.set(add(first, load(shl(lane, 2), LANE_PLACES))),
    words === 4 ? visit(scope, unit, places) : places.map((own, at) => visit(scope, add(unit, 4 * at), [own])),
  ]);
  return scope.finish(SIGNATURE.routine, [scope.prologue, lanes]);
}

export function packing(element: Element, saturates: boolean): WasmFunction {
  const { bits, format } = element;
  const bounds = saturates ? [f64.constant(-(2 ** 31)), f64.max, f64.constant(2 ** 31 - 1), f64.min] : [];
  const packOne: Visitor['visit'] = (scope, word, [places]) => {
    const builder = new CodeBuilder(scope);
    const parts = places!.map((place) => {
      const sum = builder.keep(F64, loadDouble(place));
      return builder.value(bits, format ? builder.narrowed(sum, format) : [sum, bounds, i64.trunc_sat_s, i32.wrap]);
    });
    const { code } = builder.concat(parts);
    return [builder.body, (bits === 64 ? storeLong : store)(word, 0, [code])];
  };
  const packFour: Visitor['visit'] = (scope, word, places) => {
    const singles = scope.local(V128);
    const pairs = [0, 2].map((at) => loadHalves(places[at]![0]!, places[at + 1]![0]!));
    return [singles.set(demoted(pairs)), storeVector(word, 0, withOneNaN(singles))];
  };
  const quick = { visitor: { words: 4, visit: packFour }, isQuick: not(NOISE_SEED) } as const;
  return eachRegister(element, { words: 1, visit: packOne }, format === 'f32' ? quick : undefined);
}

/**
 * Copies between registers and matrices of 8 by 8 halves. The arguments are four registers, and how many of them count.
 * `PLACES` has each row's address, and four lanes share a row, or transposed a column.
 */
export function exchangingRows(isTransposed: boolean, isLoad: boolean): WasmFunction {
  const scope = new RoutineScope();
  const { matrix, register } = scope.locals(I32, 'matrix', 'register');
  const eight = <Item>(make: (row: number) => Item) => Array.from({ length: 8 }, (_, row) => make(row));
  const inMemory = eight((row) => load(shl(matrix, 3), PLACES + 4 * row));
  const inRegister = eight((row) => add(register, 16 * row));
  const [from, to] = isLoad ? [inMemory, inRegister] : [inRegister, inMemory];
  let rows = eight(() => scope.local(V128));
  const body: Code[] = rows.map((row, at) => row.set(loadVector(from[at]!)));
  // Interleaving the upper four rows with the lower four, three times over, transposes them.
  for (let round = 0; isTransposed && round < 3; round++) {
    const mixed = eight(() => scope.local(V128));
    for (const [at, row] of mixed.entries()) {
      const order = eight((half) => 4 * (at & 1) + (half >> 1) + 8 * (half & 1));
      body.push(row.set(pieces(rows[at >> 1]!, rows[(at >> 1) + 4]!, order)));
    }
    rows = mixed;
  }
  body.push(rows.map((row, at) => storeVector(to[at]!, 0, row)));
  const matrices = counting(matrix, 4, shl(load(ARGUMENTS + 16), 2), [register.set(load(matrix, ARGUMENTS)), body]);
  return scope.finish(SIGNATURE.routine, matrices);
}

/** `c += a * b`, all by rows, eight columns at a time. A sum is rounded only when it is packed. */
export function multiplying(): WasmFunction {
  const scope = new RoutineScope();
  const { a, b, c, m, n, k } = argumentsOf(scope, 'a', 'b', 'c', 'm', 'n', 'k');
  const { row, column, at, x, y, z } = scope.locals(I32, 'row', 'column', 'at', 'x', 'y', 'z');
  const [factor, ...sums] = [0, 1, 2, 3, 4].map(() => scope.local(V128));
  const eightSums = [
    x.set(add(a, shl(mul(row, k), 3))),
    y.set(add(b, shl(column, 3))),
    z.set(add(c, shl(add(mul(row, n), column), 3))),
    sums.map((sum, pair) => sum.set(loadVector(z, 16 * pair))),
    counting(at, 1, k, [
      factor!.set(splatLong(loadLong(add(x, shl(at, 3))))),
      sums.map((sum, pair) => sum.set(doublesAdd(sum, doublesMultiply(factor!, loadVector(y, 16 * pair))))),
      y.set(add(y, shl(n, 3))),
    ]),
    sums.map((sum, pair) => storeVector(z, 16 * pair, sum)),
  ];
  return scope.finish(SIGNATURE.routine, [scope.prologue, counting(row, 1, m, counting(column, 8, n, eightSums))]);
}
