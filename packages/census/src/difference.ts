import { type Both, both, groupBy } from '@asmgold/base';
import type { Evaluation } from '@asmgold/prove';
import type { PtxFunction } from '@asmgold/ptx';
import { type Code, instructionsOf } from './code.js';
import { type Census, MEASURES, type Measure } from './counts/census.js';
import { takeCensus } from './counts/count.js';
import { countTraffic } from './counts/instructions.js';
import { findingsOf } from './findings/find.js';
import { type Finding, gistOf } from './findings/finding.js';

export type Evaluations = Both<Evaluation>;

export interface CountChange {
  measure: Measure;
  /** Within a measure that is broken down: `global 128-bit`. */
  label?: string;
  old: number;
  new: number;
}

export interface CensusDiff {
  /** Only those that differ. */
  counts: CountChange[];
  /** With the new side's lines. */
  appeared: Finding[];
  /** With the old side's lines. */
  went: Finding[];
  /** Why findings could not be compared. */
  obstacle?: string;
}

function countChanges(censuses: Both<Census>): CountChange[] {
  return (Object.keys(MEASURES) as Measure[]).flatMap((measure) => {
    const { old, new: now } = both((side) => censuses[side][measure]);
    if (old === undefined || now === undefined) return [];
    if (typeof old === 'number') return old === now ? [] : [{ measure, old, new: now as number }];
    const [had, has] = [new Map(Object.entries(old)), new Map(Object.entries(now))];
    return [...new Set([...had.keys(), ...has.keys()])]
      .map((label) => ({ measure, label, old: had.get(label) ?? 0, new: has.get(label) ?? 0 }))
      .filter((change) => change.old !== change.new);
  });
}

const ptxOf = ({ old, new: now }: Both<Code>) => old.ptx && now.ptx && { old: old.ptx, new: now.ptx };

export function accessesDiffer(code: Both<Code>): boolean {
  const functions = ptxOf(code);
  const traffic = functions && both((side) => JSON.stringify(countTraffic(instructionsOf(functions[side]))));
  return traffic?.old !== traffic?.new;
}

const topicOf = ({ kind, subject }: Finding) => `${kind} ${subject}`;

/** Where one side has more findings on a topic, those that read least like the other side's. */
function surplus(findings: Finding[], others: Finding[]): Finding[] {
  const rivals = groupBy(others, topicOf);
  return [...groupBy(findings, topicOf)].flatMap(([topic, own]) => {
    const theirs = rivals.get(topic) ?? [];
    const partners = groupBy(theirs, gistOf);
    const unpaired = own.filter((finding) => partners.get(gistOf(finding))?.pop() === undefined);
    return own.length > theirs.length ? unpaired.slice(theirs.length - own.length) : [];
  });
}

function findingChanges(functions: Both<PtxFunction>, evaluations?: Evaluations): Omit<CensusDiff, 'counts'> {
  const { old, new: now } = both((side) => findingsOf(functions[side], evaluations?.[side]));
  // What an unfinished analysis lacks may be there all the same.
  const obstacle = now.obstacle ?? old.obstacle;
  if (obstacle) return { appeared: [], went: [], obstacle };
  return { appeared: surplus(now.findings, old.findings), went: surplus(old.findings, now.findings) };
}

interface CompareOptions {
  /** `false` spares the value graph. */
  findings?: boolean;
  /** A proof's, which are enough to tell that no finding appeared or went. */
  evaluations?: Evaluations;
}

export function compareCensus(code: Both<Code>, { findings = true, evaluations }: CompareOptions = {}): CensusDiff {
  const unchanged = { counts: countChanges(both((side) => takeCensus(code[side]))), appeared: [], went: [] };
  const functions = ptxOf(code);
  if (!findings || !functions) return unchanged;
  if (evaluations) {
    const { appeared, went, obstacle } = findingChanges(functions, evaluations);
    if (appeared.length + went.length === 0 && !obstacle) return unchanged;
  }
  // A proof mingles the sides' terms, so what is listed comes from each side alone, as in `stats`.
  return { ...unchanged, ...findingChanges(functions) };
}
