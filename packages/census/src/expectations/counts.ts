import { cached, groupBy } from '@asmgold/base';
import type { Operation } from '../operations/operation.js';
import { type CountRule, type ExpectationResult, firstOf } from './rule.js';
import { isSelected } from './select.js';
import { occurrencesIn, type Subject } from './subject.js';

type Outcome = Pick<ExpectationResult, 'status' | 'detail'>;

const MOST_NAMED = 5;

/** The line of each operation that the rule counts. */
function lineFinder(rule: CountRule): (subjects: Subject[]) => number[] {
  const verdicts = new Map<Operation, boolean>();
  return (subjects) =>
    subjects
      .flatMap(occurrencesIn)
      .filter(({ operation }) => cached(verdicts, operation, () => isSelected(operation, rule)))
      .map(({ line }) => line);
}

const nameOf = (subjects: Subject[]) => (subjects.length === 1 ? subjects[0]!.name : `${subjects.length} functions`);

function countWithLines(subjects: Subject[], lines: number[]): string {
  const places = lines.length === 0 ? '' : ` (line${lines.length > 1 ? 's' : ''} ${firstOf(lines, MOST_NAMED, ', ')})`;
  return `${lines.length} in ${nameOf(subjects)}${places}`;
}

function outcome(faults: string[], total: number, subjects: Subject[]): Outcome {
  if (faults.length > 0) return { status: 'failed', detail: `found ${firstOf(faults, MOST_NAMED, '; ')}` };
  return { status: 'held', detail: `found ${total} in ${nameOf(subjects)}` };
}

export function withinBounds(rule: CountRule, subjects: Subject[]): Outcome {
  const { exactly, atLeast = exactly ?? 0, atMost = exactly ?? Infinity } = rule;
  const linesIn = lineFinder(rule);
  let total = 0;
  const faults = (rule.total ? [subjects] : subjects.map((each) => [each])).flatMap((unit) => {
    const lines = linesIn(unit);
    total += lines.length;
    return lines.length < atLeast || lines.length > atMost ? [countWithLines(unit, lines)] : [];
  });
  return outcome(faults, total, subjects);
}

/** A function that went counts as 0. One that is new since the old version has nothing to differ from. */
export function sameCounts(rule: CountRule, subjects: Subject[], others: Subject[]): Outcome {
  const linesIn = lineFinder(rule);
  const [own, theirs] = [subjects, others].map((side) => groupBy(side, ({ key }) => (rule.total ? '' : key)));
  const keys = new Set([...(rule.sameAs === 'old' ? [] : own!.keys()), ...theirs!.keys()]);
  let total = 0;
  const faults = [...keys].flatMap((key) => {
    const [unit, other = []] = [own!.get(key), theirs!.get(key)];
    const [lines, wanted] = [linesIn(unit ?? []), linesIn(other).length];
    total += lines.length;
    if (lines.length === wanted) return [];
    return [
      unit
        ? `${countWithLines(unit, lines)} instead of ${wanted}`
        : `no function ${nameOf(other)}, which had ${wanted}`,
    ];
  });
  if (faults.length > 0 || total > 0) return outcome(faults, total, subjects);
  return {
    status: 'vacuous',
    detail: keys.size > 0 ? 'it held only as 0 = 0' : 'there is nothing to compare with yet',
  };
}
