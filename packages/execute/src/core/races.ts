// Reads and writes of located addresses. Each cell remembers its last write and two reads that nothing has ordered yet,
// from different warps if there are such. Two are enough wherever threads synchronize by block or by warp; otherwise a
// race with a third reader may be missed. `order/timeline.ts` explains segments.
import { type Code, I32, I64, i32, i64, type WasmFunction } from '../wasm/encoder.js';
import { isAnySet, vectorXor } from '../wasm/vectors.js';
import {
  add,
  all,
  and,
  any,
  atMost,
  below,
  choose,
  differ,
  doWhile,
  drop,
  equal,
  type Local,
  leave,
  load,
  loadLong,
  loadVector,
  long,
  mul,
  not,
  or,
  Scope,
  shl,
  shr,
  store,
  storeLong,
  storeVector,
  sub,
  type Word,
  when,
  xor,
} from '../wasm/words.js';
import { ask, type Host, SIGNATURE, STAGE_PARAMETERS } from './calls.js';
import {
  DATA,
  DETAIL,
  IN_FLIGHT,
  LANE_WORDS,
  NO_STAMPS,
  PAGE,
  PAGE_KIND,
  PAGES,
  PLACES,
  SEGMENT,
  STAMP_BYTES,
  STATE,
} from './heap.js';

/** The `actor` of an access that each lane makes for itself, and the `segment` of one that is not asynchronous. */
export const EACH_LANE = -1;
export const OWN_SEGMENT = 0;

interface Stamp {
  segment: Word;
  detail: Word;
}

const stampAt = (address: Word, offset = 0): Stamp => ({
  segment: load(address, offset),
  detail: load(address, offset + 4),
});
const laneOf = (detail: Word) => and(detail, DETAIL.lane);

/** What a read and a write have in common. */
class Checker {
  readonly scope = new Scope(STAGE_PARAMETERS);
  readonly given = this.scope.parameters('mask', 'size', 'detail', 'segment', 'actor');
  readonly at = this.scope.locals(I32, 'page', 'place', 'shift', 'cell', 'end', 'write', 'reads', 'detail');
  private readonly state = this.scope.locals(I32, 'segment', 'segments', 'warp', 'firstWarp', 'blockSyncedAt');
  private readonly entry = this.scope.local();

  private readonly rest = this.scope.local();

  /**
   * The engine keeps little in registers in a function that calls another. So a quick one does only accesses of one
   * cell, and where it would have to ask the host, it gives back the lanes that are still to do.
   */
  constructor(readonly isQuick: boolean) {}

  ask(question: keyof Host, ...values: Word[]): Code[] {
    return this.isQuick ? [leave(this.rest)] : ask(question, ...values);
  }

  private fieldOf(segment: Word, field: number): Word {
    return load(add(this.state.segments, mul(segment, SEGMENT.bytes)), field);
  }

  isByThisWarp({ segment }: Stamp): Word {
    return equal(this.fieldOf(segment, SEGMENT.warp), this.state.warp);
  }

  isInFlight({ segment }: Stamp): Word {
    return equal(this.fieldOf(segment, SEGMENT.agent), IN_FLIGHT);
  }

  /** Asks the host, unless its last answer was about that access and named this lane. */
  private clockCovers({ segment, detail }: Stamp): Word {
    if (this.isQuick) return this.ask('knows');
    const last = this.scope.locals(I32, 'segment', 'lane', 'knowers');
    const isKnower = and(shr(last.knowers, this.at.detail), 1);
    const asking = [
      last.segment.set(segment),
      last.lane.set(laneOf(detail)),
      last.knowers.set(this.ask('knows', laneOf(this.at.detail), segment, last.lane)),
    ];
    return [
      when(or(differ(segment, last.segment), differ(laneOf(detail), last.lane), not(isKnower)), asking),
      isKnower,
    ];
  }

