// A function's behaviour and its evidence, in words.
import { counted, grouped, listed, SIDES, shellWord } from '@asmgold/base';
import type { FileDiff, ItemDiff } from '@asmgold/diff';
import type { Site } from '@asmgold/execute';
import type { Behaviour, Difference, Differs, Rounded, RunCosts, Tested, Unknown } from '@asmgold/witness';
import type { Fact } from './fact.js';
import { shortSource } from './names.js';

/** A longer launch is no use on a command line. */
const LONGEST_INLINE_LAUNCH = 1000;
const LONGEST_QUOTE = 100;
const MOST_LINES = 8;
const MOST_OPERATIONS = 4;

const COUNTS = {
  instructions: 'instructions',
  globalSectors: 'global sectors',
  sharedRequests: 'shared requests',
  bankConflicts: 'bank conflicts',
} as const;
const MEASURES = Object.keys(COUNTS) as (keyof typeof COUNTS)[];

const FAILURES = {
  race: 'has a race',
  fault: 'faults',
  trap: 'traps',
  deadlock: 'deadlocks',
  limit: 'does not finish',
} as const;

const clipped = (text: string) =>
  text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).toWellFormed()}...` : text;
const roughly = (value: number) => String(Number(value.toPrecision(2)));

export const countsOf = (behaviour: Behaviour | undefined): RunCosts | undefined =>
  behaviour && 'counts' in behaviour ? behaviour.counts : undefined;

/** `instructions 1,024 to 900`, for each count that differs. */
export function countChanges(counts: RunCosts): string[] {
  const differing = MEASURES.filter((measure) => counts.old[measure] !== counts.new[measure]);
  return differing.map(
    (measure) => `${COUNTS[measure]} ${grouped(counts.old[measure])} to ${grouped(counts.new[measure])}`,
  );
}

/** By how much the count that grew most did so, as a share of what it was. Without a run, the instructions as written. */
export function growthOf({ behaviour, census }: ItemDiff): number {
  const growth = (change: { old: number; new: number }) => (change.new - change.old) / Math.max(1, change.old);
  const counts = countsOf(behaviour);
  if (counts)
    return Math.max(...MEASURES.map((measure) => growth({ old: counts.old[measure], new: counts.new[measure] })));
  const instructions = census?.counts.find(({ measure, label }) => measure === 'instructions' && label === undefined);
  return instructions ? growth(instructions) : 0;
}

function siteFact(label: string, side: 'old' | 'new', { line, text, source }: Site): Fact {
  const from = source ? `, ${shortSource(`${source.file}:${source.line}`)}` : '';
  return { text: `${label} ${side} line ${line}${from}:`, code: clipped(text), at: { [`${side}Line`]: line } };
}

function differenceFacts(difference: Difference): [Fact, ...Fact[]] {
  if (difference.kind === 'printed') {
    const [was, is] = SIDES.map((side) => JSON.stringify(clipped(difference.printed[side])));
    return [{ text: `it prints ${is}, and printed ${was}` }];
  }
  if (difference.kind === 'status') {
    const { status, problem } = difference;
    const sites = problem.threads.slice(0, 2).map((party) => siteFact('at', 'new', party));
    return [{ text: `the new side ${FAILURES[status]}: ${problem.message}` }, ...sites];
  }
  const { output, index, values, storedBy, outputs } = difference;
  const extents = outputs
    .filter(({ differing }) => differing > 0)
    .map(({ name, differing, start, end }) => `${grouped(differing)} of ${grouped(end - start)} in ${name}`);
  const extent = extents.length > 0 ? ` (differing: ${listed(extents, 3)})` : '';
  const site = storedBy.new
    ? siteFact('stored at', 'new', storedBy.new)
    : storedBy.old && siteFact('no longer stored, as at', 'old', storedBy.old);
  const unstored = storedBy.new && !storedBy.old ? ', which the old side did not store' : '';
  return [
    { text: `${output}[${index}] was ${values.old} and is ${values.new}${unstored}${extent}` },
    ...(site ? [site] : []),
  ];
}

function replayFact({ launches, files, code }: Differs, file: FileDiff): Fact {
  const run = `asmgold run ${shellWord(code?.new ?? file.new!)} --launch`;
  if (files) return { text: 'replay:', code: `${run} ${shellWord(files.new)}` };
  if (file.isUnsaved) return { text: 'replay: give --witnesses DIR, which saves the launch and this code' };
  const launch = JSON.stringify({ ...launches.new, $schema: undefined });
  if (launch.length <= LONGEST_INLINE_LAUNCH) return { text: 'replay:', code: `echo ${shellWord(launch)} | ${run} -` };
  return { text: 'replay: save the launch with --witnesses DIR, then', code: `${run} DIR/FILE` };
}

function witnessFacts(witness: Differs, file: FileDiff): [Fact, ...Fact[]] {
  const needs = witness.needs.length > 0 ? [{ text: `needs ${listed(witness.needs)}` }] : [];
  return [
    ...differenceFacts(witness.difference),
    { text: 'launch:', code: witness.launch },
    ...needs,
    replayFact(witness, file),
  ];
}

function runsWords({ runs, coverage: { marked, reached } }: Tested | Rounded): string {
  const share = reached === marked ? `all ${grouped(marked)}` : `${grouped(reached)} of ${grouped(marked)}`;
  return `${counted(runs, 'launch')}${marked === 0 ? '' : `, which ran ${share} marked statements`}`;
}

function roundingFacts(rounded: Rounded): [Fact, ...Fact[]] {
  const { operations, largestError: error } = rounded;
  const [went, came] = SIDES.map((side) => listed(operations[side], MOST_OPERATIONS));
  const cause =
    went && came
      ? `${came} in place of ${went}`
      : came
        ? `gained ${came}`
        : went
          ? `lost ${went}`
          : 'the same inexact operations, arranged otherwise';
  const seen = error
    ? `largest error ${roughly(error.absolute)} (${roughly(error.relative)} of the largest value): ` +
      `${error.output}[${error.index}] was ${error.values.old} and is ${error.values.new}; ${runsWords(rounded)}`
    : `a GPU may differ, though the bits were the same on ${runsWords(rounded)}`;
  return [{ text: cause }, { text: seen }];
}

function unknownFacts({ why, unreached }: Unknown): [Fact, ...Fact[]] {
  const sides = SIDES.filter((side) => unreached?.[side].length).map((side) => {
    const lines = unreached![side];
    return {
      text: `never reached: ${side} line${lines.length > 1 ? 's' : ''} ${listed(lines.map(String), MOST_LINES)}`,
      at: { [`${side}Line`]: lines[0] },
    };
  });
  return [{ text: why }, ...sides];
}

function ownFacts(behaviour: Behaviour, file: FileDiff): [Fact, ...Fact[]] {
  switch (behaviour.kind) {
    case 'proved':
      return [{ text: 'the same results on every launch that both sides accept' }];
    case 'tested':
      return [{ text: `the same bits on ${runsWords(behaviour)}` }];
    case 'rounding':
      return roundingFacts(behaviour);
    case 'differs':
      return witnessFacts(behaviour, file);
    case 'unknown':
      return unknownFacts(behaviour);
  }
}

export const assumptionsOf = ({ behaviour }: ItemDiff): string[] =>
  behaviour && 'assumes' in behaviour ? behaviour.assumes.map((assumption) => `the same only if ${assumption}`) : [];

/** The first opens with the behaviour's name. */
export function evidenceOf({ behaviour, passesAt }: ItemDiff, file: FileDiff): Fact[] {
  if (!behaviour)
    return passesAt ? [{ text: `${passesAt}: the host cannot read it, so it passes with its users` }] : [];
  const [first, ...rest] = ownFacts(behaviour, file);
  const counts = countsOf(behaviour);
  const costs = counts ? [{ text: `when run: ${countChanges(counts).join('; ') || 'the same counts'}` }] : [];
  return [{ ...first, text: `${behaviour.kind}: ${first.text}`, leads: true }, ...rest, ...costs];
}
