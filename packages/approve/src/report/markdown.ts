import { counted } from '@asmgold/base';
import { fitMarkdown, markdownCode, markdownDetails, markdownFence, markdownText } from '@asmgold/report/markdown';
import { shortened } from '../compare/line-patch.js';
import type { RunResult } from '../result.js';
import { caseLines, changeLines, type TextOptions } from './text.js';
import { caseOutcome, needingALook, nextSteps, summary } from './words.js';

/** So that one large failure does not crowd out the rest. */
const MOST_LINES = 120;

const fenced = (lines: string[]) => markdownFence(shortened(lines, MOST_LINES), 'text');

export function renderMarkdown(result: RunResult, { demangle, verbose }: TextOptions): string {
  const head = [`### asmgold: ${markdownText(summary(result))}`, ...nextSteps(result)].join('\n\n');
  const blocks = needingALook(result).map((each) =>
    markdownDetails(`${caseOutcome(each)}: ${markdownCode(each.name)}`, fenced(caseLines(each, { demangle, verbose }))),
  );
  const changes = changeLines(result);
  if (changes.length > 0) blocks.push(fenced(changes));
  return fitMarkdown(head, blocks, { cutNote: (count) => `${counted(count, 'more section')} did not fit.` });
}
