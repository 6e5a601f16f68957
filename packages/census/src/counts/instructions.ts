import { groupBy } from '@asmgold/base';
import { type Semantics, semanticsOf } from '@asmgold/isa';
import type { Instruction } from '@asmgold/ptx';
import type { Operation } from '../operations/operation.js';
import { ptxOperation } from '../operations/ptx.js';
import { type Census, type Tally, tally } from './census.js';

const ORDERS = ['relaxed', 'acquire', 'release'];
const UPDATE = /^(?:add|and|cas|dec|exch|inc|max|min|or|xor)$/;

/** A load's `param::entry` and `shared::cta` are what the bare words mean. */
function place({ space = 'generic' }: Semantics, { name, bits }: Operation): string {
  const words = [space.replace(/::(?!cluster).*/, ''), bits && `${bits}-bit`, name.endsWith('matrix') && 'matrix'];
  return words.filter(Boolean).join(' ');
}

function atomicLabel(semantics: Semantics, operation: Operation): string | false {
  const { category } = semantics;
  const { name, modifiers } = operation;
  if (category === 'atomic') return `${place(semantics, operation)} ${modifiers.find((it) => UPDATE.test(it)) ?? name}`;
  const isOrdered = (category === 'load' || category === 'store') && modifiers.some((it) => ORDERS.includes(it));
  return isOrdered && `${place(semantics, operation)} ${category}`;
}

function callLabel({ operands }: Instruction): string {
  const target = operands.find(({ kind }) => kind === 'name');
  return target?.kind === 'name' && target.symbol.kind === 'register' ? 'indirect' : 'direct';
}

/** The loads and stores alone. Reading a parameter is no memory traffic, and compilers do it in many ways. */
export function countTraffic(instructions: readonly Instruction[]): Tally {
  return tally(instructions, (instruction) => {
    const semantics = semanticsOf(instruction);
    const { category, space } = semantics;
    const isTraffic = (category === 'load' || category === 'store') && !space?.startsWith('param');
    return isTraffic && `${category} ${place(semantics, ptxOperation(instruction))}`;
  });
}

/** What can be counted with no regard to order. */
export function countInstructions(instructions: readonly Instruction[]): Census {
  const spellings = [...groupBy(instructions, semanticsOf)];
  const by = (label: (semantics: Semantics, operation: Operation) => string | false) =>
    tally(
      spellings,
      ([semantics, [first]]) => label(semantics, ptxOperation(first!)),
      ([, { length }]) => length,
    );
  const places = (category: string) => by((it, operation) => it.category === category && place(it, operation));
  const forms = (category: string) => by((it, { form }) => it.category === category && form);
  return {
    instructions: instructions.length,
    classes: by(({ category }) => category),
    loads: places('load'),
    stores: places('store'),
    volatile: by(
      (it, operation) => operation.modifiers.includes('volatile') && `${place(it, operation)} ${it.category}`,
    ),
    atomics: by(atomicLabel),
    barriers: forms('barrier'),
    divisions: forms('division'),
    calls: tally(instructions, (instruction) => instruction.opcode === 'call' && callLabel(instruction)),
    tensorCore: forms('tensor'),
    asyncCopies: forms('async-copy'),
  };
}
