import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';

/**
 * An assembler reads a text once, so it takes a constant that it has yet to see for an address: in Intel's syntax,
 * `mov eax, N` loads from memory above `N = 4` and is an immediate below it. Where an assignment stands thus counts.
 */
export function countForwardUses(statements: AssemblyLine[], symbols: Symbols): void {
  const labels = new Set(statements.filter(({ kind }) => kind === 'label').map(({ name }) => name));
  const isAlias = (line: AssemblyLine) =>
    !line.pieces.includes('-') && symbols.usedBy(line).some((it) => labels.has(it));
  const unmade = new Map(
    statements.filter((line) => line.kind === 'assignment' && !isAlias(line)).map((line) => [line.name, line]),
  );
  for (const line of statements) {
    if (unmade.size === 0) return;
    if (line.kind === 'assignment') unmade.delete(line.name);
    if (line.kind !== 'instruction') continue;
    for (const name of symbols.usedBy(line)) {
      const assignment = unmade.get(name);
      if (assignment) assignment.earlierUses = (assignment.earlierUses ?? 0) + 1;
    }
  }
}
