import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, scratchFolder } from '../../../test/support/cli.js';
import { decideWrite } from '../src/store/policy.js';
import { approvedProject, FILTERED, gnu, project, ptx, script, statuses } from './support.js';

const posix = test.skipIf(process.platform === 'win32');

test('approval uses the output of now, never what was received earlier', async () => {
  const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
  p.write({ 'fixtures/k.ptx': ptx({ constant: 888 }) });
  await p.check();
  p.write({ 'fixtures/k.ptx': ptx({ constant: 999 }) });
  await p.approve();
  expect(p.list().map((file) => /888|999/.exec(p.read(`approved/${file}`))[0])).toEqual(['999', '999', '999']);
});

test('a case that breaks a rule is never approved', () => {
  expect(decideWrite('approve', { comparison: { verdict: 'renamed' }, passed: false, violated: true })).toBe(
    'write-received',
  );
});

describe('pruning', () => {
  const ORPHANS = ['approved/gone.s.baseline.txt', `approved/gone.s.${FILTERED}.approved.txt`];
  async function withOrphans() {
    const p = await approvedProject({ 'fixtures/f.s': gnu(), 'fixtures/gone.s': gnu() });
    rmSync(p.path('fixtures/gone.s'));
    return p;
  }

  test("finds orphans by scanning, lists them, and removes only the runner's own files", async () => {
    const p = await withOrphans();
    const foreign = ['README.md', 'from-a-test.approved.txt', 'from-a-test.approved.ptx', 'gone.s.json'];
    p.write(Object.fromEntries(foreign.map((name) => [`approved/${name}`, 'keep'])));
    expect(await p.check()).toMatchObject({ status: 'passed', orphans: ORPHANS });
    await p.approve();
    expect((await p.approve({ prune: true, dryRun: true })).pruned).toEqual(ORPHANS);
    expect(p.list()).toHaveLength(8);
    expect(p.cli(['approve', '--prune']).stdout).toContain(`pruned ${ORPHANS[1]}`);
    expect(p.list()).toEqual([...foreign, 'f.s.baseline.txt', `f.s.${FILTERED}.approved.txt`].sort());
  });

  test('a partial run sees no orphans and deletes nothing', async () => {
    const p = await withOrphans();
    expect((await p.check({ patterns: ['f.s'] })).orphans).toEqual([]);
    expect((await p.check({ shard: { index: 1, count: 2 } })).orphans).toEqual([]);
    await expect(p.approve({ prune: true, patterns: ['f.s'] })).rejects.toThrow('needs a run of every case');
    p.write({ 'fixtures/broken.ptx': '{' });
    expect(await p.approve({ prune: true })).toMatchObject({
      pruned: [],
      warnings: [expect.stringContaining('nothing was pruned')],
    });
    expect(p.list()).toHaveLength(4);
  });

  test('a renamed fixture keeps its old golden until the new one is approved', async () => {
    const p = await withOrphans();
    p.write({ 'fixtures/moved.s': gnu() });
    expect((await p.approve({ prune: true, churn: true })).pruned).toEqual([]);
  });

  test('a mistyped pattern is an error, so its goldens are no orphans', async () => {
    const p = await approvedProject({ 'a/f.s': gnu(), 'b/f.s': gnu() }, { name: 's', fixtures: ['a/*.s', 'b/*.s'] });
    renameSync(p.path('b'), p.path('c'));
    await expect(p.approve({ prune: true })).rejects.toThrow('matches b/*.s');
  });

  posix.each(['fixtures/built', 'fixtures/one.s'])(
    'the goldens behind the broken link %s are no orphans',
    async (link) => {
      const p = project({ 'fixtures/f.s': gnu(), 'out/built/g.s': gnu(), 'out/one.s': gnu() });
      symlinkSync(link.replace('fixtures', '../out'), p.path(link));
      await p.approve();
      rmSync(p.path('out'), { recursive: true });
      for (const args of [['check'], ['approve', '--prune']])
        expect(p.cli(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(`${link}: no such file`) });
      expect(p.list()).toHaveLength(4);
    },
  );

  posix('a broken link with no golden is not passed over', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() });
    for (const name of ['new.s', 'folder', 'notes.md']) symlinkSync('nowhere', p.path(`fixtures/${name}`));
    const result = await p.check();
    expect(statuses(result)).toEqual({ 'f.s': 'passed', 'new.s': 'error' });
    expect(result.warnings).toEqual([expect.stringContaining('fixtures/folder leads nowhere')]);
  });

  test("another config's goldens are left alone", async () => {
    const p = await approvedProject({ 'f.s': gnu() }, { name: 'one', fixtures: ['*.s'] });
    expect((await p.approve({ prune: true, config: { suites: [{ name: 'two', fixtures: ['*.s'] }] } })).pruned).toEqual(
      [],
    );
  });
});

