// The routines of a matrix multiply, which works on doubles in `MATRICES`. The host calls them, with `ARGUMENTS`.
import type { FloatFormat } from '@asmgold/isa';
import { SIGNATURE } from '../core/calls.js';
import { ARGUMENTS, LANE_PLACES, PLACES } from '../core/heap.js';
import { type Code, F64, f64, I32, i32, i64, V128, type WasmFunction } from '../wasm/encoder.js';
import {
  add,
  below,
  choose,
  doWhile,
  load,
  loadDouble,
  loadLong,
  loadVector,
  mul,
  shl,
  store,
  storeDouble,
  storeLong,
  storeVector,
  type Word,
} from '../wasm/words.js';
import { CodeBuilder } from './builder.js';
import { RoutineScope } from './storage.js';
import { doublesAdd, doublesMultiply, splatLong } from './vectors.js';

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

/** `visit` gets where a lane's register or word is, and where each of its elements is in the matrix. */
function eachWord(element: Element, visit: (builder: CodeBuilder, word: Word, places: Word[]) => Code): WasmFunction {
  const scope = new RoutineScope();
  const { start, first, step, isLocated } = argumentsOf(scope, 'start', 'first', 'step', 'isLocated');
  const { word, place } = scope.locals(I32, 'word', 'place');
  const lanes = scope.eachLane(scope.given.mask, (lane) => {
    const builder = new CodeBuilder(scope);
    const last = visit(
      builder,
      word,
      Array.from({ length: inRegister(element) }, (_, at) => add(place, mul(step, at))),
    );
    return [
      word.set(add(start, choose(isLocated, load(shl(lane, 2), PLACES), shl(lane, element.bits === 64 ? 3 : 2)))),
      place.set(add(first, load(shl(lane, 2), LANE_PLACES))),
      builder.body,
      last,
    ];
  });
  return scope.finish(SIGNATURE.routine, [scope.prologue, lanes]);
}

export function unpacking(element: Element): WasmFunction {
  const { bits, format, name } = element;
  return eachWord(element, (builder, word, places) => {
    const whole = bits === 64 ? builder.value(64, loadLong(word)) : builder.value(32, load(word));
    return places.map((place, at) => {
      const part = builder.extract(whole, at * bits, bits);
      const value = format
        ? builder.widened(part, format)
        : [builder.resize(part, 32, name[0] === 's').code, f64.convert_i32_s];
      return storeDouble(place, 0, [value]);
    });
  });
}

export function packing(element: Element, saturates: boolean): WasmFunction {
  const { bits, format } = element;
  const bounds = saturates ? [f64.constant(-(2 ** 31)), f64.max, f64.constant(2 ** 31 - 1), f64.min] : [];
  return eachWord(element, (builder, word, places) => {
    const parts = places.map((place) => {
      const sum = builder.keep(F64, loadDouble(place));
      return builder.value(bits, format ? builder.narrowed(sum, format) : [sum, bounds, i64.trunc_sat_s, i32.wrap]);
    });
    return (bits === 64 ? storeLong : store)(word, 0, [builder.concat(parts).code]);
  });
}

/** `c += a * b`, all by rows, eight columns at a time. A sum is rounded only when it is packed. */
export function multiplying(): WasmFunction {
  const scope = new RoutineScope();
  const { a, b, c, m, n, k } = argumentsOf(scope, 'a', 'b', 'c', 'm', 'n', 'k');
  const { row, column, at, x, y, z } = scope.locals(I32, 'row', 'column', 'at', 'x', 'y', 'z');
  const [factor, ...sums] = [0, 1, 2, 3, 4].map(() => scope.local(V128));
  const counting = (counter: typeof row, step: number, end: Word, body: Code) => [
    counter.set(0),
    doWhile([body, counter.set(add(counter, step))], below(counter, end)),
  ];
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
