import { isConstantLabel } from './names.js';
import type { AssemblyLine } from './statements.js';
import type { Symbols } from './symbols.js';
import { Unstructured } from './unstructured.js';

const inDebugSection = ({ section }: AssemblyLine) => section.holds === 'debug';

/** What describes a symbol or the file belongs to no section. clang writes `.weak` and aliases after its debug data. */
function withoutDebugSections(statements: AssemblyLine[], symbols: Symbols): AssemblyLine[] {
  const labels = new Set(statements.filter((it) => it.kind === 'label' && inDebugSection(it)).map(({ name }) => name));
  return statements.filter((line) => {
    const { kind, subject } = line;
    if (inDebugSection(line) && kind !== 'instruction') {
      return subject === undefined ? kind === 'assignment' || kind === 'file' || kind === 'mode' : !labels.has(subject);
    }
    if (labels.size === 0 || (kind !== 'instruction' && kind !== 'data')) return true;
    for (const name of symbols.usedBy(line)) {
      if (labels.has(name)) throw new Unstructured(`line ${line.line} uses ${name}, which lies in debug data`);
    }
    return true;
  });
}

/** Leaves out the definitions that pass `isIncidental` and that nothing mentions. */
function withoutUnused(
  statements: AssemblyLine[],
  symbols: Symbols,
  isIncidental: (line: AssemblyLine) => boolean,
): AssemblyLine[] {
  const unused = new Set(statements.filter(isIncidental).map(({ name }) => name));
  if (unused.size === 0) return statements;
  for (const line of statements) for (const name of symbols.usedBy(line)) unused.delete(name);
  // A section may be linked to a label.
  for (const { pieces } of new Set(statements.map(({ section }) => section)))
    for (const it of pieces) unused.delete(it);
  return statements.filter((line) => !unused.has(line.name) || !isIncidental(line));
}

/** Takes out what is left of the debug sections, and then the labels that only they named. */
export function withoutDebugData(all: AssemblyLine[], symbols: Symbols): AssemblyLine[] {
  const isDebugAssignment = (line: AssemblyLine) =>
    line.kind === 'assignment' && inDebugSection(line) && /^\.?L/.test(line.name) && !symbols.isExported(line.name);
  // Among code, a constant's label bounds nothing.
  const isInnerLabel = ({ kind, name, section }: AssemblyLine) =>
    kind === 'label' && symbols.isTemporary(name) && (!isConstantLabel(name) || section.holds === 'code');
  const statements = withoutUnused(withoutDebugSections(all, symbols), symbols, isDebugAssignment);
  return withoutUnused(statements, symbols, isInnerLabel);
}
