import { append, printable } from '@asmgold/base';
import { type RenderOptions, renderFileText, summarize } from '@asmgold/report';
import pc from 'picocolors';
import { isChanged } from '../compare/verdict.js';
import { resultLines } from '../expectations.js';
import type { CaseResult, Comparison, RunResult } from '../result.js';
import { caseOutcome, failures, needingALook, nextSteps, summary } from './words.js';

export interface TextOptions extends Pick<RenderOptions, 'color' | 'demangle' | 'verbose'> {
  /** Shows the start of each golden that is new. */
  showNew?: boolean;
  /** Names the failures without their diffs. */
  brief?: boolean;
}

const indent = (line: string) => line && `  ${line}`;
const labelled = (label: string, path: string) => `${label.padEnd(10)} ${printable(path)}`;

export function comparisonLines({ verdict, reason, diff, patch = [] }: Comparison, options: TextOptions): string[] {
  const { cyan, green, red } = pc.createColors(options.color ?? false);
  const lines = reason === undefined ? [] : [printable(reason)];
  if (diff && !isChanged(verdict) && !diff.functions.some(({ census }) => census))
    return [...lines, ...[summarize([diff]), ...diff.notes].map(printable)];
  if (diff) return lines.concat(renderFileText(diff, options).trimEnd().split('\n'));
  if (verdict === 'new' && !options.showNew) return lines;
  const paint = new Map([
    ['+', green],
    ['-', red],
    ['@', cyan],
  ]);
  return lines.concat(patch.map((line) => (paint.get(line.charAt(0)) ?? String)(printable(line))));
}

/** Goldens that fail in one way share one explanation. */
export function caseLines(result: CaseResult, options: TextOptions): string[] {
  const { error, log, violations } = result;
  const pathsByDetail = new Map<string, string[]>();
  for (const golden of failures(result)) {
    const detail = comparisonLines(golden, options).map(indent).join('\n');
    append(pathsByDetail, detail, labelled(golden.verdict, golden.path));
  }
  return [
    ...(error === undefined ? [] : [printable(error)]),
    ...(log ? log.trimEnd().split(/\r?\n/).map(printable).map(indent) : []),
    ...violations.map(printable),
    ...[...pathsByDetail].flatMap(([detail, paths]) => (detail === '' ? paths : paths.concat(detail.split('\n')))),
  ];
}

export function caseText(result: CaseResult, options: TextOptions): string {
  const { bold, red, yellow } = pc.createColors(options.color ?? false);
  const mark = result.status === 'error' ? red('ERROR') : yellow('FAIL');
  const heading = `${mark} ${bold(printable(result.name))}${result.status === 'error' ? '' : `: ${caseOutcome(result)}`}`;
  if (options.brief && result.status === 'failed')
    return [heading, ...result.violations.map(printable).map(indent)].join('\n');
  return [heading, ...caseLines(result, options).map(indent)].join('\n');
}

export function changeLines({ cases, orphans, pruned, dryRun }: RunResult): string[] {
  const vacuous = cases.flatMap(({ name, expectations = [] }) =>
    resultLines(expectations, 'vacuous').map((line) => printable(`${name}: ${line}`)),
  );
  const approved = cases.flatMap(({ goldens }) => goldens).filter(({ status }) => status === 'approved');
  const removed = new Set(pruned);
  return [
    ...vacuous,
    ...approved.map(({ verdict, path }) => `${dryRun ? 'would approve' : 'approved'} ${labelled(verdict, path)}`),
    ...pruned.map((path) => `${dryRun ? 'would prune' : 'pruned'} ${printable(path)}`),
    ...orphans.filter((path) => !removed.has(path)).map((path) => `orphan ${printable(path)}`),
  ];
}

export function renderText(result: RunResult, options: TextOptions): string {
  const { bold, dim } = pc.createColors(options.color ?? false);
  const paragraphs = [
    needingALook(result)
      .map((each) => caseText(each, options))
      .join(options.brief ? '\n' : '\n\n'),
    changeLines(result).join('\n'),
    [bold(summary(result)), ...nextSteps(result).map(dim)].join('\n'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
