import {
  type ApproveOptions,
  approve,
  type CheckOptions,
  check,
  loadDiffTool,
  type RunFormat,
  type RunResult,
  renderRun,
} from '@asmgold/approve';
import { InputError } from '@asmgold/base';
import { wantsColor } from '../color.js';
import { optimizeSparingly } from '../engine.js';
import { forOutput, print, warn } from '../output.js';
import { supervised } from './supervised.js';

interface ReportFlags {
  format: RunFormat;
  verbose?: boolean;
}

async function report(result: RunResult, { format, verbose }: ReportFlags): Promise<void> {
  const rendered = await renderRun(result, format, { color: wantsColor(), verbose });
  print(format === 'json' ? forOutput(rendered) : rendered);
  // The report may be on its way to a file, and exit status 2 always comes with its cause.
  const broken = result.cases.filter(({ error }) => error !== undefined);
  const [first] = broken;
  if (!first?.error) return;
  const named = first.error.includes(first.fixture) ? first.error : `${first.fixture}: ${first.error}`;
  warn(broken.length > 1 ? `${named} (and ${broken.length - 1} more)` : named);
}

export async function runCheck(flags: CheckOptions & ReportFlags & { diffTool?: string }): Promise<void> {
  // Diff tools print to standard output.
  if (flags.diffTool !== undefined && flags.format !== 'text') throw new InputError('--diff-tool needs --format text');
  const diffTool = flags.diffTool === undefined ? undefined : loadDiffTool(flags.diffTool);
  optimizeSparingly();
  const result = await supervised((options) => check({ ...flags, ...options, raw: flags.format === 'html' }));
  await report(result, flags);
  for (const each of result.cases) if (each.status === 'failed') await diffTool?.(result.root, each);
}

export async function runApprove(flags: ApproveOptions & ReportFlags): Promise<void> {
  optimizeSparingly();
  await report(await supervised((options) => approve({ ...flags, ...options })), flags);
}
