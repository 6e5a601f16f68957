import { append, type Budget, Unsupported } from '@asmgold/base';
import {
  type Block,
  type Footprint,
  findBlocks,
  findLiveness,
  findLoops,
  findSwitchTests,
  IDLE,
  type Liveness,
  type Loop,
  labelledDirectives,
  loopsLeft,
  successorsOf,
} from '@asmgold/ir';
import {
  type Directive,
  type Instruction,
  isPragma,
  type PtxFunction,
  type PtxSymbol,
  type Statement,
} from '@asmgold/ptx';
import { type OpenEnd, openEndOf, refuseSideEntries, refuseUnseenInfluence } from './pastes.js';
import { MEMORY, Storage } from './storage.js';

/** What is known of a function before any value is: it can be evaluated many times. */
export interface Program extends Liveness {
  fn: PtxFunction;
  body: readonly Statement[];
  storage: Storage;
  directives: Map<PtxSymbol, Directive>;
  blocks: Block[];
  /** For each block, by index, the innermost loop that holds it. */
  loopOf: (Loop | undefined)[];
  loops: Loop[];
  /** For each loop, and for the function, its own blocks and the headers of the loops right inside it. */
  members: Map<Loop | undefined, Block[]>;
  /** For each loop, how many more follow it in the same loop or function. */
  loopsAhead: Map<Loop, number>;
  /** The blocks that may leave a loop. */
  exiting: Set<Block>;
  /** For each loop, the slots that it writes. */
  written: Map<Loop, Set<number>>;
  /** By position. */
  footprints: Footprint[];
  /** The slots that may be read before they are written, by width and then by their first write. */
  unwritten: number[];
  /** Those of them that hold one value on both sides where their names are equal. */
  inputNames: Map<number, string>;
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

/** Matching loops recurses as deep as they nest. */
const DEEPEST_NEST = 64;

function loopsOf(blocks: Block[], budget: Budget) {
  const { loops, innermost: loopOf, irreducible } = findLoops(blocks, budget);
  if (irreducible[0]) throw new Unsupported('a loop has more than one entry', irreducible[0].line);
  const tooDeep = loops.find(({ depth }) => depth > DEEPEST_NEST);
  if (tooDeep) throw new Unsupported(`loops nest more than ${DEEPEST_NEST} deep`, tooDeep.header.line);
  const members = new Map<Loop | undefined, Block[]>();
  const exiting = new Set<Block>();
  for (const block of blocks) {
    const loop = loopOf[block.index];
    append(members, loop, block);
    if (loop === undefined) continue;
    if (loop.header === block) append(members, loop.parent, block);
    const leaves = (successor: Block) => !loopsLeft(loop, loopOf[successor.index]).next().done;
    if ((block.exit && block.targets.length === 0) || successorsOf(block).some(leaves)) exiting.add(block);
  }
  const loopsAhead = new Map<Loop, number>();
  for (const siblings of [loops.filter(({ parent }) => !parent), ...loops.map(({ children }) => children)]) {
    for (const [index, loop] of siblings.entries()) loopsAhead.set(loop, siblings.length - 1 - index);
  }
  return { loops, loopOf, members, loopsAhead, exiting };
}

/** The slots that a loop writes and that are live on entry to one of its blocks. */
export const carriedBy = ({ liveIn, written }: Program, loop: Loop, { index }: Block): number[] =>
  liveIn[index]!.filter((slot) => written.get(loop)!.has(slot));

/** `inputs` names registers that code outside the function has written. */
export function prepare(fn: PtxFunction, budget: Budget, inputs?: ReadonlyMap<PtxSymbol, string>): Program {
  // Running off the end returns.
  const body: Statement[] = [
    ...fn.body!,
    { kind: 'instruction', line: fn.endLine, opcode: 'ret', modifiers: [], operands: [] },
  ];
  const storage = new Storage(fn);
  const blocks = findBlocks(body);
  const nest = loopsOf(blocks, budget);
  const results = fn.results.flatMap((symbol) => storage.slotsOf(symbol) ?? []);
  const given = new Set([...MEMORY, ...fn.parameters.flatMap((symbol) => storage.slotsOf(symbol) ?? [])]);
  const annotated = new Set<Statement>();
  const footprints = body.map((statement, position) => {
    if (statement.kind !== 'directive') return storage.footprintOf(statement);
    if (isAnnotatedLoad(body[position + 1]!, statement)) annotated.add(body[position + 1]!);
    return isLoopPragma(statement) ? IDLE : storage.footprintOf(statement);
  });
  for (const { exit, end } of blocks) {
    if (exit?.opcode === 'ret')
      footprints[end - 1] = { reads: [...footprints[end - 1]!.reads, ...results], writes: [] };
  }
  if (fn.headless) refuseSideEntries(body);
  const openEnd = fn.headless ? openEndOf(body, blocks, footprints, storage) : undefined;
  if (openEnd) footprints[body.length - 1] = { reads: openEnd.left, writes: [] };
  // A loop's body may be evaluated in several copies, whose values meet again after its ways out.
  const afterExits = new Set([...nest.exiting].flatMap(successorsOf));
  const mustCarry = (writer: Block, block: Block) => afterExits.has(block) && nest.loopOf[writer.index] !== undefined;
  const { isSingle, liveIn } = findLiveness(blocks, footprints, storage.widths.length, budget, true, mustCarry);
  // Memory counts everywhere, even in a loop that never ends.
  for (const slot of MEMORY) isSingle[slot] = false;
  liveIn.forEach((slots, index) => {
    liveIn[index] = MEMORY.concat(slots.filter((slot) => slot >= MEMORY.length));
  });

  const written = new Map<Loop, Set<number>>();
  for (const loop of nest.loops) {
    const slots: number[] = [];
    const add = (slot: number) => slots.push(slot);
    for (const { start, end } of loop.blocks)
      for (let position = start; position < end; position++) footprints[position]!.writes.forEach(add);
    budget.spend(slots.length >> 3);
    written.set(loop, new Set(slots));
  }
  const exposed = new Set(liveIn[0]!.filter((slot) => !given.has(slot)));
  const overwritten =
    exposed.size === 0 ? [] : footprints.flatMap(({ writes }) => writes.filter((slot) => exposed.has(slot)));
  const unwritten = [...new Set([...overwritten, ...exposed])].sort((a, b) => storage.widths[a]! - storage.widths[b]!);
  if (fn.headless && (openEnd || unwritten.length > 0)) refuseUnseenInfluence(fn.body!);
  const inputName = (symbol: PtxSymbol) => inputs?.get(symbol) ?? (symbol.keepsName ? symbol.name : undefined);
  return {
    unwritten,
    inputNames: openEnd?.names ?? (unwritten.length > 0 ? storage.names(inputName) : new Map()),
    fn,
    body,
    storage,
    directives: labelledDirectives(body),
    blocks,
    ...nest,
    written,
    footprints,
    results,
    switchTests: findSwitchTests(body),
    openEnd,
    annotated,
    isSingle,
    liveIn,
  };
}

export const unwrittenWidths = ({ unwritten, storage }: Program): number[] =>
  unwritten.map((slot) => storage.widths[slot]!);
