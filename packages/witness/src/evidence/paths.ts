// The instructions that a clean launch can run.

import { Budget, OutOfSteps, Unsupported } from '@asmgold/base';
import { type Block, findBlocks, findLiveness, registerFootprints } from '@asmgold/ir';
import { decode, type Instruction, type Operand, type PtxSymbol } from '@asmgold/isa';
import { type Code, codeOf } from '@asmgold/prove';
import type { PtxFunction, Statement } from '@asmgold/ptx';
import type { Version } from '../subject.js';

/** For an analysis of a whole function. */
export const STEPS_PER_STATEMENT = 20;

export function ifModelled<Result>(analyse: () => Result): Result | undefined {
  try {
    return analyse();
  } catch (error) {
    if (error instanceof Unsupported || error instanceof OutOfSteps) return undefined;
    throw error;
  }
}

/** What an analysis finds in a function and its callees, as far as they are modelled. */
export const foundIn = <Found>({ reach }: Version, find: (code: Code) => Iterable<Found>): Found[] =>
  reach.flatMap((fn) => [...(ifModelled(() => find(codeOf(fn))) ?? [])]);

export const endsCleanly = ({ exit, next }: Block): boolean =>
  exit ? exit.opcode === 'ret' || exit.opcode === 'exit' : !next;

const instructionsIn = (statements: readonly Statement[]) => statements.filter((it) => it.kind === 'instruction');

const failsAssertion = ({ guard, opcode, operands }: Instruction) =>
  !guard && opcode === 'call' && operands.some((it) => it.kind === 'name' && it.symbol.name === '__assertfail');

/** On some way from the entry to a clean end. Whether a guarded trap is taken shows in a run's status. */
export function onCleanPaths({ body }: PtxFunction): Instruction[] {
  const blocks = ifModelled(() => findBlocks(body!));
  if (!blocks) return instructionsIn(body!);
  const within = ({ start, end }: Block) => instructionsIn(body!.slice(start, end));
  const goesOn = (block: Block) => !within(block).some(failsAssertion);
  const clean = new Set(blocks.filter((block) => endsCleanly(block) && goesOn(block)));
  for (const block of clean) for (const earlier of block.predecessors.filter(goesOn)) clean.add(earlier);
  // Unoptimized code is full of jumps to the next line, which do nothing.
  const idle = new Set(
    blocks.flatMap(({ exit, targets }, at) =>
      exit?.opcode === 'bra' && !exit.guard && targets[0] === blocks[at + 1] ? exit : [],
    ),
  );
  return [...clean].flatMap(within).filter((it) => it.opcode !== 'trap' && !idle.has(it));
}

/** How many registers are read on some path before anything has written them. */
export function countUnwritten({ body }: PtxFunction): number {
  const unwritten = ifModelled(() => {
    const { footprints, registers } = registerFootprints(body!);
    const budget = new Budget(STEPS_PER_STATEMENT * body!.length);
    return findLiveness(findBlocks(body!), footprints, registers.length, budget).liveIn[0];
  });
  return unwritten?.length ?? 0;
}

const LEAST_OF: Record<string, (x: number, y: number, z: number) => number> = {
  mov: (x) => x,
  add: (x, y) => x + y,
  'mul.lo': (x, y) => x * y,
  'mad.lo': (x, y, z) => x * y + z,
  shl: (x, y) => x * 2 ** y,
};

/** The tests that have one answer unless an index overflows: `(%ctaid.x + 1) * 64 < 1` is false. */
function settledTests(instructions: Instruction[]): Map<PtxSymbol, boolean> {
  const writers = new Map<PtxSymbol, number>();
  for (const register of instructions.flatMap((it) => decode(it).writes))
    writers.set(register, (writers.get(register) ?? 0) + 1);
  const least = new Map<PtxSymbol, number>();
  const leastOf = (operand: Operand): number => {
    if (operand.kind === 'integer')
      return operand.value >= 0n && operand.value < 2n ** 31n ? Number(operand.value) : Number.NaN;
    if (operand.kind === 'special')
      return /^%n?(?:tid|ctaid)\./.test(operand.name) ? Number(operand.name[1] === 'n') : Number.NaN;
    return (operand.kind === 'name' ? least.get(operand.symbol) : undefined) ?? Number.NaN;
  };
  const settled = new Map<PtxSymbol, boolean>();
  for (const instruction of instructions) {
    const { semantics, sources, writes } = decode(instruction);
    const { opcode, words, types, relation } = semantics;
    const [result, second] = writes;
    if (
      !result ||
      second ||
      instruction.guard ||
      writers.get(result) !== 1 ||
      types[0]?.width !== 32 ||
      types[0].format
    )
      continue;
    const [x, y, z] = sources.map(leastOf) as [number, number, number];
    const name = [opcode, ...words].join('.');
    if (Object.hasOwn(LEAST_OF, name)) least.set(result, LEAST_OF[name]!(x, y, z));
    if (opcode !== 'setp' || sources.length !== 2 || sources[1]!.kind !== 'integer' || types[0].kind !== 'signed')
      continue;
    if (relation === 'lt' || relation === 'ge' ? x >= y : (relation === 'le' || relation === 'gt') && x > y)
      settled.set(result, relation![0] === 'g');
  }
  return settled;
}

/** What runs only after signed index arithmetic has overflowed, as in a grid of millions of blocks. */
export function pastOverflow({ body }: PtxFunction): Instruction[] {
  const all = instructionsIn(body!);
  const settled = settledTests(all);
  const blocks = settled.size > 0 ? ifModelled(() => findBlocks(body!)) : undefined;
  if (!blocks) return [];
  const guardOf = ({ guard }: Instruction) =>
    guard && settled.has(guard.symbol) ? settled.get(guard.symbol) !== guard.negated : undefined;
  const reached = new Set(blocks.slice(0, 1));
  for (const { exit, targets, next } of reached) {
    const isTaken = exit && guardOf(exit);
    for (const block of [...(isTaken === false ? [] : targets), ...(isTaken || !next ? [] : [next])])
      reached.add(block);
  }
  const runs = new Set([...reached].flatMap(({ start, end }) => instructionsIn(body!.slice(start, end))));
  return all.filter((instruction) => !runs.has(instruction) || guardOf(instruction) === false);
}
