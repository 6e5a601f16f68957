// A routine does one form of instruction, such as `add.s32` on three registers of 32 bits, for the lanes in a mask. Its
// step's record says where the operands are, so one routine serves every such statement of every module:
//
//   do { lane = ctz(mask); d[lane] = x[lane] + y[lane]; mask &= mask - 1 } while (mask)

import { SIGNATURE } from '../core/calls.js';
import { COUNTER, RECORD } from '../core/heap.js';
import { countersOf } from '../core/traffic.js';
import type { Code, WasmFunction } from '../wasm/encoder.js';
import { and, bitCount, increase, load, loadLong, or, shl, shr, store, storeLong, xor } from '../wasm/words.js';
import { CodeBuilder } from './builder.js';
import { bytesFor, laneIn, RoutineScope, type Shape, type Storage } from './storage.js';
import { fourAtATime } from './vectors.js';

/** The record lists what is read, and then what is written. With `fixed`, those are the offsets, and there is no record. */
export function computing(shape: Shape, fixed?: readonly number[]): WasmFunction {
  const { reads, writes, compute } = shape;
  const scope = new RoutineScope();
  const { mask } = scope.given;
  const starts = [...reads, ...writes].map((_, at) => scope.register(fixed?.[at] ?? scope.operand(at)));
  const after: Code[] = [];
  const lanes = scope.eachLane(mask, (lane) => {
    const builder = new CodeBuilder(scope);
    const address = (at: number, storage: Storage) => laneIn(starts[at]!, storage, lane);
    const sources = reads.map((storage, at) => {
      if (storage === 1) return builder.wrapped(1, shr(load(starts[at]!), lane));
      if (storage === 32) return builder.value(32, load(address(at, storage)));
      const rows = storage === 64 ? [0] : [0, bytesFor(64)];
      return builder.concat(rows.map((row) => builder.value(64, loadLong(address(at, storage), row))));
    });
    for (const [index, result] of compute(builder, sources).entries()) {
      const [at, storage] = [reads.length + index, writes[index]!];
      if (storage === 1) {
        const bits = scope.local();
        builder.body.push(bits.set(or(bits, shl([result.code], lane))));
        after.push(store(starts[at]!, 0, or(and(load(starts[at]!), xor(mask, -1)), bits)));
        if (index === 0 && !fixed)
          after.push(increase(countersOf(load(scope.given.record, RECORD.site)), COUNTER.held, bitCount(bits)));
      } else if (storage === 32) builder.body.push(store(address(at, storage), 0, [result.code]));
      else {
        for (let row = 0; 64 * row < storage; row++) {
          const { code } = builder.extract(result, 64 * row, 64);
          builder.body.push(storeLong(address(at, storage), row * bytesFor(64), [code]));
        }
      }
    }
    return builder.body;
  });
  return scope.finish(SIGNATURE.routine, [
    scope.prologue,
    fixed ? [] : fourAtATime(scope, starts, shape),
    lanes,
    after,
  ]);
}
