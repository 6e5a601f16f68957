// How an instruction becomes steps.
import { type DataType, type Decoded, dataType, type Instruction } from '@asmgold/isa';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Operands } from '../compile/operands.js';
import { firstLane } from '../lanes.js';
import type { Slot } from '../machine/slots.js';
import type { Act, Compiled, Meeting, Transfer, Warp } from '../machine/state.js';
import { NotRunnable } from '../unsupported.js';

export interface Lowering extends Decoded {
  operands: Operands;
  site: number;
  file: string | undefined;
  /** Complete once the kernel is compiled. */
  compiled: ReadonlyMap<PtxSymbol, Compiled>;
}

export type Plan =
  { act: Act } | { meeting: Meeting } | { transfer: Transfer } | { routine: number; operands: number[] };

export type Lower = (lowering: Lowering) => Plan | Plan[];

export const [PRED, B32, B64] = ['pred', 'b32', 'b64'].map(dataType) as [DataType, DataType, DataType];

export const spellingOf = ({ opcode, modifiers }: Instruction): string => [opcode, ...modifiers].join('.');

export const has = ({ instruction }: Decoded, modifier: string): boolean => instruction.modifiers.includes(modifier);

export function required<T>(value: T | undefined | false, why?: string): T {
  if (value === undefined || value === false) throw new NotRunnable(why);
  return value;
}

/** A modifier that we do not know could change anything, so it stops the run. */
export function allowOnly({ semantics }: Decoded, known: string): void {
  const { words, spaces, caching, order, scope, shape, lanes } = semantics;
  const allowed = [...known.split(' '), ...spaces, ...caching, order, scope, shape, `v${lanes}`];
  const unknown = words.find((word) => !allowed.includes(word));
  if (unknown !== undefined) throw new NotRunnable(`.${unknown} is not supported`);
}

/** For a step that takes a register's lanes to be neighbouring words. */
export function wordSlots(slots: Slot[]): Slot[] {
  return required(slots.every(({ storage }) => storage === 32) && slots, 'an operand is not of its size');
}

export function constantOperand({ sources }: Decoded, index: number): number {
  const operand = sources[index];
  return Number(required(operand?.kind === 'integer' && operand.value, 'an operand is not a constant'));
}

export const actorAt = ({ order }: Warp, mask: number, site: number) => ({
  warp: order.id,
  lane: firstLane(mask),
  site,
});

export function illegal(warp: Warp, mask: number, site: number, message: string): never {
  return warp.machine.problems.stop('illegal', message, [actorAt(warp, mask, site)]);
}

export const NOTHING: Plan = { act() {} };
