import type { Local, Statement } from '../view.js';

/** For the statements of one item, whose only locals are labels. */
export function withoutUnusedLabels(statements: Statement[]): Statement[] {
  const used = new Set<Local>();
  for (const { tokens } of statements) for (const { local, defines } of tokens) if (local && !defines) used.add(local);
  return statements.filter(({ tokens: [first] }) => !first?.defines || used.has(first.local!));
}
