import { cached } from '@asmgold/base';
import { type Category, type Semantics, semanticsOf } from '@asmgold/isa';
import type { Instruction, PtxFunction } from '@asmgold/ptx';
import { instructionsOf } from '../code.js';
import type { Occurrence, Operation } from './operation.js';

export const movesMatrix = ({ routine }: Semantics) => routine === 'load matrix' || routine === 'store matrix';

const ACCESSES = new Set<Category>(['load', 'store', 'atomic']);

/** A matrix moves in whole registers, whatever its type. */
function bitsMoved(instruction: Instruction, semantics: Semantics): number | undefined {
  const { category, types, lanes } = semantics;
  if (!ACCESSES.has(category)) return undefined;
  if (!movesMatrix(semantics)) return types[0] && types[0].width * lanes;
  const registers = instruction.operands.find((operand) => operand.kind === 'vector');
  return 32 * (registers && 'items' in registers ? registers.items.length : 1);
}

// A module's instructions that are spelled alike share their modifiers.
const known = new WeakMap<Instruction['modifiers'], Operation>();

export function ptxOperation(instruction: Instruction): Operation {
  return cached(known, instruction.modifiers, () => {
    const semantics = semanticsOf(instruction);
    const { opcode: name, modifiers } = instruction;
    const form = [name, ...modifiers].join('.');
    const bits = bitsMoved(instruction, semantics);
    return { name, modifiers, attributes: [], bits, form, isTensorProduct: semantics.entry.multiplies === true };
  });
}

export const ptxOperations = (fn: PtxFunction): Occurrence[] =>
  instructionsOf(fn).map((instruction) => ({ operation: ptxOperation(instruction), line: instruction.line }));
