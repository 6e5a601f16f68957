// Instructions that we do not look into. All that we use is that the same instruction on the same
// values does the same thing, and what the instruction table says of its order.
import { cached } from '@asmgold/base';
import { type DataType, type Decoded, dataType, decode, operandType, type Semantics, semanticsOf } from '@asmgold/isa';
import { type Directive, type Instruction, type Operand, printStatement } from '@asmgold/ptx';
import type { Term } from '@asmgold/terms';
import { isAtomic, mayHaveScope, type Ordering, scopeOf, unscopedSpelling } from '../ground/ordering.js';
import { readAddress, readAs, readWhole, widthOf, writeTo } from './operands.js';
import { CARRY } from './storage.js';
import type { Thread } from './thread.js';

const spellings = new WeakMap<Ordering, WeakMap<Semantics, string>>();

function spellingOf(instruction: Instruction, ordering: Ordering): string {
  const { semantics } = decode(instruction);
  // That of a load depends on its destination too.
  if (instruction.opcode === 'ld') return spell(instruction, ordering);
  const known = cached(spellings, ordering, () => new WeakMap<Semantics, string>());
  return cached(known, semantics, () => spell(instruction, ordering));
}

/** One spelling for instructions that the PTX ISA defines to be the same. */
function spell(instruction: Instruction, { joinsReductions, unscoped }: Ordering): string {
  const semantics = semanticsOf(instruction);
  const { opcode, category } = semantics;
  const modifiers = instruction.modifiers.map((word) => (word === 'shared::cta' ? 'shared' : word));
  // A vector register takes each lane extended by the type's sign, which the spelling then has to keep.
  if (mayHaveScope(semantics) && (opcode !== 'ld' || allowsWiderRegister(instruction, 0))) {
    const spelling = unscopedSpelling(semantics, joinsReductions);
    const scope = scopeOf(semantics);
    return scope === undefined ? spelling : `${spelling} ${unscoped.has(spelling) ? 'scoped' : scope}`;
  }
  if (category === 'barrier' && opcode !== 'mbarrier' && !modifiers.includes('warp')) {
    const words = [...modifiers.filter((word) => word !== 'cta'), ...(opcode === 'bar' ? ['aligned'] : [])];
    return ['barrier', ...words.sort()].join('.');
  }
  return [opcode, ...modifiers].join('.');
}

export function directiveText(thread: Thread, directive: Directive): string {
  const tokens = printStatement({ ...directive, label: undefined });
  return tokens.map((token) => (token.kind === 'symbol' ? thread.context.keyOf(token.symbol) : token.text)).join('');
}

/** `ld`, `st` and `cvt` use only as much of a scalar register as their type says. */
function allowsWiderRegister(instruction: Instruction, index: number): boolean {
  const { opcode, operands } = instruction;
  if (opcode !== 'ld' && opcode !== 'st' && opcode !== 'cvt') return false;
  return semanticsOf(instruction).lanes === 1 || operands[index]?.kind === 'vector';
}

/** Spaces are named in the order of their addresses. Where there are not as many of each, we do not know whose is which. */
function spaceOfAddress(instruction: Instruction, address: Operand): string | undefined {
  const { spaces, writes } = semanticsOf(instruction);
  const addresses = instruction.operands.filter(({ kind }) => kind === 'address');
  if (spaces.length === 0) return undefined;
  const isTracked = writes !== 'any' && spaces.length === addresses.length && new Set(addresses).size === spaces.length;
  return isTracked ? spaces[addresses.indexOf(address)] : 'untracked';
}

/** Adds the values of an operand to `values`, and gives its shape: whatever else tells it from another. */
function readOperand(
  thread: Thread,
  instruction: Instruction,
  operand: Operand,
  type: DataType | undefined,
  values: Term[],
): string {
  const readAll = (items: readonly Operand[], as: DataType | undefined) =>
    items.map((item) => readOperand(thread, instruction, item, as, values)).join(',');
  const { program } = thread;
  if (operand.kind === 'sink') return '_';
  if (operand.kind === 'other') return `${operand.text}(${readAll(operand.items, undefined)})`;
  if ('items' in operand) return `${operand.kind}(${readAll(operand.items, type)})`;
  if (operand.kind === 'address') {
    values.push(readAddress(thread, operand, spaceOfAddress(instruction, operand)));
    return `[${readAll(operand.rest, undefined)}]`;
  }
  if (operand.kind === 'name' && instruction.opcode === 'call') {
    const directive = program.directives.get(operand.symbol);
    if (directive) return directiveText(thread, directive);
    const words = operand.symbol.kind === 'variable' ? program.storage.slotsOf(operand.symbol) : undefined;
    for (const slot of words ?? []) values.push(thread.read(slot));
    if (words) return `param ${words.length} align ${operand.symbol.declaration!.align}`;
  }
  // The sizes of a copy have no type in its spelling.
  const isSize =
    instruction.opcode === 'cp' && operand.kind === 'integer' && operand.value === BigInt.asUintN(31, operand.value);
  const takesLowBits = type && allowsWiderRegister(instruction, 1);
  values.push(
    takesLowBits ? readAs(thread, operand, type) : readWhole(thread, operand, isSize ? dataType('u32') : type),
  );
  return '';
}

