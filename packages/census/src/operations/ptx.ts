import { cached } from '@asmgold/base';
import { type Semantics, semanticsOf } from '@asmgold/isa';
import type { Instruction, PtxFunction } from '@asmgold/ptx';
import { instructionsOf } from '../code.js';
import { type Occurrence, type Operation, TENSOR_PRODUCT } from './operation.js';

const ACCESSES = new Set(['load', 'store', 'atomic']);

/** A matrix moves in whole registers, whatever its type. */
function bitsMoved(instruction: Instruction, { category, types, lanes }: Semantics): number | undefined {
  if (!ACCESSES.has(category)) return undefined;
  if (!instruction.opcode.endsWith('matrix')) return types[0] && types[0].width * lanes;
  const registers = instruction.operands.find((operand) => operand.kind === 'vector');
  return 32 * (registers && 'items' in registers ? registers.items.length : 1);
}

// Instructions that are spelled alike share their semantics.
const known = new WeakMap<Semantics, Operation>();

export function ptxOperation(instruction: Instruction): Operation {
  const semantics = semanticsOf(instruction);
  return cached(known, semantics, () => {
    const { opcode: name, modifiers } = instruction;
    const form = [name, ...modifiers].join('.');
    const bits = bitsMoved(instruction, semantics);
    return { name, modifiers, attributes: [], bits, form, isTensorProduct: TENSOR_PRODUCT.test(form) };
  });
}

export const ptxOperations = (fn: PtxFunction): Occurrence[] =>
  instructionsOf(fn).map((instruction) => ({ operation: ptxOperation(instruction), line: instruction.line }));