  /** Whether there was such an access, and nothing says that it happened before this one. */
  isConcurrent(other: Stamp): Word {
    const { entry, state } = this;
    const [warp, time] = [load(entry, SEGMENT.warp), load(entry, SEGMENT.time)];
    const isSameLane = not(
      or(laneOf(xor(other.detail, this.at.detail)), and(or(other.detail, this.at.detail), DETAIL.wholeWarp)),
    );
    const isSynced = any(
      and(atMost(time, state.blockSyncedAt), below(sub(warp, state.firstWarp), load(STATE.warpsInBlock))),
      and(equal(warp, state.warp), or(isSameLane, atMost(time, load(STATE.warpSyncedAt)))),
    );
    const isKnown = all(load(STATE.hasClocks), differ(load(entry, SEGMENT.agent), IN_FLIGHT), this.clockCovers(other));
    const isEarlier = [
      entry.set(add(state.segments, mul(other.segment, SEGMENT.bytes))),
      any(all(not(load(entry, SEGMENT.agent)), isSynced), isKnown),
    ];
    return all(other.segment, not(choose(equal(other.segment, state.segment), isSameLane, isEarlier as Code[])));
  }

  areBothStrong(other: Stamp): Word {
    return and(other.detail, this.at.detail, DETAIL.strong);
  }

  race(other: Stamp): Code {
    return drop(this.ask('race', this.at.page, this.at.cell, other.segment, other.detail, this.at.detail));
  }

  stamp(address: Word, { segment, detail }: Stamp = { segment: this.given.segment, detail: this.at.detail }): Code {
    return storeLong(address, 0, [long(detail), i64.constant(32), i64.shl, long(segment), i64.or]);
  }

  /** Points `reads` at the cell's. */
  findReads(): Code {
    return this.at.reads.set(add(load(this.at.page, PAGE.reads), mul(this.at.cell, 2 * STAMP_BYTES)));
  }

  /** `stamps` is the field of the page that the access will write to. `visit` gives the code for one lane's cells. */
  finish(stamps: number, visit: (lane: Local, eachCell: (body: Code) => Code) => Code): WasmFunction {
    const { scope, given, state, at } = this;
    const { isQuick } = this;
    const findStamps = [at.write.set(add(load(at.page, PAGE.writes), mul(at.cell, STAMP_BYTES))), this.findReads()];
    const eachCell = (body: Code) =>
      isQuick ? [findStamps, body] : doWhile([findStamps, body, at.cell.set(add(at.cell, 1))], below(at.cell, at.end));
    const cells = shr(given.size, load(at.page, PAGE.shift));
    const cellsFit = isQuick ? equal(cells, 1) : cells;
    const visitLane = (lane: Local) => [
      at.page.set(load(shl(lane, 2), PAGES)),
      at.place.set(load(shl(lane, 2), PLACES)),
      at.detail.set(or(given.detail, choose(equal(given.actor, EACH_LANE), lane, given.actor))),
      when(
        any(equal(load(at.page, stamps), NO_STAMPS), not(cellsFit)),
        drop(this.ask('prepare', at.page, given.size, at.detail)),
      ),
      at.shift.set(load(at.page, PAGE.shift)),
      at.cell.set(shr(sub(at.place, at.page, PAGE.bytes), at.shift)),
      isQuick ? [] : at.end.set(add(at.cell, cells)),
      visit(lane, eachCell),
    ];
    const lanes = scope.eachLane(given.mask, visitLane, this.rest);
    return scope.finish(SIGNATURE.stage, [
      this.rest.set(given.mask),
      when(
        not(given.segment),
        given.segment.set(choose(load(STATE.segment), load(STATE.segment), this.ask('beginSegment'))),
      ),
      (['segment', 'segments', 'warp', 'firstWarp', 'blockSyncedAt'] as const).map((name) =>
        state[name].set(load(STATE[name])),
      ),
      lanes,
      i32.constant(0),
    ]);
  }
}

