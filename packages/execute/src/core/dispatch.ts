// The inner loop: runs records for as long as they have routines and the lanes stay together.
import { type Code, I32, i64, type WasmFunction } from '../wasm/encoder.js';
import {
  add,
  all,
  and,
  any,
  atMost,
  below,
  bitCount,
  differ,
  equal,
  increase,
  leave,
  load,
  loadLong,
  mul,
  or,
  Scope,
  type Word,
  when,
  whileDo,
  word,
  xor,
} from '../wasm/words.js';
import { SIGNATURE, STAGE_PARAMETERS } from './calls.js';
import { BRANCH, BY_HOST, COUNTER, RECORD, STATE } from './heap.js';

const CALL_INDIRECT = 0x11;

const callRoutine = (routine: Word, record: Word, base: Word, mask: Word): Code => [
  [record, base, mask, routine].map(word),
  CALL_INDIRECT,
  SIGNATURE.routine,
  0,
];

/**
 * Gives the number of the step at which it stopped. If that is before `end`, the step has been counted, some lane
 * passes its guard, and the host must do it. With `isSingle` it leaves branches to the host.
 */
export function runSteps(): WasmFunction {
  const scope = new Scope(STAGE_PARAMETERS);
  const { records, next, end, base, mask, isSingle } = scope.parameters(
    'records',
    'next',
    'end',
    'base',
    'mask',
    'isSingle',
  );
  const { record, active, routine, lanes, counters } = scope.locals(
    I32,
    'record',
    'active',
    'routine',
    'lanes',
    'counters',
  );
  const [cost, target] = [load(record, RECORD.cost), load(record, RECORD.operands)];
  const mustPause = or(load(STATE.givesWay), [loadLong(STATE.instructions), loadLong(STATE.pauseAt), i64.gt_u]);
  const branch = when(
    any(or(differ(active, mask), isSingle), all(atMost(target, next), mustPause)),
    leave(next),
    next.set(target),
  );
  const step = [
    record.set(add(records, mul(next, RECORD.bytes))),
    increase(STATE.instructions, 0, mul(cost, lanes)),
    active.set(and(mask, xor(load(add(base, load(record, RECORD.guard))), load(record, RECORD.flip)))),
    routine.set(load(record, RECORD.routine)),
    increase(
      add(counters, mul(load(record, RECORD.site), COUNTER.bytes)),
      COUNTER.executed,
      mul(cost, bitCount(active)),
    ),
    when(all(active, atMost(routine, BRANCH)), when(equal(routine, BY_HOST), leave(next), branch), [
      when(active, callRoutine(routine, record, base, active)),
      next.set(add(next, 1)),
    ]),
  ];
  return scope.finish(SIGNATURE.stage, [
    lanes.set(bitCount(mask)),
    counters.set(load(STATE.counters)),
    whileDo(below(next, end), step),
    next,
  ]);
}

/** For the host, to call a routine that needs no record. */
export function runRoutine(): WasmFunction {
  const scope = new Scope(STAGE_PARAMETERS);
  const { routine, mask } = scope.parameters('routine', 'mask');
  return scope.finish(SIGNATURE.stage, [callRoutine(routine, 0, 0, mask), word(0)]);
}
