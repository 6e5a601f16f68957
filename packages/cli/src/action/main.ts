// The GitHub Action. action.yml passes each input in an environment variable, so none is ever parsed as code.

import { appendFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, printable } from '@asmgold/base';
import type { DiffResult } from '@asmgold/diff';
import { diffGit, diffPaths } from '@asmgold/host';
import { renderDiff, summarize } from '@asmgold/report';
import { COMMENT_LIMIT } from '@asmgold/report/markdown';
import { exitStatus } from '../diff/status.js';
import { ACCEPTABLE, EXIT } from '../exit-status.js';
import { print } from '../output.js';
import { GitHubError, keepComment } from './comment.js';
import { type Event, eventRange } from './event.js';

// A step's summary may hold 1 MiB, and a character takes at most 3 bytes.
const SUMMARY_LIMIT = Math.floor(2 ** 20 / 3);

const { env } = process;

function input(name: string): string {
  return env[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`]?.trim() ?? '';
}

function choice<T extends string>(name: string, values: readonly T[]): T {
  const value = values.find((each) => each === input(name).toLowerCase());
  if (!value) throw new InputError(`the "${name}" input must be one of ${values.join(', ')}`);
  return value;
}

const isOn = (name: string) => choice(name, ['true', 'false']) === 'true';

/** The only writer to the log. The runner obeys commands that start a line, and decodes `%` escapes in them. */
function annotate(level: 'notice' | 'warning' | 'error', message: string): void {
  print(`::${level} title=asmgold::${printable(message).replaceAll('%', '%25')}\n`);
}

function compare(event: Event): DiffResult | Promise<DiffResult> {
  const [oldPath, newPath] = [input('old'), input('new')];
  const paths = input('paths').match(/\S(?:.*\S)?/g) ?? [];
  if (!oldPath && !newPath)
    return diffGit({ range: input('range') || eventRange(event, env.GITHUB_SHA!), paths, raw: true });
  if (oldPath && newPath && !input('range') && paths.length === 0) return diffPaths(oldPath, newPath, { raw: true });
  throw new InputError('the "old" and "new" inputs go together, and without "range" or "paths"');
}

async function comment(number: number, text: (maxLength: number) => Promise<string>, create: boolean): Promise<void> {
  const marker = `<!-- asmgold:${Buffer.from(input('comment-id')).toString('hex')} -->\n`;
  const pull = { apiUrl: env.GITHUB_API_URL!, repository: env.GITHUB_REPOSITORY!, number, token: input('token') };
  const body = await text(COMMENT_LIMIT - marker.length);
  try {
    await keepComment(pull, marker, body, create);
  } catch (error) {
    const isReadOnly = error instanceof GitHubError && error.status === 403;
    const cause = isReadOnly
      ? 'the token may not write one, as on a pull request from a fork'
      : (error as Error).message;
    annotate(isReadOnly ? 'notice' : 'warning', `No comment was posted: ${cause}. The report is in the job summary.`);
  }
}

async function run(): Promise<number> {
  const [accept, comments, fails] = [choice('accept', ACCEPTABLE), isOn('comment'), isOn('fail-on-change')];
  const event: Event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH!, 'utf8'));
  const result = await compare(event);
  const markdown = (maxLength: number) => renderDiff(result, 'markdown', { maxLength });

  appendFileSync(env.GITHUB_STEP_SUMMARY!, await markdown(SUMMARY_LIMIT));
  const page = join(mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), 'asmgold-')), 'report.html');
  writeFileSync(page, await renderDiff(result, 'html'));
  appendFileSync(env.GITHUB_OUTPUT!, `verdict=${result.verdict}\nhtml=${page}\n`);
  // A pull request that never touched assembly gets no comment.
  if (comments && event.pull_request) await comment(event.pull_request.number, markdown, result.files.length > 0);

  for (const { error } of result.files) if (error) annotate('error', error);
  const status = exitStatus(result, accept);
  if (status !== EXIT.differences) return status;
  annotate(fails ? 'error' : 'notice', summarize(result.files));
  return fails ? status : EXIT.clean;
}

try {
  process.exitCode = await run();
} catch (error) {
  annotate('error', (error as Error).message);
  process.exitCode = EXIT.failure;
}
