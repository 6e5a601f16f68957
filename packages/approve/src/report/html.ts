// The page of `asmgold diff`, with a file for each case. What has no diff of code is given to it as a module's item.
import type { Hunk } from '@asmgold/align';
import { diffResult, type FileDiff, type ItemDiff } from '@asmgold/diff';
import { renderDiff } from '@asmgold/report';
import { isChanged } from '../compare/verdict.js';
import type { CaseResult, GoldenResult, RunResult } from '../result.js';
import { failures, needingALook, summary } from './words.js';

function hunksOf(patch: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  const at = { old: 1, new: 1 };
  for (const line of patch) {
    const [, oldLine, newLine] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    const isHeading = oldLine !== undefined;
    if (isHeading) Object.assign(at, { old: Number(oldLine), new: Number(newLine) });
    if (isHeading || hunks.length === 0) hunks.push({ oldStart: at.old, newStart: at.new, rows: [], changes: [] });
    if (isHeading) continue;
    const mark = (['-', '+', ' '] as const).find((each) => line.startsWith(each));
    hunks.at(-1)!.rows.push({
      mark: mark ?? ' ',
      segments: [{ text: mark ? line.slice(1) : line, role: 'plain' }],
      oldLine: mark && mark !== '+' ? at.old++ : undefined,
      newLine: mark && mark !== '-' ? at.new++ : undefined,
    });
  }
  return hunks;
}

function item(kind: string, name: string, detail: string | undefined, rest: Partial<ItemDiff> = {}): ItemDiff {
  const reasons = detail === undefined ? [] : [{ kind: 'code' as const, detail, sole: true }];
  return { kind, name, verdict: 'changed', reasons, rules: [], hunks: [], ...rest };
}

function goldenItem({ path, verdict, reason, patch = [] }: GoldenResult): ItemDiff {
  return item('golden', path, reason, { verdict: verdict === 'new' ? 'added' : verdict, hunks: hunksOf(patch) });
}

function fileOf(result: CaseResult): FileDiff {
  const { name, error, log, violations } = result;
  const failed = failures(result);
  const code = failed.findLast(({ diff }) => diff)?.diff;
  const items = [
    ...violations.map((violation) => item('rule', violation, 'a case that breaks it cannot be approved')),
    ...failed.filter(({ diff }) => !diff).map(goldenItem),
  ];
  const isChange =
    error !== undefined ||
    violations.length > 0 ||
    failed.some(({ verdict }) => verdict === 'new' || isChanged(verdict));
  return {
    language: 'text',
    notes: [],
    functions: [],
    ...code,
    old: name,
    new: name,
    verdict: isChange ? 'changed' : (code?.verdict ?? 'renamed'),
    items: [...items, ...(code?.items ?? [])],
    error: error && [error, log].filter(Boolean).join(': '),
  };
}

export function renderHtml(result: RunResult): Promise<string> {
  return renderDiff(diffResult(needingALook(result).map(fileOf)), 'html', { headline: summary(result) });
}