interface Output {
  width: number;
  write(value: Term): void;
}

function outputsOf(thread: Thread, instruction: Instruction, operand: Operand): Output[] {
  if ('items' in operand && operand.kind !== 'other')
    return operand.items.flatMap((item) => outputsOf(thread, instruction, item));
  const { storage } = thread.program;
  if (operand.kind === 'name' && operand.symbol.kind !== 'register' && instruction.opcode === 'call') {
    const slots = storage.slotsOf(operand.symbol) ?? thread.refuse(`the result ${operand.symbol.name} is not modelled`);
    return slots.map((slot) => ({ width: storage.widths[slot]!, write: (value) => thread.write(slot, value) }));
  }
  const type = allowsWiderRegister(instruction, 0) ? operandType(instruction, 0) : undefined;
  return [
    {
      width: type?.width ?? widthOf(thread, operand),
      write: (value) => writeTo(thread, operand, value, type?.kind === 'signed'),
    },
  ];
}

/** A call's result in a `.param` that is not held in slots is found again by its address. */
function returnsInMemory({ program }: Thread, { opcode, operands: [results] }: Instruction): boolean {
  if (opcode !== 'call' || results?.kind !== 'list') return false;
  return results.items.every((item) => item.kind === 'name' && program.storage.slotsOf(item.symbol) === undefined);
}

/** An instruction with its operands read and its destinations found. */
function dissect(thread: Thread, instruction: Instruction): { name: string; values: Term[]; outputs: Output[] } {
  const { operands } = instruction;
  const { writes, readsCarry, writesCarry } = semanticsOf(instruction);
  const values: Term[] = [];
  const hasOutputs = decode(instruction).destination !== undefined && !returnsInMemory(thread, instruction);
  const outputs = hasOutputs ? outputsOf(thread, instruction, operands[0]!) : [];
  const shapes = operands.map((operand, index) =>
    index === 0 && hasOutputs && writes === 'first'
      ? ''
      : readOperand(thread, instruction, operand, operandType(instruction, index), values),
  );
  if (writes === 'any') {
    const registers = decode(instruction).writes;
    for (const symbol of registers) outputs.push(...outputsOf(thread, instruction, { kind: 'name', symbol }));
    // A register that is named twice holds whichever of the two results is really written.
    shapes.push(String(registers.map((symbol) => registers.indexOf(symbol))));
  }
  const touchesCarry = thread.program.storage.touchesCarry(instruction);
  if (readsCarry || touchesCarry) values.push(thread.read(CARRY));
  if (writesCarry || touchesCarry) outputs.push({ width: 1, write: (value) => thread.write(CARRY, value) });
  const { ordering } = thread.context.ground;
  // An atomic does the same whether or not it has a place for its result.
  if (ordering.joinsReductions && isAtomic(semanticsOf(instruction)))
    return {
      name: `${spellingOf(instruction, ordering)} ${shapes.slice(Number(hasOutputs)).join(';')}`,
      values,
      outputs,
    };
  const isSimple = outputs.length === 1 && shapes.every((shape) => shape === '');
  const form = isSimple ? ` ${outputs[0]!.width}` : ` ${outputs.map(({ width }) => width)} = ${shapes.join(';')}`;
  return { name: spellingOf(instruction, ordering) + form, values, outputs };
}

function deliver({ graph }: Thread, source: Term, outputs: readonly Output[]): void {
  const args = [source];
  outputs.forEach(({ width, write }, index) => {
    if (width > 0) write(graph.term('result', width, args, { name: String(index) }));
  });
}

export function runOpaque(thread: Thread, { instruction }: Decoded): void {
  const { name, values, outputs } = dissect(thread, instruction);
  const only = outputs[0];
  if (outputs.length === 1 && only!.width > 0) only!.write(thread.graph.apply('opaque', only!.width, values, name));
  else deliver(thread, thread.graph.term('opaque', 0, values, { name }), outputs);
}

export function runEffect(thread: Thread, { instruction, semantics }: Decoded): void {
  const { graph, program } = thread;
  const { name, values, outputs } = dissect(thread, instruction);
  if (instruction.opcode === 'call') graph.onUse?.('calls', instruction);
  const effect = thread.effect(name, values, semantics.effect === 'convergent');
  deliver(thread, effect, outputs);
  // What a register holds after the wait is not what a copy made before it holds.
  for (const slot of program.storage.awaitedBy(instruction)) {
    thread.write(
      slot,
      graph.term('opaque', program.storage.widths[slot]!, [effect, thread.read(slot)], { name: 'after the wait' }),
    );
  }
}
