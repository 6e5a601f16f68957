// What one located request by a warp costs the memory system.
import { LANES } from '../lanes.js';
import { type Code, I32, i32, type WasmFunction } from '../wasm/encoder.js';
import {
  add,
  all,
  and,
  below,
  choose,
  differ,
  doWhile,
  equal,
  increase,
  load,
  lowestBit,
  mul,
  or,
  Scope,
  shl,
  shr,
  store,
  sub,
  type Word,
  when,
  whileDo,
} from '../wasm/words.js';
import { SIGNATURE, STAGE_PARAMETERS } from './calls.js';
import { BANK_COUNTS, BANK_UNITS, COUNTER, DETAIL, LOW_WORDS, PAGE, PAGE_KIND, PAGES, STATE } from './heap.js';

export const countersOf = (site: Word): Word => add(load(STATE.counters), mul(site, COUNTER.bytes));

/** `isDense` says that the lanes ask for one address, or for each from the first to the last. */
export function count(): WasmFunction {
  const scope = new Scope(STAGE_PARAMETERS);
  const { mask, size, detail, isDense } = scope.parameters('mask', 'size', 'detail', 'isDense');
  const { counters, kind, shift, lanes, group } = scope.locals(I32, 'counters', 'kind', 'shift', 'lanes', 'group');
  const { distinct, most, busy, unit, bank, known, at } = scope.locals(
    I32,
    'distinct',
    'most',
    'busy',
    'unit',
    'bank',
    'known',
    'at',
  );

  /** Finds how many different units the lanes ask for, and the most that any one bank is asked for. */
  const tally = (asking: Word, unitShift: Word, lastBank: Word): Code => [
    [distinct, most, busy].map((local) => local.set(0)),
    scope.eachLane(asking, (lane) => {
      const entry = add(mul(bank, 4 * LANES), shl(at, 2));
      return [
        unit.set(shr(load(shl(lane, 2), LOW_WORDS), unitShift)),
        bank.set(and(unit, lastBank)),
        known.set(choose(and(shr(busy, bank), 1), load(shl(bank, 2), BANK_COUNTS), 0)),
        at.set(0),
        whileDo(all(below(at, known), differ(load(entry, BANK_UNITS), unit)), at.set(add(at, 1))),
        when(equal(at, known), [
          store(entry, BANK_UNITS, unit),
          store(shl(bank, 2), BANK_COUNTS, add(known, 1)),
          busy.set(or(busy, shl(1, bank))),
          distinct.set(add(distinct, 1)),
          when(equal(most, known), most.set(add(known, 1))),
        ]),
      ];
    }),
  ];

  const [first, last] = [load(shl(lowestBit(mask), 2), LOW_WORDS), load(shl(sub(31, [mask, i32.clz]), 2), LOW_WORDS)];
  const sectors = when(
    isDense,
    [
      increase(counters, COUNTER.globalSectors, add(shr(sub(last, and(first, ~31)), 5), 1)),
      increase(counters, COUNTER.globalBytes, add(sub(last, first), size)),
    ],
    [
      tally(mask, 5, 31),
      increase(counters, COUNTER.globalSectors, distinct),
      tally(mask, lowestBit(size), 31),
      increase(counters, COUNTER.globalBytes, mul(distinct, size)),
    ],
  );
  // There are 32 banks of 4 bytes. Wider accesses are served half a warp or a quarter at a time.
  const conflicts = [
    shift.set(choose(below(size, 8), 2, choose(equal(size, 8), 3, 4))),
    lanes.set(shr(128, shift)),
    group.set(shr(-1, sub(LANES, lanes))),
    doWhile(
      [
        when(and(mask, group), [
          tally(and(mask, group), shift, sub(lanes, 1)),
          increase(counters, COUNTER.bankConflicts, sub(most, 1)),
        ]),
        group.set(shl(shl(group, 1), sub(lanes, 1))),
      ],
      group,
    ),
  ];
  return scope.finish(SIGNATURE.stage, [
    counters.set(countersOf(shr(detail, DETAIL.siteShift))),
    kind.set(load(load(shl(lowestBit(mask), 2), PAGES), PAGE.kind)),
    when(equal(kind, PAGE_KIND.global), sectors),
    when(equal(kind, PAGE_KIND.shared), [increase(counters, COUNTER.sharedRequests, 1), when(isDense, [], conflicts)]),
    i32.constant(0),
  ]);
}
