// The routines of loads and stores. They work out addresses and move the data; the core's stages do the rest.
import { callStage, SIGNATURE } from '../core/calls.js';
import {
  ADDRESSES,
  DATA,
  DETAIL,
  LANE_WORDS,
  LOW_WORDS,
  PAGE,
  PAGE_KIND,
  PAGES,
  PLACES,
  RECORD,
  STATE,
} from '../core/heap.js';
import { EACH_LANE, OWN_SEGMENT } from '../core/races.js';
import { ALL_LANES, LANES } from '../lanes.js';
import { type Code, f64, i32, i64, V128, type WasmFunction } from '../wasm/encoder.js';
import { isAnySet, splat, splatLong, vectorAdd, vectorOf, vectorOr, vectorXor } from '../wasm/vectors.js';
import {
  add,
  all,
  and,
  atMost,
  choose,
  differ,
  drop,
  equal,
  type Local,
  leave,
  load,
  loadLong,
  loadVector,
  long,
  mul,
  NARROW_LOADS,
  NARROW_STORES,
  not,
  shl,
  store,
  storeDouble,
  storeVector,
  sub,
  type Word,
  when,
} from '../wasm/words.js';
import { bytesFor, laneIn, RoutineScope, type Storage, wordOffset } from './storage.js';

/** The record lists the address's register, the offset to add to it, and a register for each element. */
export interface AccessForm {
  address: Storage;
  /** What makes a 32-bit address generic; 0 where it is so already. */
  origin: number;
  isGlobal: boolean;
  /** Of an element. */
  bytes: number;
  isSigned: boolean;
  registers: readonly Storage[];
  /** Its reads are remembered and judged. */
  isChecked: boolean;
}

/** Where every lane reads one address, the first stands for all; or these two, if they may know different things. */
const END_LANES = 0x80000001 | 0;

class AccessScope extends RoutineScope {
  readonly size: number;
  readonly registers: Local[];
  readonly isDense = this.local();
  private readonly addresses: Local;
  private readonly detail = shl(load(this.given.record, RECORD.site), DETAIL.siteShift);

  constructor(private readonly form: AccessForm) {
    super();
    this.size = form.bytes * form.registers.length;
    this.addresses = this.register(this.operand(0));
    this.registers = form.registers.map((_, at) => this.register(this.operand(2 + at)));
  }

  /** Whether all 32 lanes run, and each one's address is `stride` past the one before. */
  isStrided(stride: number): Word {
    const { addresses, form } = this;
    const [expected, misses] = [this.local(V128), this.local(V128)];
    const first = form.address === 32 ? splat(load(addresses)) : splatLong(loadLong(addresses));
    const perVector = 128 / form.address;
    const row = (value: (lane: number) => number) =>
      vectorOf(new Int32Array(4).map((_, at) => (at % (4 / perVector) === 0 ? value((at * perVector) / 4) : 0)).buffer);
    const advance = (from: Code, by: (lane: number) => number) =>
      expected.set(stride === 0 ? [from] : vectorAdd(from, row(by), form.address));
    const rows = Array.from({ length: bytesFor(form.address) / 16 }, (_, at) => [
      at === 0 ? advance(first, (lane) => lane * stride) : advance(expected, () => perVector * stride),
      misses.set(
        at === 0
          ? vectorXor(expected, loadVector(addresses))
          : vectorOr(misses, vectorXor(expected, loadVector(addresses, 16 * at))),
      ),
    ]);
    return all(equal(this.given.mask, ALL_LANES), [rows, not(isAnySet(misses))]);
  }

  locate(mask: Word): Code {
    const { address, origin, isGlobal } = this.form;
    const lanes = this.eachLane(mask, (lane) => {
      const held = laneIn(this.addresses, address, lane);
      const whole =
        origin === 0 && address === 64
          ? [loadLong(held), this.operand(1), i64.extend_s, i64.add]
          : [long(add(load(held), this.operand(1))), i64.constant(origin), i64.add];
      return storeDouble(shl(lane, 3), ADDRESSES, [whole as Code, f64.convert_i64_s]);
    });
    return [lanes, drop(callStage('locate', mask, this.size, this.detail, Number(isGlobal), EACH_LANE))];
  }

