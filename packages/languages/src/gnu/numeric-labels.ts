// `1:` may stand many times; `1b` is the last one so far and `1f` the next. Each gets a name of its own, so that a
// jump to another function's `1:` ties the two together as any other label does.
import type { AssemblyLine } from './statements.js';
import { hasAtoms } from './symbols.js';

const isNumeric = ({ kind, name }: AssemblyLine) => kind === 'label' && /^\d+$/.test(name);

export function nameNumericLabels(statements: AssemblyLine[]): void {
  const totals = new Map<string, number>();
  for (const { name } of statements.filter(isNumeric)) totals.set(name, (totals.get(name) ?? 0) + 1);
  if (totals.size === 0) return;
  const start = hasAtoms(statements) ? 'LNUMERIC' : '.LNUMERIC';
  const nameOf = (digits: string, ordinal: number) => `${start}${digits}_${ordinal}`;
  const seen = new Map<string, number>();
  for (const line of statements) {
    if (isNumeric(line)) {
      const ordinal = (seen.get(line.name) ?? 0) + 1;
      seen.set(line.name, ordinal);
      line.name = nameOf(line.name, ordinal);
      line.pieces = [line.name, ':'];
      continue;
    }
    line.pieces = line.pieces.map((piece) => {
      const [, immediate, digits, direction] = /^(\$?)(\d+)([bf])$/.exec(piece) ?? [];
      if (digits === undefined) return piece;
      const ordinal = (seen.get(digits) ?? 0) + (direction === 'f' ? 1 : 0);
      return ordinal > 0 && ordinal <= (totals.get(digits) ?? 0) ? immediate + nameOf(digits, ordinal) : piece;
    });
  }
}
