import { append } from '@asmgold/base';
import type { Instruction, PtxSymbol, Statement } from '@asmgold/ptx';

const FEWEST_CASES = 4;

/** The comparisons of each register that is tested for equality with several constants. A guess, for speed alone. */
export function findSwitchTests(body: readonly Statement[]): Set<Instruction> {
  const tests = new Map<PtxSymbol, Instruction[]>();
  for (const statement of body) {
    if (statement.kind !== 'instruction' || statement.opcode !== 'setp') continue;
    const subject = statement.operands[1];
    if (subject?.kind !== 'name' || statement.operands[2]?.kind !== 'integer') continue;
    append(tests, subject.symbol, statement);
  }
  const isCase = ({ modifiers: [relation] }: Instruction) => relation === 'eq' || relation === 'ne';
  return new Set([...tests.values()].filter((all) => all.filter(isCase).length >= FEWEST_CASES).flat());
}
