// Reads operands as terms, and writes terms to them.
import { cached } from '@asmgold/base';
import { type DataType, dataType, literalBits, type Semantics } from '@asmgold/isa';
import type { Operand } from '@asmgold/ptx';
import type { Term } from '@asmgold/terms';
import { conditionOf, predicate } from '@asmgold/terms';
import { addressOf, SHARED_ADDRESS_WIDTH, specialRegister } from './inputs.js';
import type { Thread } from './thread.js';

type Name = Extract<Operand, { kind: 'name' }>;

const typedOpcodes = new WeakMap<Semantics, string>();

/** Says that an instruction was taken to move bits, whatever its type. */
export function noteUntyped({ graph }: Thread, semantics: Semantics): void {
  const typedOpcode = () => `${semantics.opcode}.${semantics.types[0]!.name}`;
  graph.onUse?.('bits, not types', cached(typedOpcodes, semantics, typedOpcode));
}

/** A whole register, as nearly every operand is. */
const isRegister = (operand: Operand): operand is Name & { negated?: false; selector?: undefined } =>
  operand.kind === 'name' && operand.symbol.kind === 'register' && operand.selector === undefined && !operand.negated;

export function withBits(thread: Thread, whole: Term, from: number, piece: Term): Term {
  const end = from + piece.width;
  const below = from > 0 ? [thread.builder.extract(whole, 0, from)] : [];
  const above = end < whole.width ? [thread.builder.extract(whole, end, whole.width - end)] : [];
  return thread.builder.concat([...below, piece, ...above]);
}

/** Where `v.x` lies in a vector register. */
function laneOf({ symbol, selector }: Name): { from: number; width: number } | undefined {
  const lane = selector?.length === 1 ? Math.max('xyzw'.indexOf(selector), 'rgba'.indexOf(selector)) : -1;
  const { declaration } = symbol;
  if (declaration === undefined || lane < 0 || lane >= declaration.lanes) return undefined;
  const { width } = dataType(declaration.type)!;
  return { from: lane * width, width };
}

function readName(thread: Thread, name: Name): Term {
  const { graph, context, program } = thread;
  const { symbol } = name;
  if (symbol.kind === 'label') return thread.refuse('a label is used as a value');
  if (symbol.kind !== 'register') {
    if (name.negated || name.selector) return thread.refuse(`this use of ${symbol.name} is not modelled`);
    return addressOf(graph, context.memory, symbol, context.keyOf(symbol));
  }
  let value = thread.read(program.storage.slotOf(symbol));
  const lane = laneOf(name);
  if (lane) value = thread.builder.extract(value, lane.from, lane.width);
  else if (name.selector) value = graph.term('opaque', value.width, [value], { name: `.${name.selector}` });
  if (!name.negated) return value;
  if (value.width !== 1) return thread.refuse(`${symbol.name} is not a predicate`);
  return predicate(graph, graph.conditions.not(conditionOf(graph, value)));
}

function displaced({ graph }: Thread, base: Term, offset: bigint): Term {
  return offset === 0n ? base : graph.apply('add', base.width, [base, graph.constant(base.width, offset)]);
}

/** `tile[3]`, as the variable's address and an offset. In an array of vectors, ptxas counts scalars, against the manual. */
function elementAddress(operand: Operand): Operand | undefined {
  const [base, index] = operand.kind === 'other' && operand.text === '{}[{}]' ? operand.items : [];
  const declaration = base?.kind === 'name' && base.symbol.kind === 'variable' ? base.symbol.declaration : undefined;
  const width = declaration?.lanes === 1 ? dataType(declaration.type)?.width : undefined;
  if (width === undefined || index?.kind !== 'integer') return undefined;
  return { kind: 'offset', base: base!, offset: (index.value * BigInt(width)) / 8n };
}

const typed = ({ builder }: Thread, value: Term, type: DataType | undefined) =>
  builder.resize(value, type?.width ?? value.width);

/** A register comes at its own width; anything else takes the width of `type`, where that is known. */
function readScalar(thread: Thread, operand: Operand, type: DataType | undefined): Term {
  const { graph } = thread;
  switch (operand.kind) {
    case 'name':
      return operand.symbol.kind === 'register'
        ? readName(thread, operand)
        : typed(thread, readName(thread, operand), type);
    case 'special':
      return typed(thread, specialRegister(graph, operand.name, thread.context.ground.block), type);
    case 'offset':
      return displaced(thread, readScalar(thread, operand.base, type), operand.offset);
    case 'integer':
    case 'float': {
      const bits = literalBits(operand, type);
      if (bits !== undefined) return graph.constant(type!.width, bits);
      if (operand.kind === 'float' && type === undefined) return graph.constant(operand.width, operand.bits);
      const spelling = operand.kind === 'float' ? `${operand.bits}/${operand.width}` : operand.value;
      return graph.input(`literal ${spelling} as ${type?.name}`, type?.width ?? 64);
    }
    default:
      return readScalar(
        thread,
        elementAddress(operand) ?? thread.refuse('an operand has a form that is not modelled'),
        type,
      );
  }
}

