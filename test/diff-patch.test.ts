import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { diffPatch } from '@asmgold/host';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from './support/cli.js';
import { diffIn, outline, repository } from './support/git.js';
import { BASE, CHURNED, crlf, EDITED, kernel, utf16 } from './support/kernel.js';

const read = (patch, cwd = scratchFolder()) => outline(diffPatch(patch, { cwd }));

/** A commit that turns `before` into `after`, and a repository that has not seen it. */
function change(before, after, ...initFlags) {
  const repo = repository(before, ...initFlags);
  const behind = repo.clone();
  repo.commit(after);
  return { repo, behind, patch: repo.git('diff', 'HEAD~') };
}

describe('whole files are recovered', () => {
  test.each([
    ['LF files', (text) => text, []],
    ['CRLF files with a byte-order mark', (text) => `\uFEFF${crlf(text)}`, []],
    ['files with no final newline', (text) => text.trimEnd(), []],
    ['a SHA-256 repository', (text) => text, ['--object-format=sha256']],
  ])('from both blobs, or from either and the hunks: %s', (_, save, flags) => {
    const { repo, behind, patch } = change({ 'a.ptx': save(BASE) }, { 'a.ptx': save(CHURNED) }, ...flags);
    for (const cwd of [repo.folder, behind.folder, scratchFolder({ 'a.ptx': save(CHURNED) })]) {
      expect(read(patch, cwd)).toEqual(['a.ptx: renamed']);
    }
  });

  test('from a patch that was saved untidily', () => {
    const { repo, patch } = change({ 'a b.ptx': BASE, 'notes.txt': '' }, { 'a b.ptx': CHURNED, 'notes.txt': 'more' });
    const expected = ['a b.ptx: renamed'];
    expect(diffIn(repo.folder, ['--patch', '-'], { input: utf16(crlf(patch)) })).toMatchObject({
      status: 0,
      files: expected,
    });
    for (const saved of [patch.replaceAll('\t', '    '), patch.replace(/ +$/gm, ''), `\uFEFF${patch.trimEnd()}`]) {
      expect(read(saved, repo.folder)).toEqual(expected);
    }
  });

  test.each(['diff.noprefix', 'diff.mnemonicPrefix', 'color.ui=always', 'diff.context=0', 'core.quotePath=false'])(
    'with git set to %s',
    (setting) => {
      const name = 'sub/é\t"x".ptx';
      const repo = repository({ [name]: BASE, 'sub/wide.ptx': utf16(BASE) });
      repo.write({ [name]: CHURNED, 'sub/wide.ptx': utf16(EDITED) });
      expect(read(repo.git('-c', setting, 'diff'), join(repo.folder, 'sub'))).toEqual([
        'sub/wide.ptx: changed',
        `${name}: renamed`,
      ]);
    },
  );

  test('from the patch alone, where it holds them', () => {
    const { repo } = change({ 'a.ptx': BASE }, { 'a.ptx': CHURNED, 'b.ptx': kernel({ name: 'fresh' }) });
    const { files } = diffPatch(repo.git('diff', '-U9999', 'HEAD~'), { cwd: scratchFolder() });
    expect(files.map((file) => file.functions[0].verdict)).toEqual(['renamed', 'added']);
  });

  test('a series of mails gives the net change of each file', () => {
    const repo = repository({ 'a.ptx': BASE });
    const behind = repo.clone();
    repo.commit(
      { 'a.ptx': EDITED, 'passing.ptx': kernel({ name: 'passing' }) },
      'Edit\n\n--- not a header\n+++ nor this\n- nor a hunk',
    );
    repo.git('mv', 'a.ptx', 'b.ptx');
    repo.commit();
    repo.git('rm', 'passing.ptx');
    repo.commit({ 'b.ptx': CHURNED });
    const mails = repo.git('format-patch', '--stdout', 'HEAD~3');
    expect(read(mails, behind.folder)).toEqual(['a.ptx -> b.ptx: renamed']);
    expect(read(mails.replace(/ +$/gm, ''), behind.folder)).toEqual(['a.ptx -> b.ptx: renamed']);
  });

  test('a new name or mode alone changes no code', () => {
    const repo = repository({ 'a.ptx': BASE, 'm.ptx': EDITED });
    repo.git('mv', 'a.ptx', 'b.ptx');
    chmodSync(join(repo.folder, 'm.ptx'), 0o755);
    expect(read(repo.git('diff', 'HEAD'))).toEqual(['a.ptx -> b.ptx: identical', 'm.ptx: identical']);
  });
});

describe('nothing is guessed', () => {
  test('hunks alone prove nothing, and show the edit', () => {
    const { patch } = change({ 'a.ptx': BASE, 'b.ptx': BASE }, { 'a.ptx': CHURNED, 'b.ptx': EDITED });
    const run = diffIn(scratchFolder({ 'a.ptx': kernel({ first: 40 }) }), ['--patch', '-'], { input: patch });
    expect(run).toMatchObject({ status: 1, files: ['a.ptx: changed', 'b.ptx: changed'] });
    expect(run.result.files[0].notes.join()).toContain('proved');
    expect(JSON.stringify(run.result.files[1])).toContain('add.s32');
  });

  test('ids do not vouch for edited hunks', () => {
    const { repo, patch } = change({ 'a.ptx': BASE }, { 'a.ptx': CHURNED });
    expect(read(patch.replace('%r11, 1;', '%r11, 2;'), repo.folder)).toEqual(['a.ptx: changed']);
  });

  test('a patch that lost its last hunk is not taken for the whole change', () => {
    const after = BASE.replace('8.0', '8.1').replace(
      ', 3;\n\tst.global.u32 \t[%rd1],',
      ', 4;\n\tst.global.u32 \t[%rd1],',
    );
    const { behind, patch } = change({ 'a.ptx': BASE }, { 'a.ptx': after });
    expect(read(patch.slice(0, patch.lastIndexOf('\n@@') + 1), behind.folder)).toEqual(['a.ptx: changed']);
  });

  test('a file with no lines and no blobs is an error', () => {
    const { patch } = change({ 'a.ptx': utf16(BASE) }, { 'a.ptx': utf16(EDITED) });
    expect(read(patch)).toEqual(['a.ptx: error']);
    expect(
      read(
        'diff --cc a.ptx\nindex 1234567,89abcde..0000000\n--- a/a.ptx\n+++ b/a.ptx\n@@@ -1,1 -1,1 +1,1 @@@\n++ret;\n',
      ),
    ).toEqual(['a.ptx: error']);
  });

  test('what is not a patch of assembly is refused with the cause', () => {
    const { repo, patch } = change({ 'a.ptx': BASE }, { 'a.ptx': EDITED, 'notes.txt': 'more\n' });
    const body = patch.indexOf('@@');
    expect(() => read(patch.replaceAll('\n', ' '))).toThrow(/^<patch>:1: the line breaks of this patch were lost/);
    expect(() => read(patch.replaceAll('\n', '\\n'))).toThrow(/line breaks of this patch were lost/);
    expect(() => read(patch.slice(0, body + 90))).toThrow(/^<patch>:5: .*cut short/);
    expect(() => read('')).toThrow(/is empty/);
    expect(() => read(BASE)).toThrow(/holds no unified diff/);
    expect(() => read(repo.git('diff', 'HEAD~', 'notes.txt'))).toThrow(/changes no PTX/);
  });
});
