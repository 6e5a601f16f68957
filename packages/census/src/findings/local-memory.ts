import { counted } from '@asmgold/base';
import { semanticsOf } from '@asmgold/isa';
import type { Instruction } from '@asmgold/ptx';
import { partsOf } from '@asmgold/terms';
import type { Finding } from './finding.js';
import { isLocal, type Transfer, type Values } from './values.js';

/** Anything but one variable's address plus a constant. */
function isIndexed({ base }: Transfer): boolean {
  const parts = partsOf(base);
  return parts.some(({ atom }) => !atom.name.startsWith('&') && !/^cvta\.(?:to\.)?local/.test(atom.name));
}

const ADVICE = {
  indexed: {
    hypothesis: 'An array is kept in memory rather than in registers, because it is indexed at run time.',
    step: 'Unroll the loops over the array so that every index is a constant, or move it to shared memory.',
  },
  passed: {
    hypothesis: 'A variable whose address goes to a call, such as the arguments of printf, stays in memory.',
    step: 'Inline the callee, pass the variable by value, or remove the call.',
  },
  other: {
    hypothesis: 'A variable is kept in memory because its address is taken, or because optimisation is off.',
    step: 'Check the optimisation level, and look for variables whose address is taken.',
  },
};

/** Without `values`, it sees only the accesses that name the space. */
export function localTraffic(instructions: readonly Instruction[], values: Values | undefined): Finding[] {
  const transfers = values?.transfers.filter(isLocal) ?? [];
  const accesses: { kind: string; line: number }[] = transfers.filter(({ space }) => space === 'generic');
  for (const instruction of instructions) {
    const { space, category: kind } = semanticsOf(instruction);
    if (space === 'local' && (kind === 'load' || kind === 'store')) accesses.push({ kind, line: instruction.line });
  }
  if (accesses.length === 0) return [];
  const loads = accesses.filter(({ kind }) => kind === 'load').length;
  const indexed = transfers.filter(isIndexed).length;
  const cause =
    indexed > 0 ? 'indexed' : instructions.some((it) => semanticsOf(it).category === 'call') ? 'passed' : 'other';
  const computed = indexed > 0 ? `, ${indexed} of them at a computed address` : '';
  return [
    {
      kind: 'local-memory',
      subject: 'local',
      lines: accesses.map(({ line }) => line),
      observed: `Local memory has ${counted(loads, 'load')} and ${counted(accesses.length - loads, 'store')}${computed}.`,
      hypothesis: ADVICE[cause].hypothesis,
      notVerified: 'How often they run, and whether ptxas keeps them or adds spills; --ptxas gives its figures.',
      step: ADVICE[cause].step,
    },
  ];
}
