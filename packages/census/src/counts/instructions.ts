import { groupBy } from '@asmgold/base';
import { type Category, decode, type Semantics, semanticsOf } from '@asmgold/isa';
import type { Instruction } from '@asmgold/ptx';
import type { Operation } from '../operations/operation.js';
import { movesMatrix, ptxOperation } from '../operations/ptx.js';
import { type Census, type Tally, tally } from './census.js';

/** A load's `param::entry` and `shared::cta` are what the bare words mean. */
function place(semantics: Semantics, { bits }: Operation): string {
  const { space = 'generic' } = semantics;
  const words = [space.replace(/::(?!cluster).*/, ''), bits && `${bits}-bit`, movesMatrix(semantics) && 'matrix'];
  return words.filter(Boolean).join(' ');
}

function atomicLabel(semantics: Semantics, operation: Operation): string | false {
  const { category, opcode, order = 'weak', update } = semantics;
  if (category === 'atomic') return `${place(semantics, operation)} ${update ?? opcode}`;
  const isOrdered = (category === 'load' || category === 'store') && order !== 'weak' && order !== 'volatile';
  return isOrdered && `${place(semantics, operation)} ${category}`;
}

function callLabel(instruction: Instruction): string {
  const [target] = decode(instruction).sources;
  return target?.kind === 'name' && target.symbol.kind === 'register' ? 'indirect' : 'direct';
}

/** Counts under labels that depend on the spelling alone. */
function tallyBySpelling(instructions: readonly Instruction[]) {
  const groups = [...groupBy(instructions, semanticsOf).values()];
  return (label: (semantics: Semantics, operation: Operation) => string | false): Tally =>
    tally(
      groups,
      (group) => label(semanticsOf(group[0]!), ptxOperation(group[0]!)),
      ({ length }) => length,
    );
}

/** The loads and stores alone. Reading a parameter is no memory traffic, and compilers do it in many ways. */
export function countTraffic(instructions: readonly Instruction[]): Tally {
  return tallyBySpelling(instructions)((semantics, operation) => {
    const { category, space } = semantics;
    const isTraffic = (category === 'load' || category === 'store') && !space?.startsWith('param');
    return isTraffic && `${category} ${place(semantics, operation)}`;
  });
}

/** What can be counted with no regard to order. */
export function countInstructions(instructions: readonly Instruction[]): Census {
  const by = tallyBySpelling(instructions);
  const places = (category: Category) => by((it, operation) => it.category === category && place(it, operation));
  const forms = (category: Category) => by((it, { form }) => it.category === category && form);
  return {
    instructions: instructions.length,
    classes: by(({ category }) => category),
    loads: places('load'),
    stores: places('store'),
    volatile: by((it, operation) => it.order === 'volatile' && `${place(it, operation)} ${it.category}`),
    atomics: by(atomicLabel),
    barriers: forms('barrier'),
    divisions: forms('division'),
    calls: tally(
      instructions.filter(({ opcode }) => opcode === 'call'),
      callLabel,
    ),
    tensorCore: forms('tensor'),
    asyncCopies: forms('async-copy'),
  };
}