export function read(isQuick: boolean): WasmFunction {
  const checker = new Checker(isQuick);
  const { at, given, scope } = checker;
  const [write, first, second] = [stampAt(at.write), stampAt(at.reads), stampAt(at.reads, STAMP_BYTES)];
  // Its own warp has stored that value, and many others may have: whichever it reads is the same.
  const isOwnEcho = all(and(write.detail, DETAIL.echo), checker.isByThisWarp(write), not(checker.isInFlight(write)));
  const isOnlyOutsider = all(
    differ(second.segment, given.segment),
    checker.isByThisWarp(first),
    not(checker.isByThisWarp(second)),
    checker.isConcurrent(second),
  );
  const check = [
    when(
      write.segment,
      when(all(checker.isConcurrent(write), not(checker.areBothStrong(write)), not(isOwnEcho)), checker.race(write)),
      when(
        atMost(PAGE_KIND.shared, load(at.page, PAGE.kind)),
        drop(checker.ask('unwritten', at.page, at.cell, at.detail)),
      ),
    ),
    when(
      checker.isConcurrent(first),
      when(not(isOnlyOutsider), checker.stamp(add(at.reads, STAMP_BYTES))),
      checker.stamp(at.reads),
    ),
  ];

  // The cells of a wide access mostly have one history, so they get the same new stamps as the cell before.
  const before = Object.values(scope.locals(I64, 'write', 'first', 'second'));
  const now = [loadLong(at.write), loadLong(at.reads), loadLong(at.reads, STAMP_BYTES)];
  const hasBefore = scope.local();
  const isAsBefore = all(hasBefore, and(1, ...now.map((stamp, index) => [stamp, before[index]!, i64.eq])));
  const copy = [0, STAMP_BYTES].map((offset) =>
    storeLong(at.reads, offset, loadLong(sub(at.reads, 2 * STAMP_BYTES), offset)),
  );
  const cell = when(isAsBefore, copy, [now.map((stamp, index) => before[index]!.set(stamp)), hasBefore.set(1), check]);
  return checker.finish(PAGE.reads, (_, eachCell) => (isQuick ? eachCell(check) : [hasBefore.set(0), eachCell(cell)]));
}

/** Also stores the lanes' `DATA`. */
export function write(isQuick: boolean): WasmFunction {
  const checker = new Checker(isQuick);
  const { at, given, scope } = checker;
  const { from, flips, changed, isDisplacing } = scope.locals(I32, 'from', 'flips', 'changed', 'isDisplacing');
  // A cell of less than a word is stored as one, with the other bytes as they were.
  const wordFlips = and(xor(load(at.place), load(from, DATA)), shr(-1, sub(32, shl(8, at.shift))));
  const bySize = <Part>(choice: (isSo: Word, part: Part, other: Part) => Part, word: Part, long: Part, vector: Part) =>
    choice(below(at.shift, 3), word, choice(equal(at.shift, 3), long, vector));
  const last = stampAt(at.write);
  const isEcho = and(at.detail, DETAIL.echo);
  const checkRead = (other: Stamp) =>
    when(all(checker.isConcurrent(other), not(or(checker.areBothStrong(other), isEcho))), checker.race(other));
  const cell = [
    flips.set(
      bySize<Word>(
        choose,
        wordFlips,
        [loadLong(at.place), loadLong(from, DATA), i64.ne],
        isAnySet(vectorXor(loadVector(at.place), loadVector(from, DATA))),
      ),
    ),
    isDisplacing.set(checker.isConcurrent(last)),
    when(
      all(isDisplacing, not(checker.areBothStrong(last))),
      when(flips, checker.race(last), at.detail.set(or(at.detail, DETAIL.echo))),
    ),
    checkRead(stampAt(at.reads)),
    checkRead(stampAt(at.reads, STAMP_BYTES)),
    // A later write must come after the displaced one too, just as after a read.
    when(isDisplacing, [
      when(equal(load(at.page, PAGE.reads), NO_STAMPS), [
        drop(checker.ask('prepare', at.page, given.size, 0)),
        checker.findReads(),
      ]),
      checker.stamp(add(at.reads, choose(load(at.reads), STAMP_BYTES, 0)), last),
    ]),
    checker.stamp(at.write),
    bySize<Code>(
      when,
      store(at.place, 0, xor(load(at.place), flips)),
      storeLong(at.place, 0, loadLong(from, DATA)),
      storeVector(at.place, 0, loadVector(from, DATA)),
    ),
    changed.set(or(changed, flips)),
    at.detail.set(and(at.detail, ~DETAIL.echo)),
    at.place.set(add(at.place, shl(1, at.shift))),
    from.set(add(from, shl(1, at.shift))),
  ];
  const counter = choose(equal(load(at.page, PAGE.kind), PAGE_KIND.local), STATE.stackChanges, STATE.changes);
  return checker.finish(PAGE.writes, (lane, eachCell) => [
    from.set(mul(lane, 4 * LANE_WORDS)),
    changed.set(0),
    eachCell(cell),
    when(changed, store(counter, 0, add(load(counter), 1))),
  ]);
}
