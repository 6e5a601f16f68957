import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { asmgold, CLI, scratchFolder } from './support/cli.js';
import { diffIn, ENV, repository } from './support/git.js';
import { BASE, EDITED, kernel } from './support/kernel.js';

const storing = (statements) => `.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 out, .param .u32 n)
{
.reg .pred %p<2>; .reg .b32 %r<9>; .reg .b64 %rd<2>;
ld.param.u64 %rd1, [out];
ld.param.u32 %r1, [n];
${statements}
st.global.u32 [%rd1], %r2;
ret;
}
`;

// They part only where n * n * n is 12345 cubed, which no search would guess.
const FILES = {
  'old.ptx': storing('mov.u32 %r2, 0;'),
  'new.ptx': storing(
    `mul.lo.u32 %r3, %r1, %r1; mul.lo.u32 %r3, %r3, %r1; setp.eq.u32 %p1, %r3, ${12345 ** 3 % 2 ** 32}; selp.u32 %r2, 1, 0, %p1;`,
  ),
  'launch.json': JSON.stringify({
    kernel: 'k',
    grid: [1],
    block: [1],
    args: [{ buffer: 'out' }, { u32: 12345 }],
    buffers: { out: { type: 'u32', length: 1 } },
  }),
};

function outcome(...flags) {
  const { status, result } = diffIn(scratchFolder(FILES), ['old.ptx', 'new.ptx', ...flags]);
  return [status, result.files[0].functions[0].behaviour.kind];
}

test.each([
  [[], 1, 'tested'],
  [['--accept', 'proved'], 1, 'tested'],
  [['--accept', 'tested'], 0, 'tested'],
  [['--accept', 'rounding', '--no-run'], 1, 'unknown'],
  [['--accept', 'rounding', '--run-budget', '1'], 1, 'unknown'],
  [['--accept', 'rounding', '--launch', 'launch.json'], 1, 'differs'],
])('%j exits %i with the kernel %s', (flags, ...expected) => {
  expect(outcome(...flags)).toEqual(expected);
});

test('a launch that no kernel can use is told of', () => {
  const cwd = scratchFolder({ ...FILES, 'a.ptx': kernel({ name: 'other' }) });
  expect(diffIn(cwd, ['a.ptx', 'a.ptx', '--launch', 'launch.json']).stderr).toMatch(
    /launch\.json: .* kernel named k\n$/,
  );
  expect(diffIn(cwd, ['a.ptx', 'a.ptx', '--launch', 'gone.json']).status).toBe(2);
});

test('a witness between two commits replays on the saved code, whatever the working tree holds', () => {
  const repo = repository({ 'a.ptx': BASE });
  repo.commit({ 'a.ptx': EDITED });
  const diff = (...flags) => diffIn(repo.folder, ['--git', 'HEAD^!', ...flags]).result.files[0];
  expect(diff().isUnsaved).toBeUndefined();
  repo.write({ 'a.ptx': BASE });
  expect(diff().isUnsaved).toBe(true);
  const { files, code } = diff('--witnesses', 'found').functions[0].behaviour;
  const [old, now] = ['old', 'new'].map((side) =>
    asmgold(['run', code[side], '--launch', files[side]], { cwd: repo.folder }),
  );
  expect([old.status, now.status]).toEqual([0, 0]);
  expect(now.stdout).not.toBe(old.stdout);
});

test('the git driver takes the same flags', () => {
  const repo = repository({ 'k.ptx': FILES['old.ptx'], 'launch.json': FILES['launch.json'] });
  repo.write({ 'k.ptx': FILES['new.ptx'] });
  const gitDiff = (flags) => {
    const env = { ...ENV, GIT_EXTERNAL_DIFF: `'${process.execPath}' '${CLI}' diff ${flags} --` };
    return execFileSync('git', ['diff'], { cwd: repo.folder, env, encoding: 'utf8' });
  };
  expect(gitDiff('')).toContain('1 tested');
  expect(gitDiff('--launch launch.json')).toContain('1 differs');
});
