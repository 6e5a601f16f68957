import { groupBy, printable } from '@asmgold/base';
import { unseenClause } from '@asmgold/report';
import { resultLines } from '../expectations.js';
import type { CaseResult, RunResult } from '../result.js';
import { caseLines, type TextOptions } from './text.js';
import { caseOutcome, caseVerdict } from './words.js';

/** One line. XML 1.0 cannot hold control characters, lone surrogates, U+FFFE or U+FFFF, even as references. */
function xml(line: string): string {
  return printable(line)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

function counts(cases: CaseResult[]): string {
  const count = (status: CaseResult['status']) => cases.filter((each) => each.status === status).length;
  return `tests="${cases.length}" failures="${count('failed')}" errors="${count('error')}"`;
}

function testCase(result: CaseResult, suite: string, { demangle, verbose }: TextOptions): string {
  const start = `    <testcase name="${xml(result.name)}" classname="${xml(suite)}" file="${xml(result.fixture)}"`;
  if (result.status === 'passed' || result.status === 'approved') {
    const notes = [...resultLines(result.expectations ?? [], 'vacuous'), unseenClause([result]).trim()]
      .filter(Boolean)
      .map(xml)
      .join('\n');
    return notes === '' ? `${start}/>` : `${start}>\n      <system-out>${notes}</system-out>\n    </testcase>`;
  }
  const tag = result.status === 'error' ? 'error' : 'failure';
  const verdict = caseVerdict(result);
  const message = xml(result.error ?? result.violations[0] ?? caseOutcome(result));
  const body = caseLines(result, { demangle, verbose }).map(xml).join('\n');
  return `${start}>\n      <${tag} type="${verdict}" message="${message}">${body}</${tag}>\n    </testcase>`;
}

export function renderJunit({ cases }: RunResult, options: TextOptions): string {
  const suites = [...groupBy(cases, ({ suite }) => suite ?? 'asmgold')].flatMap(([suite, members]) => [
    `  <testsuite name="${xml(suite)}" ${counts(members)}>`,
    ...members.map((each) => testCase(each, suite, options)),
    '  </testsuite>',
  ]);
  const head = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites name="asmgold" ${counts(cases)}>`];
  return `${head.concat(suites, '</testsuites>').join('\n')}\n`;
}
