// The GitHub Action.
import { appendFileSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ACCEPT_LEVELS } from '@asmgold/approve/formats';
import { type DiffResult, levelOf } from '@asmgold/diff';
import { renderDiff, summarize } from '@asmgold/report';
import { COMMENT_LIMIT } from '@asmgold/report/markdown';
import { compare } from '../diff/request.js';
import { exitStatus } from '../diff/status.js';
import { EXIT } from '../exit-status.js';
import { describe, keepComment, StaleCommentError } from './comment.js';
import type { Event } from './event.js';
import { connect, type GitHubError, isForbidden } from './github.js';
import { requested } from './request.js';
import { annotate, choice, input, isOn, setOutputs } from './workflow.js';

// A step's summary may hold 1 MiB, and a character takes at most 3 bytes.
const SUMMARY_LIMIT = Math.floor(2 ** 20 / 3);
const FAILURE_COMMENT = "### The comparison failed\n\nThe job's log says why.\n";

const { env } = process;

/** Says whether an earlier run's comment is left standing. */
async function comment(event: Event, text: (maxLength: number) => Promise<string>, create: boolean): Promise<boolean> {
  // A shard knows only a part, so the comment is for the job that merges them.
  if (!event.pull_request || !isOn('comment') || input('shard') !== '') return false;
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
  const [accept, fails] = [choice('accept', ACCEPT_LEVELS), isOn('fail-on-change')];
  const event: Event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH!, 'utf8'));
  const folder = mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), 'asmgold-'));
  const witnesses = join(folder, 'witnesses');
  let result: DiffResult;
  try {
    const { paths, request } = requested(event);
    result = await compare(paths, { ...request, witnesses, raw: true, onWarning: (it) => annotate('warning', it) });
  } catch (error) {
    await comment(event, async () => FAILURE_COMMENT, false);
    throw error;
  }
  const markdown = (maxLength: number) => renderDiff(result, 'markdown', { accept, maxLength });
  const status = exitStatus(result, accept);

  appendFileSync(env.GITHUB_STEP_SUMMARY!, await markdown(SUMMARY_LIMIT));
  // The shards' reports are downloaded into one folder.
  const [html, json] = [
    join(folder, 'report.html'),
    join(folder, `report${input('shard').replace(/\D+|^\b/g, '-')}.json`),
  ];
  writeFileSync(html, await renderDiff(result, 'html', { accept }));
  writeFileSync(json, await renderDiff(result, 'json'));
  const differing = result.files.flatMap(({ functions }) =>
    functions.filter(({ behaviour }) => behaviour?.kind === 'differs'),
  );
  setOutputs({
    verdict: result.verdict,
    level: levelOf(result),
    accepted: status === EXIT.clean,
    differs: differing.length,
    html,
    json,
    witnesses: existsSync(witnesses) ? witnesses : '',
  });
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
  const { message, log } = error as Error & { log?: string };
  annotate('error', message, log);
  process.exitCode = EXIT.failure;
}