describe('names', () => {
  test('two cases with one golden are an error', async () => {
    const p = project({ 'f.s': gnu() }, { name: 's', fixtures: ['*.s'] }, { name: 's', fixtures: ['f.*'] });
    await expect(p.check()).rejects.toThrow('would be the golden of both');
  });

  test('goldens that differ only in case are an error', async () => {
    const p = project({ 'f.s': gnu() }, { name: 'gpu', fixtures: ['*.s'] }, { name: 'GPU', fixtures: ['*.s'] });
    await expect(p.approve()).rejects.toThrow('differ only in case');
  });

  test('a fixture renamed in case alone does not get its golden pruned', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() });
    renameSync(p.path('fixtures/f.s'), p.path('fixtures/F.s'));
    await expect(p.approve({ prune: true })).rejects.toThrow('differs only in case');
  });

  test('a fixture outside the project keeps its goldens inside', async () => {
    const p = project({ 'far/f.s': gnu(), 'near/x': '' });
    await p.approve({ cwd: p.path('near'), config: { suites: [{ name: 's', fixtures: ['../far/*.s'] }] } });
    expect(p.list('near/approved')).toContain(`s/far/f.s.${FILTERED}.approved.txt`);
    expect(p.list('far')).toEqual(['f.s']);
  });
});

describe('links', () => {
  posix.each(['approved', 'approved/sub'])('nothing is written or pruned through %s', async (link) => {
    const files = { [`orphan.s.${FILTERED}.approved.txt`]: 'keep' };
    const outside = scratchFolder(files);
    const p = project({ 'fixtures/sub/f.s': gnu() });
    if (link !== 'approved') mkdirSync(p.path('approved'));
    symlinkSync(outside, p.path(link));
    expect(await p.check()).toMatchObject({ status: 'failed', warnings: [expect.stringContaining('symbolic link')] });
    expect((await p.approve({ prune: true })).cases[0].error).toContain('symbolic link');
    expect(readdirSync(outside)).toEqual(Object.keys(files));
  });

  posix.each(['approved', 'received'])('nothing is written through a link in place of the %s file', async (kind) => {
    const p = project({ 'fixtures/f.s': gnu(), 'approved/x': '', precious: 'keep' });
    symlinkSync(p.path('precious'), p.path(`approved/f.s.${FILTERED}.${kind}.txt`));
    await p.check();
    await p.approve();
    expect(p.read('precious')).toBe('keep');
  });
});

