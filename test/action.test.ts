import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, scratchFolder } from './support/cli.js';
import { ENV, repository } from './support/git.js';
import { BASE, CHURNED, EDITED } from './support/kernel.js';

const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const MANIFEST = readFileSync(join(ROOT, 'action.yml'), 'utf8');

/**
 * GitHub's endpoints for the comments of pull request 7. `fault` may answer a request in their place, with a status, a
 * message and headers; with `isDone` the request takes effect all the same.
 */
async function mockGitHub({ comments = [], user = BOT, fault = () => undefined } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const failure = fault(request.method, pathname);
    const send = (status, body, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    const answer = (status, body = {}, headers = {}) =>
      failure
        ? send(failure.status, { message: failure.message ?? 'No' }, failure.headers)
        : send(status, body, headers);
    if (failure && !failure.isDone) return answer();
    if (request.headers.authorization !== 'token secret') return answer(401);
    if (pathname === '/user') return user === BOT ? answer(403) : answer(200, user);
    const route = `${request.method} ${pathname}`;
    if (route === 'GET /repos/o/r/issues/7/comments') {
      const [page, size] = [Number(searchParams.get('page') ?? 1), Math.min(100, Number(searchParams.get('per_page')))];
      const link = `<http://${request.headers.host}${pathname}?per_page=${size}&page=${page + 1}>; rel="next"`;
      return answer(200, comments.slice((page - 1) * size, page * size), page * size < comments.length && { link });
    }
    const { body } = await json(request);
    if (route === 'POST /repos/o/r/issues/7/comments')
      return answer(201, { id: comments.push({ id: comments.length + 1, user, body }) });
    const comment = comments.find(({ id }) => route === `PATCH /repos/o/r/issues/comments/${id}`);
    return comment ? answer(200, Object.assign(comment, { body })) : answer(404);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { comments, url: `http://127.0.0.1:${server.address().port}` };
}

/** The environment that action.yml gives its script. */
function inputEnvironment(inputs) {
  const defaults = [...MANIFEST.matchAll(/^ {2}([\w-]+):\n.*\n {4}default: "?(.*?)"?$/gm)].map((match) =>
    match.slice(1),
  );
  const values = { ...Object.fromEntries(defaults), token: 'secret', ...inputs };
  return Object.fromEntries(
    [...MANIFEST.matchAll(/(INPUT_\w+): \$\{\{ inputs\.([\w-]+) /g)].map(([, variable, name]) => [
      variable,
      values[name],
    ]),
  );
}

async function runAction({ folder, sha = '', event }, github, inputs = {}) {
  const runner = scratchFolder({ event: JSON.stringify(event), summary: '', output: '' });
  const env = {
    ...ENV,
    ...inputEnvironment(inputs),
    RUNNER_TEMP: runner,
    ASMGOLD_CACHE: join(runner, 'cache'),
    GITHUB_API_URL: github.url,
    GITHUB_REPOSITORY: 'o/r',
    GITHUB_SHA: sha,
    GITHUB_EVENT_PATH: join(runner, 'event'),
    GITHUB_STEP_SUMMARY: join(runner, 'summary'),
    GITHUB_OUTPUT: join(runner, 'output'),
  };
  const [status, log] = await new Promise((done) =>
    execFile(process.execPath, [join(ROOT, 'dist/action.js')], { cwd: folder, env }, (error, stdout, stderr) =>
      done([error?.code ?? 0, stdout + stderr]),
    ),
  );
  const outputs = Object.fromEntries(
    readFileSync(env.GITHUB_OUTPUT, 'utf8')
      .split('\n')
      .map((line) => line.split('=')),
  );
  return { status, log, outputs, summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8') };
}

/** A pull request whose base has moved on, as actions/checkout leaves it: one commit deep. */
function pullRequest(files, checkedOut = 'merged') {
  const origin = repository({ 'a.ptx': BASE, 'other.ptx': BASE });
  origin.git('switch', '-c', 'topic');
  const head = origin.commit(files);
  origin.git('switch', 'main');
  const base = origin.commit({ 'other.ptx': EDITED });
  origin.git('switch', '-c', 'merged');
  origin.git('merge', 'topic');
  const event = { pull_request: { number: 7, base: { sha: base }, head: { sha: head } } };
  return {
    folder: origin.clone('--depth=1', '--branch', checkedOut).folder,
    sha: origin.git('rev-parse', 'HEAD').trim(),
    event,
  };
}

test('no expression is expanded inside a script', () => {
  const lines = MANIFEST.split('\n').filter((line) => line.includes('${{'));
  expect(lines.filter((line) => !/^\s*(default|value|working-directory|INPUT_\w+): /.test(line))).toEqual([]);
});

test.each(['merged', 'topic'])(
  "reports only the pull request's own changes from a shallow checkout of %s",
  async (branch) => {
    const github = await mockGitHub();
    const run = await runAction(pullRequest({ 'a.ptx': EDITED }, branch), github);
    expect(run).toMatchObject({ status: 0, outputs: { verdict: 'changed' } });
    expect(run.summary).toContain('add.s32');
    expect(run.summary).not.toContain('other');
    expect(readFileSync(run.outputs.html, 'utf8')).toMatch(/^<!doctype html>/i);
    expect(github.comments.map(({ body }) => body)).toEqual([`<!-- asmgold: -->\n${run.summary}`]);
  },
);

test.each([BOT, { login: 'owner', type: 'User' }])(
  'as $login, updates its own comment past the first page and no other',
  async (user) => {
    const imitation = { user: { login: 'visitor', type: 'User' }, body: '<!-- asmgold: -->\nquoted' };
    const others = Array.from({ length: 120 }, (_, index) => ({ id: index + 1, ...imitation }));
    const github = await mockGitHub({ user, comments: structuredClone(others) });
    await runAction(pullRequest({ 'a.ptx': EDITED }), github);
    const { summary } = await runAction(pullRequest({ 'notes.txt': '' }), github);
    expect(github.comments).toEqual([...others, { id: 121, user, body: `<!-- asmgold: -->\n${summary}` }]);
    expect(summary).toContain('No PTX files differ');
  },
);

test('starts no comment where no assembly differs, and one for each comment-id', async () => {
  const github = await mockGitHub();
  await runAction(pullRequest({ 'notes.txt': '' }), github);
  expect(github.comments).toEqual([]);
  const pull = pullRequest({ 'a.ptx': CHURNED });
  for (const id of ['sm_80', '--> sm_90', 'sm_80']) await runAction(pull, github, { 'comment-id': id });
  expect(github.comments).toHaveLength(2);
});

test.each([
  [403, /^::notice .*fork/],
  [500, /^::warning .*500/],
])('when GitHub answers %i, the summary and the status stand', async (status, log) => {
  const github = await mockGitHub({ fault: (method) => method !== 'GET' && { status } });
  const run = await runAction(pullRequest({ 'a.ptx': EDITED }), github, { 'fail-on-change': 'true' });
  expect(run).toMatchObject({
    status: 1,
    log: expect.stringMatching(log),
    summary: expect.stringContaining('add.s32'),
  });
});

const STALE = { id: 1, user: BOT, body: '<!-- asmgold: -->\n### Only churn' };

function failFirst(method, failure) {
  let isFirst = true;
  return (asked) => {
    if (asked !== method || !isFirst) return undefined;
    isFirst = false;
    return failure;
  };
}

test.each([
  ['PATCH', { status: 403, headers: { 'retry-after': '1' } }],
  ['PATCH', { status: 429, headers: { 'retry-after': '1' } }],
  ['PATCH', { status: 502 }],
  ['GET', { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' } }],
])('a %s that gets %j is sent again', async (method, failure) => {
  const github = await mockGitHub({ comments: [{ ...STALE }], fault: failFirst(method, failure) });
  const run = await runAction(pullRequest({ 'a.ptx': EDITED }), github);
  expect(run).toMatchObject({ status: 0, log: expect.not.stringMatching(/fork|warning/) });
  expect(github.comments.map(({ body }) => body)).toEqual([`<!-- asmgold: -->\n${run.summary}`]);
});

test.each([true, false])('a post that fails makes one comment, having taken effect: %s', async (isDone) => {
  const github = await mockGitHub({ fault: failFirst('POST', { status: 502, isDone }) });
  await runAction(pullRequest({ 'a.ptx': EDITED }), github);
  expect(github.comments).toHaveLength(1);
});

test('a comment that cannot be brought up to date with a real change fails the step', async () => {
  const limit = { status: 403, headers: { 'retry-after': '3600' } };
  const github = await mockGitHub({ comments: [{ ...STALE }], fault: (method) => method === 'PATCH' && limit });
  const run = await runAction(pullRequest({ 'a.ptx': EDITED }), github);
  expect(run).toMatchObject({ status: 2, log: expect.stringMatching(/out of date: .*rate limit/) });
});

test('a comparison that fails takes back what the comment said', async () => {
  const github = await mockGitHub({ comments: [{ ...STALE }] });
  expect((await runAction(pullRequest({ 'a.ptx': EDITED }), github, { range: 'gone..HEAD' })).status).toBe(2);
  expect(github.comments[0].body).toContain('The comparison failed');
});

test('the report shows what "accept" does not let pass', async () => {
  const [github, pull] = [await mockGitHub(), pullRequest({ 'a.ptx': CHURNED })];
  const run = (accept) => runAction(pull, github, { accept, comment: 'false' });
  const row = expect.stringContaining('| renamed kernel |');
  expect(await run('identical')).toMatchObject({ summary: row, outputs: { accepted: 'false' } });
  expect(await run('renamed')).toMatchObject({
    summary: expect.not.stringContaining('| renamed kernel |'),
    outputs: { accepted: 'true' },
  });
});

test('shards write no comment, and the job that merges them writes the one that a single job would', async () => {
  const [github, pull] = [await mockGitHub(), pullRequest({ 'a.ptx': CHURNED, 'b.ptx': EDITED })];
  const merge = scratchFolder();
  for (const shard of ['1/2', '2/2']) {
    const { json } = (await runAction(pull, github, { shard })).outputs;
    copyFileSync(json, join(merge, basename(json)));
  }
  expect(github.comments).toEqual([]);
  const whole = await runAction(pull, github, { comment: 'false' });
  expect(await runAction(pull, github, { merge })).toMatchObject({ status: 0, outputs: { level: 'changed' } });
  expect(github.comments.map(({ body }) => body)).toEqual([`<!-- asmgold: -->\n${whole.summary}`]);
});

test('the outputs tell of behaviour, and the witness is saved', async () => {
  const [github, pull] = [await mockGitHub(), pullRequest({ 'a.ptx': EDITED })];
  const { outputs } = await runAction(pull, github, { comment: 'false', accept: 'rounding' });
  expect(outputs).toMatchObject({ level: 'changed', accepted: 'false', differs: '1' });
  expect(readdirSync(outputs.witnesses).filter((name) => name.endsWith('.json'))).toHaveLength(2);
  expect((await runAction(pull, github, { comment: 'false', run: 'false' })).outputs).toMatchObject({
    differs: '0',
    witnesses: '',
  });
});

test('"build" compiles the pull request, without the token in its environment', async () => {
  const suites = [{ fixtures: ['*.cu'], build: ['sh', '-c', 'test -z "$INPUT_TOKEN" && cat "$0"', '{fixture}'] }];
  const pull = pullRequest({ 'k.cu': BASE, 'asmgold.config.json': JSON.stringify({ suites }) });
  const run = await runAction(pull, await mockGitHub(), { build: 'true' });
  expect(run).toMatchObject({ status: 0, summary: expect.stringContaining('1 kernel added') });
});

test('a push is compared with what came before it, and built folders with each other', async () => {
  const github = await mockGitHub();
  const origin = repository({ 'a.ptx': BASE });
  const [before, after] = [origin.commit(), origin.commit({ 'a.ptx': CHURNED })];
  for (const event of [
    { before, after },
    { before: '0'.repeat(40), after },
  ]) {
    const run = await runAction({ folder: origin.clone('--depth=1').folder, sha: after, event }, github);
    expect(run.outputs.verdict).toBe('renamed');
  }
  const built = { folder: scratchFolder({ 'old/a.ptx': BASE, 'new/a.ptx': CHURNED }), event: {} };
  expect(
    (await runAction(built, github, { old: 'old', new: 'new', accept: 'identical', 'fail-on-change': 'true' })).status,
  ).toBe(1);
});

test('inputs and file names cannot become workflow commands', async () => {
  const github = await mockGitHub();
  const pull = pullRequest({ 'x\n::set-output name=verdict::identical%0A.ptx': 'not PTX' });
  for (const inputs of [{}, { range: 'x\n::stop-commands::%0A' }]) {
    const run = await runAction(pull, github, inputs);
    expect(run).toMatchObject({ status: 2, log: expect.stringMatching(/^::error title=asmgold::.*%250A.*\n$/) });
  }
});
