import { type Budget, Unsupported } from '@asmgold/base';
import {
  type Block,
  type Footprint,
  findBlocks,
  findLiveness,
  findLoops,
  findSwitchTests,
  type Liveness,
  type Loop,
  labelledDirectives,
} from '@asmgold/ir';
import {
  type Directive,
  type Instruction,
  isPragma,
  type PtxFunction,
  type PtxSymbol,
  type Statement,
} from '@asmgold/ptx';
import { type OpenEnd, openEndOf, refuseSideEntries } from './pastes.js';
import { IN_FLIGHT, MEMORY, Storage } from './storage.js';

/** What is known of a function before any value is: it can be evaluated many times. */
export interface Program extends Liveness {
  fn: PtxFunction;
  body: readonly Statement[];
  storage: Storage;
  directives: Map<PtxSymbol, Directive>;
  blocks: Block[];
  /** For each block, by index, the innermost loop that holds it. */
  loopOf: (Loop | undefined)[];
  /** For each loop, the slots that it writes and that are live at its header. */
  carried: Map<Loop, number[]>;
  /** The slots that may be read before they are written, by width and then by their first write. */
  unwritten: number[];
  switchTests: Set<Instruction>;
  /** What a `ret` hands back. */
  results: number[];
  openEnd: OpenEnd | undefined;
  /** The loads that come right after a pragma, such as `used_bytes_mask`, which may speak of them. */
  annotated: Set<Statement>;
}

/** It steers the assembler and stands for no step of the program, unlike other pragmas. */
export const isLoopPragma = (statement: Statement): boolean =>
  isPragma(statement) && statement.text.trim() === '"nounroll"';

const isAnnotatedLoad = (statement: Statement, previous: Statement | undefined) =>
  isPragma(previous) && !isLoopPragma(previous) && statement.kind === 'instruction' && statement.opcode === 'ld';

export function prepare(fn: PtxFunction, budget: Budget): Program {
  // Running off the end returns.
  const body: Statement[] = [
    ...fn.body!,
    { kind: 'instruction', line: fn.endLine, opcode: 'ret', modifiers: [], operands: [] },
  ];
  const storage = new Storage(fn);
  const blocks = findBlocks(body);
  const { loops, innermost: loopOf, irreducible } = findLoops(blocks, budget);
  if (irreducible[0]) throw new Unsupported('a loop has more than one entry', irreducible[0].line);
  const results = fn.results.flatMap((symbol) => storage.slotsOf(symbol) ?? []);
  const given = new Set([...MEMORY, IN_FLIGHT, ...fn.parameters.flatMap((symbol) => storage.slotsOf(symbol) ?? [])]);
  const footprints = body.map(
    (statement): Footprint => (isLoopPragma(statement) ? { reads: [], writes: [] } : storage.footprintOf(statement)),
  );
  for (const { exit, end } of blocks) {
    if (exit?.opcode === 'ret')
      footprints[end - 1] = { reads: [...footprints[end - 1]!.reads, ...results], writes: [] };
  }
  if (fn.headless) refuseSideEntries(body);
  const openEnd = fn.headless ? openEndOf(body, blocks, footprints, storage) : undefined;
  if (openEnd) footprints[body.length - 1] = { reads: openEnd.left, writes: [] };
  const { isSingle, liveIn } = findLiveness(blocks, footprints, storage.widths.length, budget);
  // Memory counts everywhere, even in a loop that never ends.
  for (const slot of MEMORY) isSingle[slot] = false;
  for (const [index, slots] of liveIn.entries())
    liveIn[index] = [...MEMORY, ...slots.filter((slot) => !MEMORY.includes(slot))];

  const carried = new Map<Loop, number[]>();
  for (const loop of loops) {
    const written = new Set(
      loop.blocks.flatMap(({ start, end }) => footprints.slice(start, end).flatMap(({ writes }) => writes)),
    );
    budget.spend(written.size >> 3);
    carried.set(
      loop,
      liveIn[loop.header.index]!.filter((slot) => written.has(slot)),
    );
  }
  const exposed = new Set(liveIn[0]!.filter((slot) => !given.has(slot)));
  const written =
    exposed.size === 0 ? [] : footprints.flatMap(({ writes }) => writes.filter((slot) => exposed.has(slot)));
  const unwritten = [...new Set([...written, ...exposed])].sort((a, b) => storage.widths[a]! - storage.widths[b]!);
  return {
    unwritten,
    fn,
    body,
    storage,
    directives: labelledDirectives(body),
    blocks,
    loopOf,
    carried,
    results,
    switchTests: findSwitchTests(body),
    openEnd,
    annotated: new Set(body.filter((statement, position) => isAnnotatedLoad(statement, body[position - 1]))),
    isSingle,
    liveIn,
  };
}

export const unwrittenWidths = ({ unwritten, storage }: Program): number[] =>
  unwritten.map((slot) => storage.widths[slot]!);