  /** Neighbouring addresses that are in one page need only the first to be found. Sets `isDense`. */
  locateAll(): Code {
    const { size, isDense } = this;
    const [page, row] = [this.local(), this.local(V128)];
    const steps = (lanes: (at: number) => number) =>
      vectorOf(new Int32Array(4).map((_, at) => size * lanes(at)).buffer);
    const isInPage = [
      this.locate(1),
      page.set(load(PAGES)),
      and(
        differ(load(page, PAGE.kind), PAGE_KIND.local),
        atMost(add(sub(load(PLACES), page, PAGE.bytes), LANES * size), load(page, PAGE.limit)),
      ),
    ];
    const [fourLanes, spread] = [
      steps(() => 4),
      vectorAdd(
        splat(load(PLACES)),
        steps((at) => at),
        32,
      ),
    ];
    const rows = Array.from({ length: LANES / 4 }, (_, at) => [
      row.set(at === 0 ? spread : vectorAdd(row, fourLanes, 32)),
      storeVector(PLACES, 16 * at, row),
      storeVector(PAGES, 16 * at, splat(page)),
    ]);
    const last = store(LOW_WORDS, 4 * (LANES - 1), add(load(LOW_WORDS), (LANES - 1) * size));
    return [
      isDense.set(this.isStrided(size)),
      when(all(isDense, isInPage), [rows, last], this.locate(this.given.mask)),
    ];
  }

  check(stage: 'read' | 'write', mask: Word, marks: Word = 0): Code {
    const detail = add(this.detail, stage === 'write' ? DETAIL.write : marks);
    const checking = (name: typeof stage | `${typeof stage}Quickly`, lanes: Word) =>
      callStage(name, lanes, this.size, detail, OWN_SEGMENT, EACH_LANE);
    if (!this.form.isChecked) return [];
    const rest = this.local();
    return [rest.set(checking(`${stage}Quickly`, mask)), when(rest, drop(checking(stage, rest)))];
  }

  count(mask: Word, isDense: Word): Code {
    return drop(callStage('count', mask, this.size, this.detail, isDense));
  }
}

export function loading(form: AccessForm): WasmFunction {
  const scope = new AccessScope(form);
  const { bytes, isSigned, registers } = form;
  const [{ mask }, place] = [scope.given, scope.local()];
  const copyLane = (lane: Word) => [
    place.set(load(shl(lane, 2), PLACES)),
    registers.map((storage, element) => {
      const first = NARROW_LOADS[Math.min(bytes, 4) as 1 | 2 | 4][Number(isSigned)]!(place, element * bytes);
      const extension = isSigned ? [first, i32.constant(31), i32.shr_s] : 0;
      return Array.from({ length: storage / 32 }, (_, word) => {
        const value = word === 0 ? first : 4 * word < bytes ? load(place, element * bytes + 4 * word) : extension;
        return store(laneIn(scope.registers[element]!, storage, lane), wordOffset(word), value);
      });
    }),
  ];
  const value = scope.local(V128);
  const spreadFirstLane = scope.registers.map((start, element) => [
    value.set(registers[element] === 32 ? splat(load(start)) : splatLong(loadLong(start))),
    Array.from({ length: bytesFor(registers[element]!) / 16 }, (_, row) => storeVector(start, 16 * row, value)),
  ]);
  const ends = choose(load(STATE.hasClocks), END_LANES, 1);
  const broadcast = when(scope.isStrided(0), [
    scope.locate(ends),
    when(differ(load(load(PAGES), PAGE.kind), PAGE_KIND.local), [
      scope.check('read', ends, choose(load(STATE.hasClocks), 0, DETAIL.wholeWarp)),
      scope.count(1, 1),
      copyLane(0),
      spreadFirstLane,
      leave(),
    ]),
  ]);
  return scope.finish(SIGNATURE.routine, [
    scope.prologue,
    registers.includes(128) ? [] : broadcast,
    scope.locateAll(),
    scope.check('read', mask),
    scope.count(mask, scope.isDense),
    scope.eachLane(mask, copyLane),
  ]);
}

export function storing(form: AccessForm): WasmFunction {
  const scope = new AccessScope(form);
  const { bytes, registers } = form;
  const { mask } = scope.given;
  const stage = scope.eachLane(mask, (lane) =>
    registers.map((storage, element) =>
      Array.from({ length: Math.ceil(bytes / 4) }, (_, word) => {
        const value = load(laneIn(scope.registers[element]!, storage, lane), wordOffset(word));
        return NARROW_STORES[Math.min(bytes, 4) as 1 | 2 | 4](
          mul(lane, 4 * LANE_WORDS),
          DATA + element * bytes + 4 * word,
          value,
        );
      }),
    ),
  );
  return scope.finish(SIGNATURE.routine, [
    scope.prologue,
    scope.locateAll(),
    stage,
    scope.check('write', mask),
    scope.count(mask, scope.isDense),
  ]);
}
