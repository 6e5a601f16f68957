import { existsSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asmgold, scratchFolder } from './support/cli.js';
import { diffIn, ENV, repository } from './support/git.js';
import { BASE, CHURNED, EDITED, kernel, utf16 } from './support/kernel.js';

/** `topic` churns sub/a.ptx; `main` has since edited b.ptx. */
function branches() {
  const repo = repository({ 'sub/a.ptx': BASE, 'b.ptx': BASE, 'docs/notes.txt': '' });
  repo.git('branch', 'topic');
  repo.commit({ 'b.ptx': EDITED });
  repo.git('switch', 'topic');
  repo.commit({ 'sub/a.ptx': CHURNED, 'docs/notes.txt': 'more' });
  return repo;
}

describe('--git', () => {
  test('three dots start at the merge base, two at the tip', () => {
    const { folder } = branches();
    expect(diffIn(folder, ['--git', 'main...HEAD'])).toMatchObject({ status: 0, files: ['sub/a.ptx: renamed'] });
    expect(diffIn(folder, ['--git', 'main..'])).toMatchObject({
      status: 1,
      files: ['b.ptx: changed', 'sub/a.ptx: renamed'],
    });
    expect(diffIn(folder, ['--git', 'main^!']).files).toEqual(['b.ptx: changed']);
    expect(diffIn(folder, ['--git', 'main^-']).files).toEqual(['b.ptx: changed']);
    expect(diffIn(folder, ['--git', 'main', 'topic']).stderr).toContain('write a range as A..B');
  });

  test('a root commit and trees can be compared, and a shallow commit is no root', () => {
    const repo = repository({ 'v1/a.ptx': BASE, 'v2/a.ptx': CHURNED });
    const files = (range, folder = repo.folder) => diffIn(folder, ['--git', range]).files;
    const empty = repo.git('hash-object', '-t', 'tree', '/dev/null').trim();
    for (const range of ['HEAD^!', `${empty}..HEAD`]) {
      expect(files(range)).toEqual(['null -> v1/a.ptx: changed', 'null -> v2/a.ptx: changed']);
    }
    expect(files('HEAD:v1..HEAD:v2')).toEqual(['a.ptx: renamed']);
    repo.commit({ 'v1/a.ptx': EDITED });
    expect(files('HEAD~^{tree}..HEAD^{tree}')).toEqual(['v1/a.ptx: changed']);
    expect(diffIn(repo.folder, ['--git', 'HEAD:v1...HEAD']).stderr).toContain('is a tree');
    expect(diffIn(repo.clone('--depth=1').folder, ['--git', 'HEAD^!']).stderr).toContain('this clone is shallow');
  });

  test('sources that changed are said not to have been compiled', () => {
    const repo = repository({ 'k.cu': 'a', 'other/a.ptx': BASE });
    repo.commit({ 'k.cu': 'b' });
    const run = (...paths) => asmgold(['diff', '--git', 'HEAD^!', ...paths], { cwd: repo.folder, env: ENV });
    expect(run()).toMatchObject({ status: 0, stdout: expect.stringContaining('was not compiled (k.cu)') });
    expect(run(':!other')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/not compiled \(k\.cu\): --build/),
    });
  });

  test('a binary that holds code fails, in a range and in its patch', () => {
    const repo = repository({ 'a.ptx': BASE, tool: '\0asm1', 'logo.png': '\0a' });
    repo.commit({ tool: '\0asm2', 'logo.png': '\0b' });
    const expected = {
      status: 1,
      files: ['tool: changed'],
      result: { skipped: [{ file: 'logo.png', kind: 'other' }] },
    };
    expect(diffIn(repo.folder, ['--git', 'HEAD^!'])).toMatchObject(expected);
    expect(diffIn(repo.folder, ['--patch', '-'], { input: repo.git('show') })).toMatchObject(expected);
  });

  test('a submodule that moved is compared where it is checked out, and fails where it is not', () => {
    const [library, repo] = [repository({ 'k.ptx': BASE }), repository({ 'a.ptx': BASE })];
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.folder, 'lib');
    repo.commit();
    library.commit({ 'k.ptx': CHURNED });
    repo.git('-C', 'lib', 'pull');
    repo.git('config', 'diff.ignoreSubmodules', 'all');
    expect(diffIn(repo.folder, ['--git', 'HEAD']).files).toEqual(['lib/k.ptx: renamed']);
    repo.git('config', '--unset', 'diff.ignoreSubmodules');
    repo.commit();
    expect(diffIn(repo.folder, ['--git', 'HEAD^!'])).toMatchObject({ status: 0, files: ['lib/k.ptx: renamed'] });
    const failing = { status: 1, files: ['lib: changed'] };
    expect(diffIn(repo.clone().folder, ['--git', 'HEAD^!'])).toMatchObject(failing);
    expect(diffIn(repo.folder, ['--patch', '-'], { input: repo.git('show') })).toMatchObject(failing);
  });

  test('one revision meets the working tree, and --staged the index', () => {
    const repo = repository({ 'a.ptx': BASE, 'touched.ptx': BASE, 'gone.ptx': kernel({ name: 'gone' }) });
    repo.write({ 'a.ptx': CHURNED });
    repo.git('add', 'a.ptx');
    repo.write({ 'a.ptx': EDITED });
    rmSync(join(repo.folder, 'gone.ptx'));
    utimesSync(join(repo.folder, 'touched.ptx'), 1, 1);
    expect(diffIn(repo.folder, ['--git', 'HEAD']).files).toEqual(['a.ptx: changed', 'gone.ptx -> null: changed']);
    expect(diffIn(repo.folder, ['--staged']).files).toEqual(['a.ptx: renamed']);
  });

  test('the working tree includes assembly that is yet to be added, and an ignored file that is named', () => {
    const repo = repository({ 'sub/a.ptx': BASE, '.gitignore': 'out.ptx\n' });
    repo.write({
      'new.ptx': BASE,
      'out.ptx': BASE,
      'k.o': '\0',
      'notes.txt': '',
      'b/CMakeCache.txt': '',
      'b/k.ptx': BASE,
    });
    const run = (...args) => diffIn(join(repo.folder, 'sub'), args);
    const skipped = [{ file: 'k.o', kind: 'other' }];
    for (const paths of [[], [':!x']]) {
      expect(run('--git', 'HEAD', ...paths)).toMatchObject({
        status: 1,
        files: ['null -> new.ptx: changed'],
        result: { skipped },
      });
    }
    expect(run('--git', 'HEAD', 'a.ptx', '../out.ptx').files).toEqual(['null -> out.ptx: changed']);
    expect(run('--staged').files).toEqual([]);
  });

  test('--staged works before the first commit', () => {
    const repo = repository();
    repo.write({ 'a.ptx': BASE });
    repo.git('add', 'a.ptx');
    expect(diffIn(repo.folder, ['--staged']).files).toEqual(['null -> a.ptx: changed']);
  });

  test('a subfolder sees the whole repository, whatever git is set to print, and paths are relative to it', () => {
    const repo = branches();
    const settings = [
      'diff.relative=true',
      'diff.noprefix=true',
      'color.ui=always',
      'diff.external=false',
      'diff.renames=copies',
    ];
    for (const setting of settings) repo.git('config', ...setting.split('='));
    const sub = join(repo.folder, 'sub');
    expect(diffIn(sub, ['--git', 'main']).files).toEqual(['b.ptx: changed', 'sub/a.ptx: renamed']);
    expect(diffIn(sub, ['--git', 'main', '../b.ptx']).files).toEqual(['b.ptx: changed']);
  });

  test('odd names, renames, UTF-16, and a file named outright', () => {
    const names = ['--output=x.ptx', 'new\nline "é" $(x).PTX'];
    const all = (text) => Object.fromEntries([...names, 'k.md'].map((name) => [name, text]));
    const repo = repository({ ...all(BASE), 'from.ptx': kernel({ name: 'moved' }) });
    repo.git('rm', 'from.ptx');
    repo.commit({ ...all(CHURNED), 'to.ptx': utf16(kernel({ name: 'moved', first: 30 })) });
    expect(diffIn(repo.folder, ['--git', 'HEAD~..HEAD']).files).toEqual([
      ...names.map((name) => `${name}: renamed`),
      'from.ptx -> to.ptx: renamed',
    ]);
    expect(diffIn(repo.folder, ['--git', 'HEAD~', '--', names[0], 'k.md']).files).toEqual([
      `${names[0]}: renamed`,
      'k.md: renamed',
    ]);
  });

  test('a file that cannot be read does not hide the others', () => {
    const repo = repository({ 'a.ptx': BASE, 'big.ptx': BASE, 'cut.ptx': BASE, 'z.ptx': BASE });
    symlinkSync('a.ptx', join(repo.folder, 'link.ptx'));
    repo.commit({
      'a.ptx': EDITED,
      'big.ptx': BASE + '\n'.repeat(2 ** 20),
      'cut.ptx': BASE.slice(0, -10),
      'z.ptx': CHURNED,
    });
    const run = diffIn(repo.folder, ['--git', 'HEAD^!', '--max-file-mb', '1']);
    expect(run.files).toEqual([
      'a.ptx: changed',
      'big.ptx: error',
      'cut.ptx: error',
      'null -> link.ptx: error',
      'z.ptx: renamed',
    ]);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('--max-file-mb') });
  });

  test('an unresolved conflict is an error', () => {
    const repo = branches();
    repo.commit({ 'b.ptx': kernel({ addend: 7 }) });
    expect(() => repo.git('merge', 'main')).toThrow();
    expect(diffIn(repo.folder, ['--staged'])).toMatchObject({
      status: 2,
      stderr: 'asmgold: b.ptx: has unresolved conflicts\n',
    });
  });

  test('a Git LFS pointer is read through its filter', () => {
    const pointer = (oid) => `version https://git-lfs.github.com/spec/v1\noid ${oid}\n`;
    const repo = repository({
      '.gitattributes': '*.ptx filter=lfs\n',
      'a.ptx': pointer('one'),
      one: BASE,
      two: CHURNED,
    });
    repo.commit({ 'a.ptx': pointer('two') });
    repo.git('config', 'filter.lfs.smudge', 'cat "$(sed -n "s/^oid //p")"');
    expect(diffIn(repo.folder, ['--git', 'HEAD^!']).files).toEqual(['a.ptx: renamed']);
  });

  test('no change to tracked assembly is clean, but having none to look at is an error', () => {
    const { folder } = branches();
    expect(diffIn(folder, ['--git', 'HEAD'])).toMatchObject({ status: 0, files: [] });
    for (const path of ['docs', 'typo']) {
      expect(diffIn(folder, ['--git', 'main', path])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('tracks no PTX'),
      });
    }
  });

  test('a revision is never an option, and a bad one is named', () => {
    const { folder } = branches();
    expect(diffIn(folder, ['--git=--output=made']).stderr).toBe("asmgold: unknown revision '--output=made'\n");
    expect(existsSync(join(folder, 'made'))).toBe(false);
    expect(diffIn(folder, ['--git', '']).status).toBe(2);
    expect(diffIn(folder, ['--staged', '--git', 'main..topic']).status).toBe(2);
    const outside = scratchFolder();
    const env = { ...ENV, LC_ALL: 'C', GIT_CEILING_DIRECTORIES: join(outside, '..') };
    expect(diffIn(outside, ['--git', 'HEAD'], { env }).stderr).toMatch(/^asmgold: git: not a git repository.*\n$/);
  });

  test.each([
    ['main...HEAD', []],
    ['origin/main...HEAD', []],
    ['origin/main...HEAD', ['--no-single-branch']],
    ['HEAD~1..HEAD', []],
  ])('in a shallow clone, the fetch suggested for %s %j works', (range, flags) => {
    const clone = branches().clone('--depth=1', ...flags);
    const { status, stderr } = diffIn(clone.folder, ['--git', range]);
    expect(status).toBe(2);
    clone.git(.../"git (fetch [^"]+)"/.exec(stderr)[1].split(' '));
    expect(diffIn(clone.folder, ['--git', range]).files).toEqual(['sub/a.ptx: renamed']);
  });
});

