// From `ADDRESSES` to `PAGES` and `PLACES`. Recent pages are found by a hash; the host finds the others, and judges any
// access that is not plainly inside one.
import { KERNEL_PARAMETERS, STACK_START, WINDOW, WINDOW_BYTES } from '../memory/addresses.js';
import { I32, I64, i32, i64, type WasmFunction } from '../wasm/encoder.js';
import {
  add,
  and,
  below,
  choose,
  equal,
  load,
  loadDouble,
  loadLong,
  long,
  or,
  Scope,
  shl,
  shr,
  store,
  storeLong,
  sub,
  type Word,
  when,
} from '../wasm/words.js';
import { ask, SIGNATURE, STAGE_PARAMETERS } from './calls.js';
import {
  ADDRESSES,
  LOW_WORDS,
  PAGE,
  PAGE_BYTES,
  PAGE_SHIFT,
  PAGES,
  PLACES,
  RECENT_BITS,
  RECENT_PAGES,
  STATE,
} from './heap.js';
import { EACH_LANE } from './races.js';

/** No address has this for its page's number. */
const NO_PAGE = i64.constant(1n << 62n);

export function locate(): WasmFunction {
  const scope = new Scope(STAGE_PARAMETERS);
  const { mask, size, detail, isGlobal, actor } = scope.parameters('mask', 'size', 'detail', 'isGlobal', 'actor');
  const { address, number, lastNumber, key } = scope.locals(I64, 'address', 'number', 'lastNumber', 'key');
  const { low, window, entry, page, limit, isWrong } = scope.locals(
    I32,
    'low',
    'window',
    'entry',
    'page',
    'limit',
    'isWrong',
  );
  const within = and(low, PAGE_BYTES - 1);

  // Each block and each warp has its own memory at the same addresses.
  const keyOf = (kind: number, owner: Word) => [
    [NO_PAGE, i64.constant(BigInt(kind) << 56n), i64.or],
    [long(owner), i64.constant(32 - PAGE_SHIFT), i64.shl, i64.or],
    [long(shr(low, PAGE_SHIFT)), i64.or],
  ];
  const onStack = (lane: Word) => [
    isWrong.set(
      or(
        isGlobal,
        below(low, STACK_START),
        below(load(STATE.stackEnd), low),
        below(sub(load(STATE.stackEnd), low), size),
      ),
    ),
    // As `stackOffset` has it.
    low.set(or(shl(add(and(low, ~31), choose(equal(actor, EACH_LANE), lane, actor)), 5), and(low, 31))),
    key.set(keyOf(1, load(STATE.warp))),
    lastNumber.set([NO_PAGE]),
  ];
  const lookUp = (lane: Word) => [
    lastNumber.set(number),
    key.set(number),
    window.set([address, i64.constant(Math.log2(WINDOW_BYTES)), i64.shr_u, i32.wrap]),
    when(equal(window, WINDOW.shared), [isWrong.set(isGlobal), key.set(keyOf(2, load(STATE.firstWarp)))]),
    when(
      or(equal(window, WINDOW.local), and(equal(window, WINDOW.param), below(low, KERNEL_PARAMETERS))),
      onStack(lane),
    ),
    entry.set(
      shl([key, i64.constant(0x9e37_79b9_7f4a_7c15n), i64.mul, i64.constant(64 - RECENT_BITS), i64.shr_u, i32.wrap], 4),
    ),
    page.set(load(entry, RECENT_PAGES + 8)),
    limit.set(load(entry, RECENT_PAGES + 12)),
    when(or(isWrong, [loadLong(entry, RECENT_PAGES), key, i64.ne]), limit.set(0)),
  ];
  const askHost = (lane: Word) => [
    page.set(ask('findPage', lane, size, detail, isGlobal, actor)),
    limit.set(load(page, PAGE.limit)),
    storeLong(entry, RECENT_PAGES, key),
    store(entry, RECENT_PAGES + 8, page),
    store(entry, RECENT_PAGES + 12, limit),
  ];
  const lanes = scope.eachLane(mask, (lane) => [
    address.set([loadDouble(shl(lane, 3), ADDRESSES), i64.trunc_sat_s]),
    low.set([address, i32.wrap]),
    store(shl(lane, 2), LOW_WORDS, low),
    number.set([address, i64.constant(PAGE_SHIFT), i64.shr_u]),
    when([number, lastNumber, i64.ne], lookUp(lane)),
    when(or(and(low, sub(size, 1)), below(limit, add(within, size))), askHost(lane)),
    store(shl(lane, 2), PAGES, page),
    store(shl(lane, 2), PLACES, add(page, within, PAGE.bytes)),
  ]);
  return scope.finish(SIGNATURE.stage, [lastNumber.set([NO_PAGE]), lanes, i32.constant(0)]);
}
