// The GitHub Action.
import { appendFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import type { DiffResult } from '@asmgold/diff';
import { diffGit, diffPaths } from '@asmgold/host';
import { renderDiff, summarize } from '@asmgold/report';
import { COMMENT_LIMIT } from '@asmgold/report/markdown';
import { exitStatus } from '../diff/status.js';
import { ACCEPTABLE, EXIT } from '../exit-status.js';
import { pattern } from '../options.js';
import { describe, keepComment, StaleCommentError } from './comment.js';
import { type Event, eventRange } from './event.js';
import { connect, type GitHubError, isForbidden } from './github.js';
import { annotate, choice, input, isOn, lines, parsed, setOutputs } from './workflow.js';

// A step's summary may hold 1 MiB, and a character takes at most 3 bytes.
const SUMMARY_LIMIT = Math.floor(2 ** 20 / 3);
const FAILURE_COMMENT = "### The comparison failed\n\nThe job's log says why.\n";

const { env } = process;

function compare(event: Event): DiffResult | Promise<DiffResult> {
  const [oldPath, newPath, paths] = [input('old'), input('new'), lines('paths')];
  const options = { raw: true, scrub: lines('scrub').map((line) => parsed('scrub', pattern, line)!) };
  if (!oldPath && !newPath)
    return diffGit({ ...options, range: input('range') || eventRange(event, env.GITHUB_SHA!), paths });
  if (oldPath && newPath && !input('range') && paths.length === 0) return diffPaths(oldPath, newPath, options);
  throw new InputError('the "old" and "new" inputs go together, and without "range" or "paths"');
}

/** Says whether an earlier run's comment is left standing. */
async function comment(event: Event, text: (maxLength: number) => Promise<string>, create: boolean): Promise<boolean> {
  if (!event.pull_request || !isOn('comment')) return false;
  const marker = `<!-- asmgold:${Buffer.from(input('comment-id')).toString('hex')} -->\n`;
  const [owner = '', repo = ''] = env.GITHUB_REPOSITORY!.split('/');
  const pull = { owner, repo, issue_number: event.pull_request.number };
  const body = await text(COMMENT_LIMIT - marker.length);
  try {
    await keepComment(connect(env.GITHUB_API_URL!, input('token')), pull, marker, body, create);
    return false;
  } catch (error) {
    const [isStale, isReadOnly] = [error instanceof StaleCommentError, isForbidden(error as GitHubError)];
    const cause = isReadOnly
      ? 'the token may not write one, as on a pull request from a fork'
      : describe(error as GitHubError);
    const outcome = isStale ? 'The comment is out of date' : 'No comment was posted';
    annotate(isReadOnly ? 'notice' : 'warning', `${outcome}: ${cause}. The report is in the job summary.`);
    return isStale;
  }
}

async function run(): Promise<number> {
  const [accept, fails] = [choice('accept', ACCEPTABLE), isOn('fail-on-change')];
  const event: Event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH!, 'utf8'));
  let result: DiffResult;
  try {
    result = await compare(event);
  } catch (error) {
    await comment(event, async () => FAILURE_COMMENT, false);
    throw error;
  }
  const markdown = (maxLength: number) => renderDiff(result, 'markdown', { accept, maxLength });
  const status = exitStatus(result, accept);

  appendFileSync(env.GITHUB_STEP_SUMMARY!, await markdown(SUMMARY_LIMIT));
  const html = join(mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), 'asmgold-')), 'report.html');
  writeFileSync(html, await renderDiff(result, 'html', { accept }));
  setOutputs({ verdict: result.verdict, accepted: status === EXIT.clean, html });
  // A pull request that never touched assembly gets no comment.
  const isStale = await comment(event, markdown, result.files.length > 0);

  for (const { error } of result.files) if (error) annotate('error', error);
  if (status !== EXIT.differences) return status;
  annotate(fails || isStale ? 'error' : 'notice', summarize(result.files, result.skipped));
  // The comment that stands may say "Only churn".
  return isStale ? EXIT.failure : fails ? status : EXIT.clean;
}

try {
  process.exitCode = await run();
} catch (error) {
  annotate('error', (error as Error).message);
  process.exitCode = EXIT.failure;
}
