// The result of `asmgold run`.
import { counted, grouped, InputError, printable } from '@asmgold/base';
import {
  bytesOfType,
  type Counts,
  isMild,
  type Output,
  type Party,
  type Problem,
  type RunResult,
  type RunStatus,
  type Site,
} from '@asmgold/execute';
import { palette } from './palette.js';

export interface LaunchRenderOptions {
  /** The PTX file's name, for positions. */
  file?: string;
  color?: boolean;
  /** Lists every problem, and the counts of every statement that touched memory. */
  verbose?: boolean;
}

const MOST_PROBLEMS = 10;
const MOST_STATEMENTS = 3;
const MOST_VALUES = 6;
const SECTOR_BYTES = 32;

const HEADLINES: Record<RunStatus, string> = {
  finished: 'finished',
  race: 'finished with a race',
  fault: 'stopped at a fault',
  trap: 'stopped at a trap',
  deadlock: 'deadlocked',
  limit: 'stopped at a limit',
};

const REMEDIES: Partial<Record<Problem['kind'], string>> = {
  'step-limit': '; --max-steps raises the limit',
  'memory-limit': '; --max-memory-mb raises the limit',
};

/** The fewest digits that give an f32 back; narrower floats are exact in as many. */
export function elementText(value: number | bigint, type: Output['type']): string {
  if (typeof value === 'bigint' || /^[su]/.test(type)) return String(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value < 0 ? '-inf' : 'inf';
  if (Object.is(value, -0)) return '-0';
  const digits =
    type === 'f64' ? 17 : ([6, 7, 8].find((count) => Math.fround(Number(value.toPrecision(count))) === value) ?? 9);
  return String(Number(value.toPrecision(digits)));
}

function storedOutputs({ outputs }: RunResult) {
  return [...outputs.values()].flatMap((output) => {
    const { name, kind, type, length, written } = output;
    if (written === undefined) return [];
    const [first, last] = [written.start, written.end - 1].map((offset) =>
      Math.min(Math.floor(offset / bytesOfType(type)), length - 1),
    ) as [number, number];
    const shown = first < 0 ? 0 : Math.min(last - first + 1, MOST_VALUES);
    const values = Array.from({ length: shown }, (_, at) => elementText(output.element(first + at), type));
    return [{ name, kind, type, length, first, last, values }];
  });
}

const indexText = (index: readonly number[]) =>
  index[1] === 0 && index[2] === 0 ? String(index[0]) : `(${index.join(', ')})`;

function siteText({ line, text, source }: Site, file: string | undefined): string {
  return `${file === undefined ? 'line ' : `${file}:`}${line}  ${text}${source ? `  (${source.file}:${source.line})` : ''}`;
}

const partyText = (party: Party, file: string | undefined) =>
  `  thread ${indexText(party.thread)} of block ${indexText(party.block)} at ${siteText(party, file)}`;

const wastedBytes = ({ globalSectors, globalBytes }: Counts) => SECTOR_BYTES * globalSectors - globalBytes;

const sectorsText = ({ globalSectors, globalBytes }: Counts) =>
  `${counted(globalSectors, 'sector')} for ${counted(globalBytes, 'byte')} (${Math.floor((100 * globalBytes) / (SECTOR_BYTES * globalSectors))}% used)`;

const conflictsText = ({ sharedRequests, bankConflicts }: Counts) =>
  `${counted(sharedRequests, 'request')}, ${counted(bankConflicts, 'bank conflict')}`;

function trafficLines(result: RunResult, { file, verbose }: LaunchRenderOptions): string[] {
  const { counts } = result;
  const statements = result.statements();
  const worst = (
    cost: (counts: Counts) => number,
    uses: (counts: Counts) => number,
    text: (counts: Counts) => string,
  ) =>
    statements
      .filter((statement) => (verbose ? uses : cost)(statement) > 0)
      .sort((a, b) => cost(b) - cost(a))
      .slice(0, verbose ? undefined : MOST_STATEMENTS)
      .map((statement) => `  ${text(statement)} at ${siteText(statement, file)}`);
  const lines: string[] = [];
  if (counts.globalSectors > 0) lines.push(`global memory: ${sectorsText(counts)}`);
  const global = worst(wastedBytes, (each) => each.globalSectors, sectorsText);
  const shared = worst(
    (each) => each.bankConflicts,
    (each) => each.sharedRequests,
    conflictsText,
  );
  return [
    ...lines,
    ...global,
    ...(counts.sharedRequests > 0 ? [`shared memory: ${conflictsText(counts)}`] : []),
    ...shared,
  ];
}

function launchText(result: RunResult, options: LaunchRenderOptions): string {
  const { status, instructions, printed, problems } = result;
  const { bold, green, red, yellow } = palette(options);
  const isFatal = (problem: Problem) => !isMild(problem);
  // What ended the run comes last, and must be among those shown.
  const shown = options.verbose
    ? problems
    : problems
        .toSorted((a, b) => +isFatal(b) - +isFatal(a))
        .filter((problem, at) => at < MOST_PROBLEMS || problem === problems.at(-1));
  const problemLines = shown.flatMap((problem) => {
    const { kind, message, count, threads } = problem;
    const times = count > 1 ? ` (${grouped(count)} times)` : '';
    const head = `${(isFatal(problem) ? red : yellow)(kind)}: ${printable(message)}${times}${REMEDIES[kind] ?? ''}`;
    return [head, ...threads.map((party) => printable(partyText(party, options.file)))];
  });
  if (shown.length < problems.length)
    problemLines.push(`and ${problems.length - shown.length} more; --verbose lists them`);
  const outputLines = storedOutputs(result).map(({ name, type, first, last, values }) => {
    const more = last - first + 1 > values.length ? ', …' : '';
    return `${name}[${first === last ? first : `${first}..${last}`}] ${type} = ${values.join(', ')}${more}`;
  });
  const printedLines = printed === '' ? [] : printed.replace(/\n$/, '').split('\n');
  const headline = `${bold((status === 'finished' ? green : red)(HEADLINES[status]))} after ${counted(instructions, 'instruction')}`;
  const parts = [
    printedLines.map(printable),
    problemLines,
    outputLines.map(printable),
    trafficLines(result, options).map(printable),
    [headline],
  ];
  return `${parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

export function renderLaunch(result: RunResult, format: 'text' | 'json', options: LaunchRenderOptions = {}): string {
  if (format === 'text') return launchText(result, options);
  if (format !== 'json') throw new InputError(`unknown format ${format}; valid formats: text, json`);
  const { status, instructions, printed, problems, counts } = result;
  const statements = options.verbose ? result.statements() : undefined;
  return `${JSON.stringify({ schema: 1, status, instructions, printed, problems, counts, outputs: storedOutputs(result), statements }, null, 2)}\n`;
}