describe('writes', () => {
  const many = (constant) =>
    Object.fromEntries(
      Array.from({ length: 40 }, (_, index) => [`fixtures/${index}.s`, gnu({ constant }) + '\tnop\n'.repeat(100)]),
    );
  const start = (p) => spawn(process.execPath, [CLI, 'approve'], { cwd: p.root, stdio: 'ignore' });

  posix('a full disk leaves the old golden, and no stray file', async () => {
    const p = await approvedProject({ 'fixtures/f.s': gnu() });
    const before = p.goldens();
    p.write({ 'fixtures/f.s': gnu() + '\tnop\n'.repeat(500) });
    // A limit on file size gives what a full disk does: a short write, then an error.
    const run = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, CLI, 'approve'], {
      cwd: p.root,
      encoding: 'utf8',
    });
    expect([run.status, run.stderr]).toEqual([2, expect.stringContaining('file too large')]);
    expect(p.goldens()).toEqual(before);
    expect(p.list()).toEqual(Object.keys(before));
  });

  test('a kill leaves each golden old or new, and runs at once agree', async () => {
    const expected = (await approvedProject(many(2))).goldens();
    const p = await approvedProject(many(1));
    const before = p.goldens();
    p.write(many(2));

    const victim = start(p);
    const ended = once(victim, 'close');
    const first = `0.s.${FILTERED}.approved.txt`;
    await expect.poll(() => p.read(`approved/${first}`), { interval: 1, timeout: 60_000 }).toBe(expected[first]);
    victim.kill('SIGKILL');
    await ended;
    for (const [name, text] of Object.entries(p.goldens())) expect([before[name], expected[name]]).toContain(text);

    p.write(Object.fromEntries(Object.entries(before).map(([name, text]) => [`approved/${name}`, text])));
    const endings = await Promise.all([1, 2, 3].map(() => once(start(p), 'close')));
    expect(endings.map(([status]) => status)).toEqual([0, 0, 0]);
    expect(p.goldens()).toEqual(expected);
  });

  posix('a golden keeps its permissions', async () => {
    const p = await approvedProject({ 'fixtures/k.ptx': ptx() });
    chmodSync(p.path('approved/k.ptx.approved.ptx'), 0o640);
    p.write({ 'fixtures/k.ptx': ptx({ constant: 8 }) });
    await p.approve();
    expect(statSync(p.path('approved/k.ptx.approved.ptx')).mode & 0o777).toBe(0o640);
  });
});

describe('builds', () => {
  const COPY = 'fs.copyFileSync(process.argv[1], process.argv[2]);';
  const suite = (code, more = {}) => ({
    name: 's',
    fixtures: ['*.cu'],
    build: script(code, '{fixture}', '{output}'),
    ...more,
  });

  test('arguments reach the program with no shell, and output may be a file or standard output', async () => {
    const print = {
      name: 't',
      fixtures: ['*.cu'],
      build: script('console.log(fs.readFileSync(process.argv[1], "utf8"))', '{fixture}'),
    };
    const p = await approvedProject({ "-a $(b) {output}';.cu": ptx() }, suite(COPY), print);
    expect(p.list().filter((name) => name.endsWith('.approved.ptx'))).toHaveLength(2);
  });

  test.each([
    [
      'fails after writing its output',
      `${COPY} console.error('k.cu(3): error: oops'); process.exit(3)`,
      /status 3/,
      /k\.cu\(3\): error: oops/,
    ],
    ['writes nothing', '0', /wrote nothing/, /^$/],
    ['is killed', `${COPY} process.kill(process.pid)`, /killed|status/, /^$/],
  ])('a build that %s is never approved, and its old twins go', async (_, code, error, log) => {
    const p = await approvedProject({ 'k.cu': ptx() }, suite(COPY));
    const before = p.goldens();
    p.write({ 'k.cu': ptx({ constant: 8 }) });
    await p.check();
    const { cases } = await p.approve({ config: { suites: [suite(code)] } });
    expect(cases).toMatchObject([
      { status: 'error', error: expect.stringMatching(error), log: expect.stringMatching(log) },
    ]);
    expect(p.list()).toEqual(Object.keys(before));
    expect(p.goldens()).toEqual(before);
  });

  test('a missing compiler is named', async () => {
    const p = project({ 'k.cu': '' }, { fixtures: ['*.cu'], build: ['no-such-compiler', '{fixture}'] });
    expect((await p.check()).cases[0].error).toBe('cannot run no-such-compiler: no such file or directory');
  });

  test('a build that hangs is stopped', async () => {
    const p = project({ 'k.cu': '' }, suite('setInterval(() => {}, 1000)', { timeoutSeconds: 0.1 }));
    expect((await p.check()).cases[0].error).toMatch(/ran for over 0.1 s; "timeoutSeconds"/);
  });

  test('a build that leaves a server running is done when it exits', async () => {
    const server = `child_process.spawn(process.execPath, ['-e', 'setInterval(() => fs.existsSync(process.argv[1]) || process.exit(), 50)', path.resolve('k.cu')], { stdio: 'inherit', cwd: os.tmpdir() }).unref();`;
    const build = script(`${server} console.log(fs.readFileSync('k.cu', 'utf8'))`);
    const p = await approvedProject({ 'k.cu': gnu() + '\tnop\n'.repeat(30_000) }, { fixtures: ['*.cu'], build });
    expect(p.read('approved/k.cu.baseline.txt').match(/nop/g)).toHaveLength(30_000);
  });

  test('builds run side by side', async () => {
    const meet = `fs.writeFileSync(process.argv[1] + '.here', ''); while (!['a', 'b'].every((n) => fs.existsSync(n + '.cu.here'))); ${COPY}`;
    const p = project({ 'a.cu': ptx(), 'b.cu': ptx() }, suite(meet, { timeoutSeconds: 60 }));
    expect(statuses(await p.approve({ jobs: 2 }))).toEqual({ 's/a.cu': 'approved', 's/b.cu': 'approved' });
  });

  posix("Ctrl-C leaves neither a build's children nor a temporary file", async () => {
    const temporary = scratchFolder();
    // The grandchild holds a connection open for as long as it lives.
    const build = `child_process.spawn(process.execPath, ['-e', "net.connect('alive')"], { stdio: 'inherit' });`;
    const p = project({ 'k.cu': '' }, suite(build));
    const server = createServer().listen(p.path('alive'));
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const run = spawn(process.execPath, [CLI, 'check'], { cwd: p.root, env: { ...process.env, TMPDIR: temporary } });
    const ended = once(run, 'close');
    const [grandchild] = await once(server, 'connection');
    const gone = once(grandchild.resume(), 'close');
    run.kill('SIGINT');
    expect(await ended).toEqual([null, 'SIGINT']);
    await gone;
    expect(readdirSync(temporary)).toEqual([]);
  });
});

