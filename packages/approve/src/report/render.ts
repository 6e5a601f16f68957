import { loadDemangler } from '@asmgold/report';
import type { RunFormat } from '../formats.js';
import type { CaseResult, RunResult } from '../result.js';
import { renderJunit } from './junit.js';
import { renderMarkdown } from './markdown.js';
import { caseText, renderText, type TextOptions } from './text.js';

export type RunRenderOptions = Omit<TextOptions, 'demangle'>;

export function demanglerFor(cases: CaseResult[], options?: RunRenderOptions): Promise<TextOptions['demangle']> {
  return loadDemangler(
    cases.flatMap(({ goldens }) => goldens.flatMap(({ diff }) => diff ?? [])),
    options,
  );
}

export async function renderRun(result: RunResult, format: RunFormat, options: RunRenderOptions = {}): Promise<string> {
  if (format === 'json') return `${JSON.stringify(result, null, 2)}\n`;
  if (format === 'html') return (await import('./html.js')).renderHtml(result);
  const render = { text: renderText, junit: renderJunit, markdown: renderMarkdown }[format];
  return render(result, { ...options, demangle: await demanglerFor(result.cases, options) });
}

/** One failure as text, for a review. */
export async function renderCase(result: CaseResult, options: RunRenderOptions = {}): Promise<string> {
  return `${caseText(result, { ...options, demangle: await demanglerFor([result], options) })}\n`;
}