/** As wide as it comes; see `readAs` for the value at a type. */
export function readWhole(thread: Thread, operand: Operand, type?: DataType): Term {
  const value = isRegister(operand)
    ? thread.read(thread.program.storage.slotOf(operand.symbol))
    : readScalar(thread, operand, type);
  thread.step.operands.push(value);
  return value;
}

const readPacked = (thread: Thread, items: readonly Operand[], type: DataType): Term =>
  thread.builder.concat(items.map((item) => readAs(thread, item, type)));

/** A wider register gives its low bits. A vector gives its items, packed. */
export function readAs(thread: Thread, operand: Operand | undefined, type: DataType | undefined): Term {
  if (operand === undefined || type === undefined)
    return thread.refuse('an instruction has operands that are not modelled');
  if (operand.kind === 'vector') return readPacked(thread, operand.items, type);
  const value = readWhole(thread, operand, type);
  if (value.width === type.width) return value;
  return value.width < type.width
    ? thread.refuse('a register is narrower than its instruction')
    : thread.builder.resize(value, type.width);
}

const SPACES_OF_VARIABLES = ['global', 'shared', 'local', 'const'] as const;

export function readAddress(thread: Thread, operand: Operand | undefined, space: string | undefined): Term {
  if (operand?.kind !== 'address') return thread.refuse('an access has no address');
  let base = operand.base ? readScalar(thread, operand.base, undefined) : thread.graph.constant(64, 0n);
  if (space?.startsWith('shared')) {
    thread.graph.onUse?.('shared addresses', base.width);
    base = thread.builder.resize(base, SHARED_ADDRESS_WIDTH);
  }
  // Where an access names no space, a variable stands for its generic address, which `mov` does not give.
  const symbol = operand.base?.kind === 'name' ? operand.base.symbol : undefined;
  if (space === undefined && symbol && symbol.kind !== 'register') {
    const home = SPACES_OF_VARIABLES.find((each) => each === symbol.declaration?.space);
    base = home
      ? thread.builder.convertAddress('to generic', home, thread.builder.resize(base, 64))
      : thread.graph.term('opaque', 64, [base], { name: 'generic' });
  }
  const address = displaced(thread, base, operand.offset);
  thread.step.operands.push(address);
  return address;
}

function slotWritten(thread: Thread, operand: Operand): number {
  if (operand.kind !== 'name' || operand.symbol.kind !== 'register' || operand.negated) {
    return thread.refuse('a destination is not a register');
  }
  return thread.program.storage.slotOf(operand.symbol);
}

/** How many bits an operand takes when it is written; 0 for `_`. */
export function widthOf(thread: Thread, operand: Operand): number {
  if (operand.kind === 'sink') return 0;
  const slot = slotWritten(thread, operand);
  return laneOf(operand as Name)?.width ?? thread.program.storage.widths[slot]!;
}

/** A wider register takes the value extended. A vector takes it in equal pieces. */
export function writeTo(thread: Thread, operand: Operand, value: Term, withSign = false): void {
  if (operand.kind === 'vector') {
    const width = value.width / operand.items.length;
    if (!Number.isInteger(width)) thread.refuse('a vector does not fit its type');
    for (let index = 0; index < operand.items.length; index++)
      writeTo(thread, operand.items[index]!, thread.builder.extract(value, index * width, width), withSign);
    return;
  }
  if (operand.kind === 'sink') return;
  const slot = slotWritten(thread, operand);
  const name = operand as Name;
  const lane = name.selector === undefined ? undefined : laneOf(name);
  const width = lane?.width ?? thread.program.storage.widths[slot]!;
  if (width < value.width) thread.refuse('a register is narrower than its instruction');
  const extended = width === value.width ? value : thread.builder.resize(value, width, withSign);
  if (lane) thread.write(slot, withBits(thread, thread.read(slot), lane.from, extended));
  // A video instruction merges its result into part of the register.
  else if (name.selector)
    thread.write(
      slot,
      thread.graph.term('opaque', width, [thread.read(slot), extended], { name: `.${name.selector}=` }),
    );
  else thread.write(slot, extended);
}
