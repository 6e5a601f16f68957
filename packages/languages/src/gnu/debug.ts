import { isAboutFile, subjectOf } from './chunks.js';
import { isConstantLabel, isLocalLabel } from './names.js';
import type { AssemblyLine } from './statements.js';

const inDebugSection = ({ section }: AssemblyLine) => section.holds === 'debug';

/** What describes a symbol or the file belongs to no section. clang writes `.weak` and aliases after its debug data. */
function withoutDebugSections(statements: AssemblyLine[]): AssemblyLine[] {
  const labels = new Set(statements.filter((it) => it.kind === 'label' && inDebugSection(it)).map(({ name }) => name));
  return statements.filter((line) => {
    if (!inDebugSection(line) || line.kind === 'instruction' || line.kind === 'assignment') return true;
    const subject = subjectOf(line);
    return subject === undefined ? line.name === '.symver' || isAboutFile(line) : !labels.has(subject);
  });
}

/** Leaves out the definitions that pass `isIncidental` and that nothing mentions. */
function withoutUnused(statements: AssemblyLine[], isIncidental: (line: AssemblyLine) => boolean): AssemblyLine[] {
  const unused = new Set(statements.filter(isIncidental).map(({ name }) => name));
  if (unused.size === 0) return statements;
  for (const { kind, name, pieces } of statements) {
    if (kind === 'label') continue;
    for (const piece of pieces) {
      if (kind === 'assignment' && piece === name) continue;
      if (!unused.delete(piece) && piece.startsWith('$')) unused.delete(piece.slice(1));
    }
  }
  return statements.filter((line) => !unused.has(line.name) || !isIncidental(line));
}

const isDebugAssignment = (line: AssemblyLine) => line.kind === 'assignment' && inDebugSection(line);

// Among code, a constant's label bounds nothing.
const isInnerLabel = ({ kind, name, section }: AssemblyLine) =>
  kind === 'label' && isLocalLabel(name) && (!isConstantLabel(name) || section.holds === 'code');

/** Takes out what is left of the debug sections, and then the local labels that only they named. */
export function withoutDebugData(statements: AssemblyLine[]): AssemblyLine[] {
  return withoutUnused(withoutUnused(withoutDebugSections(statements), isDebugAssignment), isInnerLabel);
}
