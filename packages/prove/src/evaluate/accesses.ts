// Plain loads and stores, of memory and of parameters.
import { cached } from '@asmgold/base';
import { alignmentOf, type DataType, type Decoded, decode, type Semantics } from '@asmgold/isa';
import type { Instruction, Operand } from '@asmgold/ptx';
import { type Access, maxOf, resize, type Term } from '@asmgold/terms';
import { spaceOf } from '../ground/accesses.js';
import { addressOf, parameterWord } from './inputs.js';
import { noteUntyped, readAddress, readAs, readWhole, widthOf, withBits, writeTo } from './operands.js';
import { LOCAL, sizeOf, WORD_BYTES } from './storage.js';
import type { Thread } from './thread.js';

function shapeOf(thread: Thread, instruction: Instruction): { type: DataType; lanes: number; width: number } {
  const { semantics } = decode(instruction);
  const { types, lanes } = semantics;
  const type = types[0];
  if (!type || types.length > 1 || type.width < 8) return thread.refuse('an access has no single type');
  noteUntyped(thread, semantics);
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

/** Beyond this, a generic address might have left the window of its variable's space. */
const NEAR_ITS_VARIABLE = 1n << 20n;

/** The same access in the space that its generic address was made from, where that is a variable's plus a small offset. */
function resolved({ graph, context, builder }: Thread, address: Term): Pick<Access, 'space' | 'address'> | undefined {
  for (const space of context.ground.accesses.resolved) {
    const inSpace = builder.convertAddress('from generic', space, address);
    for (const variable of context.memory.variablesIn(space)) {
      const offset = builder.integer('sub', inSpace, builder.resize(variable, address.width));
      if (maxOf(offset) < NEAR_ITS_VARIABLE) return { space, address: resize(graph, inSpace, variable.width) };
    }
  }
  return undefined;
}

const qualifiers = new WeakMap<Semantics, string>();

function accessOf(thread: Thread, { instruction, semantics }: Decoded, operand: Operand | undefined): Access {
  if (operand?.kind === 'address' && operand.rest.length > 0)
    thread.refuse('an address has a form that is not modelled');
  const written = readAddress(thread, operand, semantics.space);
  const { space, address } = (semantics.space ? undefined : resolved(thread, written)) ?? {
    space: spaceOf(semantics),
    address: written,
  };
  thread.step.access = {
    space,
    qualifiers: cached(qualifiers, semantics, () => semantics.caching.toSorted().join('.')),
    bytes: shapeOf(thread, instruction).width / 8,
    address,
    states: thread.program.storage.regionsOf(space).map((slot) => thread.read(slot)),
  };
  return thread.step.access;
}

/** Lowest first. */
function piecesOf(thread: Thread, { instruction }: Decoded, access: Access): Access[] {
  const { builder, context, trace, active, line } = thread;
  const { address, space } = access;
  const bytes = context.ground.accesses.pieces.get(space) ?? access.bytes;
  if (bytes >= access.bytes) return [access];
  const isPastCall = thread.program.storage.pastCalls.has(instruction);
  trace.wideAccesses.push({ address, bytes: access.bytes, condition: active, isPastCall, line });
  return Array.from({ length: access.bytes / bytes }, (_, index) => ({
    ...access,
    bytes,
    address: builder.integer('add', address, builder.constant(address.width, BigInt(index * bytes))),
  }));
}

/** What lies at a constant place in a kernel's parameter, whose address was taken. */
function fixedParameterAt({ program, context, builder, graph }: Thread, access: Access): Term | undefined {
  if (!access.space.startsWith('param') || access.states.length > 0) return undefined;
  const { fn, storage } = program;
  const { base, offset, bytes } = context.memory.locate(access);
  const position = fn.parameters.findIndex((it) => addressOf(graph, context.memory, it, context.keyOf(it)) === base);
  const symbol = fn.parameters[position];
  const slots = symbol && storage.slotsOf(symbol);
  if (!slots || offset < 0 || offset % bytes !== 0 || offset + bytes > sizeOf(symbol.declaration!)!) return undefined;
  if (alignmentOf(symbol.declaration!) < bytes) return undefined;
  const first = Math.floor(offset / WORD_BYTES);
  const words = slots
    .slice(first, Math.ceil((offset + bytes) / WORD_BYTES))
    .map((slot, index) => parameterWord(graph, position, first + index, storage.widths[slot]!));
  return builder.extract(builder.concat(words), (offset % WORD_BYTES) * 8, bytes * 8);
}

/** What nothing writes has one value throughout, but whether it is read at all may depend on the calls before. */
function readOf(thread: Thread, { instruction }: Decoded, access: Access, loaded: Term): Term {
  if (access.states.length > 0 || !thread.program.storage.pastCalls.has(instruction)) return loaded;
  const { value, isForwarded } = thread.context.memory.load({ ...access, states: [thread.read(LOCAL)] });
  return isForwarded ? thread.refuse('a constant has the address of a local variable') : value;
}

export function runLoad(thread: Thread, decoded: Decoded): void {
  const { context, trace, active, line } = thread;
  const values = piecesOf(thread, decoded, accessOf(thread, decoded, decoded.sources[0])).map((piece) => {
    const parameter = fixedParameterAt(thread, piece);
    if (parameter) return parameter;
    const { value, isForwarded } = context.memory.load(piece);
    const loaded = isForwarded ? value : context.reuse(value, active);
    if (!isForwarded)
      trace.reads.push({ value: loaded, load: readOf(thread, decoded, piece, loaded), condition: active, line });
    return loaded;
  });
  writeLanes(thread, decoded.instruction, thread.builder.concat(values));
}

export function runStore(thread: Thread, decoded: Decoded): void {
  const { context, builder } = thread;
  const access = accessOf(thread, decoded, decoded.sources[0]);
  const lanes = readLanes(thread, decoded.instruction);
  let { states } = access;
  piecesOf(thread, decoded, access).forEach((piece, index) => {
    const width = 8 * piece.bytes;
    const values = piece === access ? lanes : [builder.extract(builder.concat(lanes), index * width, width)];
    const state = context.reuse(context.memory.store(piece, values, states), thread.active);
    states = states.map(() => state);
  });
  for (const slot of thread.program.storage.regionsOf(access.space)) thread.write(slot, states[0]!);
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