describe.each([
  ['at once', 'export default () => { spin(); };'],
  ['after an await', 'export default async () => { await 0; spin(); };'],
  ['as it loads', 'spin();'],
])('a filter module that spins %s', (_, code) => {
  const spinning = (timeoutSeconds) => {
    const spin = "import fs from 'node:fs'; function spin() { fs.writeFileSync('started', ''); for (;;); }";
    const suite = { fixtures: ['*.s'], filter: { module: 'f.mjs' }, timeoutSeconds };
    return project({ 'a.s': gnu(), 'f.mjs': spin + code }, suite);
  };

  posix('stops at Ctrl-C', async () => {
    const p = spinning(3600);
    const run = spawn(process.execPath, [CLI, 'check'], { cwd: p.root });
    onTestFinished(() => void run.kill('SIGKILL'));
    const ended = once(run, 'close');
    await expect.poll(() => readdirSync(p.root), { timeout: 60_000 }).toContain('started');
    run.kill('SIGINT');
    expect(await ended).toEqual([null, 'SIGINT']);
  });

  test('stops at its timeout', () => {
    expect(spinning(0.3).cli(['check'])).toMatchObject({ status: 2, stderr: expect.stringContaining('ran for over') });
  });
});

test('a filter module that exits fails its own case alone, and what one prints is seen', () => {
  const code = `export default (text, { fixture }) => {
    if (fixture === 'a.s') process.exit(0);
    for (const line of [1, 2, 3]) console.error('line', line);
    return text;
  };`;
  const p = project({ 'a.s': gnu(), 'b.s': gnu(), 'f.mjs': code }, { fixtures: ['*.s'], filter: { module: 'f.mjs' } });
  const { status, stdout, stderr } = p.cli(['approve', '--jobs', '1']);
  expect([status, stdout]).toEqual([2, expect.stringMatching(/it exited with status 0.*approved new.*b\.s/s)]);
  expect(stderr).toContain('line 1\nline 2\nline 3\n');
});
