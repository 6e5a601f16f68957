// Plain loads and stores, of memory and of parameters.
import { type DataType, type Decoded, dataType, semanticsOf } from '@asmgold/isa';
import type { Instruction, Operand } from '@asmgold/ptx';
import type { Access, Term } from '@asmgold/terms';
import { readAddress, readAs, readWhole, widthOf, withBits, writeTo } from './operands.js';
import { WORD_BYTES } from './storage.js';
import type { Thread } from './thread.js';

function shapeOf(thread: Thread, instruction: Instruction): { type: DataType; lanes: number; width: number } {
  const { types, lanes } = semanticsOf(instruction);
  const [type, second] = types;
  if (!type || second || type.width < 8) return thread.refuse('an access has no single type');
  thread.graph.onUse?.('bits, not types', `${instruction.opcode}.${type.name}`);
  return { type, lanes, width: type.width * lanes };
}

function readLanes(thread: Thread, instruction: Instruction): Term[] {
  const { type, lanes, width } = shapeOf(thread, instruction);
  const source = instruction.operands[1]!;
  if (source.kind === 'vector' && source.items.length === lanes)
    return source.items.map((item) => readAs(thread, item, type));
  if (source.kind !== 'vector' && lanes === 1) return [readAs(thread, source, type)];
  const whole = readWhole(thread, source);
  return whole.width === width ? [whole] : thread.refuse('a vector does not fit its type');
}

function writeLanes(thread: Thread, instruction: Instruction, value: Term): void {
  const { type, lanes, width } = shapeOf(thread, instruction);
  const destination = instruction.operands[0]!;
  const fits =
    destination.kind === 'vector'
      ? destination.items.length === lanes
      : lanes === 1 || widthOf(thread, destination) === width;
  if (!fits) thread.refuse('a vector does not fit its type');
  writeTo(thread, destination, value, type.kind === 'signed');
}

function accessOf(thread: Thread, instruction: Instruction, operand: Operand | undefined): Access {
  const { space, lanes } = semanticsOf(instruction);
  if (operand?.kind === 'address' && operand.rest.length > 0)
    thread.refuse('an address has a form that is not modelled');
  const isQualifier = (word: string) => word !== space && word !== `v${lanes}` && word !== 'weak' && !dataType(word);
  thread.step.access = {
    space: space === 'shared::cta' ? 'shared' : (space ?? 'generic'),
    qualifiers: instruction.modifiers.filter(isQualifier).sort().join('.'),
    bytes: shapeOf(thread, instruction).width / 8,
    address: readAddress(thread, operand, space),
    states: thread.program.storage.regionsOf(instruction).map((slot) => thread.read(slot)),
  };
  return thread.step.access;
}

export function runLoad(thread: Thread, { instruction }: Decoded): void {
  const { context, trace, active, line } = thread;
  const { value, isForwarded } = context.memory.load(accessOf(thread, instruction, instruction.operands[1]));
  const loaded = isForwarded ? value : context.reuse(value, active);
  if (!isForwarded) trace.reads.push({ load: loaded, condition: active, line });
  writeLanes(thread, instruction, loaded);
}

export function runStore(thread: Thread, { instruction }: Decoded): void {
  const { context } = thread;
  const stored = context.memory.store(
    accessOf(thread, instruction, instruction.operands[0]),
    readLanes(thread, instruction),
  );
  const state = context.reuse(stored, thread.active);
  for (const slot of thread.program.storage.regionsOf(instruction)) thread.write(slot, state);
}

/** A `.param` variable that is only ever named is a row of registers, so the order of its writes does not matter. */
export function runParameterAccess(thread: Thread, { instruction }: Decoded): void {
  const isLoad = instruction.opcode === 'ld';
  const slots = thread.program.storage.wordsAccessed(instruction)!;
  const words = slots.map((slot) => thread.read(slot));
  const { offset } = instruction.operands[isLoad ? 1 : 0] as Extract<Operand, { kind: 'address' }>;
  const from = (Number(offset) % WORD_BYTES) * 8;
  if (isLoad) {
    writeLanes(
      thread,
      instruction,
      thread.builder.extract(thread.builder.concat(words), from, shapeOf(thread, instruction).width),
    );
    return;
  }
  const whole = withBits(
    thread,
    thread.builder.concat(words),
    from,
    thread.builder.concat(readLanes(thread, instruction)),
  );
  for (const [index, slot] of slots.entries())
    thread.write(slot, thread.builder.extract(whole, index * WORD_BYTES * 8, words[index]!.width));
}
