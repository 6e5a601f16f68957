import type { Evaluation } from '@asmgold/prove';
import { evaluateAlone } from '@asmgold/prove';
import type { Instruction, PtxFunction } from '@asmgold/ptx';
import { instructionsOf } from '../code.js';
import { withinBudget } from '../limits.js';
import { copyWidths } from './copies.js';
import { invariantDivisors, sharedDenominators } from './divisions.js';
import { ascending, type Finding } from './finding.js';
import { localTraffic } from './local-memory.js';
import { narrowAccesses } from './narrow.js';
import { rebuiltIndices } from './rebuilt-index.js';
import { singleTrips } from './single-trip.js';
import { type Values, valuesOf } from './values.js';

/** Each is told which lines those before it explain, so that one cause gives one finding. */
const FINDERS: ((values: Values, explained: ReadonlySet<number>) => Finding[])[] = [
  copyWidths,
  narrowAccesses,
  invariantDivisors,
  sharedDenominators,
  rebuiltIndices,
  singleTrips,
];

function located(findings: Finding[], instructions: Instruction[]): Finding[] {
  const placed = findings.length === 0 ? [] : instructions.filter(({ source }) => source?.line);
  const sourceAt = new Map(placed.map(({ line, source }) => [line, source!]));
  return findings
    .map((finding) => {
      const lines = ascending(finding.lines);
      const sources = lines.flatMap((line) => sourceAt.get(line) ?? []).map(({ file, line }) => `${file}:${line}`);
      return { ...finding, lines, ...(sources.length > 0 && { sources: [...new Set(sources)] }) };
    })
    .sort((a, b) => a.lines[0]! - b.lines[0]!);
}

/** In the order of their lines. With an `obstacle`, some may be missing. */
export function findingsOf(fn: PtxFunction, evaluation?: Evaluation): { findings: Finding[]; obstacle?: string } {
  const instructions = instructionsOf(fn);
  const findings: Finding[] = [];
  const explained = new Set<number>();
  let values: Values | undefined;
  const obstacle = withinBudget(fn, (budget) => {
    values = valuesOf(evaluation ?? evaluateAlone(fn, budget));
    for (const find of FINDERS) {
      for (const finding of find(values, explained)) {
        findings.push(finding);
        for (const line of finding.lines) explained.add(line);
      }
    }
  });
  return { findings: located(findings.concat(localTraffic(instructions, values)), instructions), obstacle };
}
