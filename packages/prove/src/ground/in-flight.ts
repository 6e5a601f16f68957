// Which registers an asynchronous instruction may still be using, at each write.
//
//   wgmma.mma_async {d}, {a}, …;  wgmma.commit_group       a and d are in flight, one group old
//   wgmma.wait_group 1                                     they still are, as one group may be pending
//   mov.b32 a, 0                                           disturbs the multiplication
import { append } from '@asmgold/base';
import { type Block, successorsOf } from '@asmgold/ir';
import { type Decoded, forEachName } from '@asmgold/isa';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

/** For each instruction that may be running, the fewest groups that have been committed since it was issued. */
type Running = Map<Decoded, number>;

/** Of `wgmma`, these are its fragments. Its descriptors are read as it is issued. */
export function registersInUse({ instruction: { opcode, operands } }: Decoded): PtxSymbol[] {
  const registers: PtxSymbol[] = [];
  for (const operand of operands) {
    if (operand.kind === 'address' || (operand.kind !== 'vector' && opcode === 'wgmma')) continue;
    forEachName(operand, ({ symbol }) => symbol.kind === 'register' && registers.push(symbol));
  }
  return registers;
}

/** A callee may hold the wait. */
const mayWait = ({ semantics }: Decoded) => semantics.waits || semantics.opcode === 'call';

function advance(running: Running, decoded: Decoded): void {
  const { instruction, semantics, sources } = decoded;
  const { opcode, words } = semantics;
  if (semantics.asynchronous) running.set(decoded, 0);
  if (instruction.guard || (opcode !== 'wgmma' && !semantics.waits)) return;
  const pending = words.includes('wait_group') && sources[0]?.kind === 'integer' ? sources[0].value : undefined;
  for (const [each, age] of running) {
    if (each.semantics.opcode !== opcode) continue;
    const hasEnded = pending === undefined ? words.includes(`wait::${each.semantics.words[0]}`) : age > pending;
    if (hasEnded) running.delete(each);
    else if (words.includes('commit_group')) running.set(each, age + 1);
  }
}

/** True when `into` changed. */
function merge(into: Running, from: Running): boolean {
  const younger = [...from].filter(([each, age]) => age < (into.get(each) ?? Number.POSITIVE_INFINITY));
  for (const [each, age] of younger) into.set(each, age);
  return younger.length > 0;
}

export interface Flights {
  /** The instructions that may write a register in flight, with those registers. */
  disturbances: Map<Instruction, PtxSymbol[]>;
  /** The registers that may be in flight as each wait begins. */
  atWaits: Map<Instruction, PtxSymbol[]>;
}

export function findFlights(code: Code): Flights {
  const atWaits = new Map<Instruction, PtxSymbol[]>();
  const disturbances = new Map<Instruction, PtxSymbol[]>();
  const users = new Map<PtxSymbol, Decoded[]>();
  for (const decoded of code.select(({ asynchronous }) => asynchronous))
    for (const register of registersInUse(decoded)) append(users, register, decoded);
  if (users.size === 0) return { disturbances, atWaits };

  // Multiplications may follow one another into one accumulator.
  const accumulates = ({ semantics, writes }: Decoded, register: PtxSymbol) =>
    semantics.writes === 'accumulator' && writes.includes(register);
  const arriving = new Map([...code.blocks.keys()].map((block): [Block, Running] => [block, new Map()]));
  const stale = new Set(arriving.keys());
  for (const block of stale) {
    stale.delete(block);
    const running = new Map(arriving.get(block));
    for (const decoded of code.blocks.get(block)!) {
      const isInFlight = (register: PtxSymbol) =>
        users
          .get(register)
          ?.some((user) => running.has(user) && !(accumulates(user, register) && accumulates(decoded, register)));
      const disturbed = running.size === 0 ? [] : decoded.writes.filter(isInFlight);
      if (disturbed.length > 0) disturbances.set(decoded.instruction, disturbed);
      if (mayWait(decoded)) atWaits.set(decoded.instruction, [...new Set([...running.keys()].flatMap(registersInUse))]);
      advance(running, decoded);
    }
    for (const successor of successorsOf(block)) if (merge(arriving.get(successor)!, running)) stale.add(successor);
  }
  return { disturbances, atWaits };
}