describe('as a git diff driver', () => {
  function driven(files) {
    const repo = repository({ '.gitattributes': '*.bin binary', ...files });
    expect(asmgold(['init', '--git'], { cwd: repo.folder, env: ENV }).status).toBe(0);
    repo.commit();
    return repo;
  }

  test('init --git can be run again, and keeps what .gitattributes held', () => {
    const repo = driven({ 'a.ptx': BASE });
    asmgold(['init', '--git'], { cwd: repo.folder, env: ENV });
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.git('check-attr', 'diff', 'x.bin', 'x.PTX')).toBe('x.bin: diff: unset\nx.PTX: diff: asmgold\n');
  });

  test('git diff hides churn, and shows edits, additions, removals and renames', () => {
    const repo = driven({
      '-churn.ptx': BASE,
      'edit.ptx': BASE,
      'from.ptx': kernel({ name: 'moved' }),
      'gone.ptx': '.version 8.0\n.target sm_80\n.entry gone() { ret; }\n',
    });
    repo.git('mv', 'from.ptx', 'to é.ptx');
    repo.git('rm', 'gone.ptx');
    repo.commit({ '-churn.ptx': CHURNED, 'edit.ptx': EDITED, 'fresh.ptx': kernel({ name: 'fresh' }) });
    const [churn, edit, fresh, gone, moved] = repo.git('diff', 'HEAD~').split(/^(?=diff --git)/m);
    expect(churn).toContain('1 kernel renamed');
    expect(churn).not.toContain('add.s32');
    expect(edit).toMatch(/\+.*add\.s32.*, 2;/);
    expect(fresh).toContain('added kernel fresh');
    expect(gone).toContain('removed kernel gone');
    expect(moved).toContain('a/from.ptx b/to é.ptx');
  });

  test('a file that does not parse is shown as text, and git goes on', () => {
    const repo = driven({ 'a.ptx': BASE, 'b.ptx': BASE, 'c.ptx': BASE });
    repo.write({ 'a.ptx': `${BASE}<<<<<<< ours\n`, 'b.ptx': Buffer.from([0, 1]), 'c.ptx': EDITED });
    const output = repo.git('diff');
    expect(output).toMatch(/^asmgold: a\.ptx:\d+:\d+: .*\n--- a\/a\.ptx\n[\s\S]*^\+<<<<<<< ours$/m);
    expect(output).toContain('Binary files a/b.ptx and b/b.ptx differ');
    expect(output).toContain('1 kernel changed');
  });

  test('an unmerged path is named', () => {
    const repo = driven({ 'a.ptx': BASE });
    repo.git('branch', 'topic');
    repo.commit({ 'a.ptx': EDITED });
    repo.git('switch', 'topic');
    repo.commit({ 'a.ptx': kernel({ addend: 7 }) });
    expect(() => repo.git('merge', 'main')).toThrow();
    expect(repo.git('diff', '--cached')).toBe('* Unmerged path a.ptx\n');
  });

  test('its output can still be piped to --patch', () => {
    const repo = driven({ 'a.ptx': BASE, 'b "q".ptx': BASE, 'notes.txt': '' });
    repo.write({ 'a.ptx': EDITED, 'b "q".ptx': CHURNED, 'notes.txt': 'more\n' });
    const input = repo.git('diff');
    expect(diffIn(repo.folder, ['--patch', '-'], { input }).files).toEqual(['a.ptx: changed', 'b "q".ptx: renamed']);
    expect(diffIn(scratchFolder(), ['--patch', '-'], { input }).status).toBe(2);
  });
});
