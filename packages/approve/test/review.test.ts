import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../../test/support/cli.js';
import { approvedProject, ptx, statuses } from './support.js';

/** Three real changes, with churn in the second and the last place. */
async function failing() {
  const named = (texts) => Object.fromEntries(texts.map((text, index) => [`fixtures/${'abcde'[index]}.ptx`, text]));
  const p = await approvedProject(named(Array(5).fill(ptx())));
  const [changed, churn] = [ptx({ constant: 8 }), ptx({ first: 5 })];
  p.write(named([changed, churn, changed, changed, churn]));
  return p;
}

test.each([
  ['fixture', 'fixtures/a.ptx', ptx({ constant: 9 })],
  ['golden', 'approved/a.ptx.approved.ptx', ptx({ constant: 9 })],
])('a %s that changes while its diff is on screen is not approved', async (_, file, text) => {
  const p = await failing();
  function decide() {
    p.write({ [file]: text });
    return 'accept';
  }
  expect((await p.review({ patterns: ['a.ptx'], decide })).cases[0].error).toMatch(/has changed since it was compared/);
  expect(p.read('approved/a.ptx.approved.ptx')).not.toMatch(/, 8;/);
});

test('a cause that is accepted approves the cases that have no other', async () => {
  const names = ['a', 'b', 'more', 'other', 'twice'];
  const p = await approvedProject(Object.fromEntries(names.map((name) => [`fixtures/${name}.ptx`, ptx()])));
  const volatile = (text) => text.replace('st.global', 'st.volatile.global');
  const tuned = (options) => ptx({ tuning: '.maxntid 64', ...options });
  p.write({
    'fixtures/a.ptx': tuned(),
    'fixtures/b.ptx': tuned({ first: 9 }),
    'fixtures/more.ptx': tuned({ constant: 8 }),
    'fixtures/other.ptx': volatile(ptx()),
    'fixtures/twice.ptx': volatile(tuned()),
  });
  const asked = [];
  function decide({ failure, causes }) {
    asked.push(failure.name);
    return causes.length > 0 ? { accept: causes[0] } : 'skip';
  }
  await p.review({ decide });
  expect(asked.at(-1)).not.toMatch(/^[ab]\./);
  expect(Object.values(statuses(await p.check()))).toEqual(['passed', 'passed', 'failed', 'passed', 'passed']);
});

test('without a terminal, review says so', async () => {
  expect((await failing()).cli(['review'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
});

const hasTerminal = spawnSync('python3', ['-c', 'import pty, os; os.waitstatus_to_exitcode']).status === 0;

describe.skipIf(!hasTerminal)('in a pseudo-terminal', () => {
  /** Presses each key when the prompt for it has appeared. */
  async function press(p, keys) {
    const bridge = fileURLToPath(new URL('terminal.py', import.meta.url));
    const child = spawn('python3', [bridge, process.execPath, CLI, 'review'], {
      cwd: p.root,
      env: { ...process.env, NO_COLOR: '1', GIT_PAGER: 'cat' },
    });
    onTestFinished(() => void child.kill());
    let screen = '';
    let pressed = 0;
    child.stdout.setEncoding('utf8').on('data', (text) => {
      screen += text;
      if (screen.split('[q]uit: ').length - 1 > pressed) child.stdin.write(keys[pressed++] ?? 'q');
    });
    const [status] = await once(child, 'close');
    expect(pressed).toBe(keys.length);
    return { screen, status };
  }

  test('accept, accept all churn, diff tool, reject and skip', async () => {
    const p = await failing();
    const { screen, status } = await press(p, ['xa', 'c', 'd', 'r', 's']);
    expect(screen).toMatch(/\[1\/5\] FAIL a\.ptx: changed[\s\S]*add\.s32.*8;/);
    expect(screen).toMatch(/diff --git .*c\.ptx\.received\.ptx/);
    expect(screen).not.toContain('[5/5]');
    expect(status).toBe(1);
    expect(p.list().filter((name) => name.includes('received.ptx'))).toEqual(['d.ptx.received.ptx']);
    expect(Object.values(statuses(await p.check()))).toEqual(['passed', 'passed', 'failed', 'failed', 'passed']);
  });

  test('a digit accepts a shared change', async () => {
    const p = await failing();
    const tuned = ptx({ tuning: '.maxntid 64' });
    p.write({ 'fixtures/c.ptx': tuned, 'fixtures/d.ptx': tuned });
    const { screen } = await press(p, ['s', '1', 'q']);
    expect(screen).toMatch(/\[1\] accept everywhere: .*maxntid.*2 cases \(c\.ptx and d\.ptx\)/);
    expect(Object.values(statuses(await p.check()))).toEqual(['failed', 'failed', 'passed', 'passed', 'failed']);
  });

  test('Ctrl-C keeps what was accepted, and no more', async () => {
    const p = await failing();
    expect((await press(p, ['a', '\u0003'])).status).toBe(1);
    expect(Object.values(statuses(await p.check()))).toEqual(['passed', 'failed', 'failed', 'failed', 'failed']);
  });
});
