import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import {
  type Decision,
  loadDiffTool,
  type Question,
  type ReviewOptions,
  renderCase,
  renderRun,
  review,
  type SharedCause,
} from '@asmgold/approve';
import { counted, InputError, listed, printable } from '@asmgold/base';
import { wantsColor } from '../color.js';
import { print, warn } from '../output.js';
import { supervised } from './supervised.js';

const DECISIONS = new Map<string, Decision>([
  ['a', 'accept'],
  ['r', 'reject'],
  ['s', 'skip'],
  ['c', 'accept-churn'],
  ['q', 'quit'],
]);
const PROMPT = '[a]ccept  [r]eject  [s]kip  accept all [c]hurn  [v]erbose  [d]iff tool  [q]uit: ';
/** One for each digit. */
const MOST_CAUSES = 9;

function causeLine(key: number, { title, cases, settles }: SharedCause): string {
  const where = `in ${counted(cases.length, 'case')} (${listed(cases, 3)}), and is all that is left in ${settles.length}`;
  return `${printable(`[${key}] accept everywhere: ${title}; it is ${where}`)}\n`;
}

/** Key presses from now on. Ctrl-C, Ctrl-D, Escape, a signal and the end of input all read as `q`. */
function keyboard(signal: AbortSignal): () => Promise<string> {
  emitKeypressEvents(process.stdin.setRawMode(true));
  const presses = on(process.stdin, 'keypress', { close: ['end'], signal });
  return async () => {
    const press = await presses.next().catch(() => undefined);
    const key: Key | undefined = press?.value?.[1];
    if (!key || key.name === 'escape' || (key.ctrl && (key.name === 'c' || key.name === 'd'))) return 'q';
    return key.ctrl || key.meta ? '' : (key.name ?? '');
  };
}

async function openDiffTool(name: string, { root, failure }: Question): Promise<void> {
  process.stdin.setRawMode(false);
  try {
    await loadDiffTool(name)(root, failure);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(error.message);
  } finally {
    process.stdin.setRawMode(true);
  }
}

export async function runReview(
  flags: Omit<ReviewOptions, 'decide'> & { diffTool: string; verbose?: boolean },
): Promise<void> {
  if (!process.stdin.isTTY) throw new InputError('review needs a terminal; without one, use check and approve');
  const color = wantsColor();
  let nextKey: (() => Promise<string>) | undefined;
  let shown: number | undefined;

  async function ask(question: Question, signal: AbortSignal): Promise<Decision> {
    nextKey ??= keyboard(signal);
    const { failure, position, total } = question;
    if (shown !== position)
      print(
        `\n[${position}/${total}] ${await renderCase(failure, { color, showNew: true, verbose: flags.verbose })}\n`,
      );
    shown = position;
    const causes = question.causes.slice(0, MOST_CAUSES);
    for (const [index, cause] of causes.entries()) print(causeLine(index + 1, cause));
    print(PROMPT);
    for (;;) {
      const key = await nextKey();
      const cause = /^\d$/.test(key) ? causes[Number(key) - 1] : undefined;
      if (cause) {
        print(`accept ${key}, which approves ${counted(cause.settles.length, 'case')}\n`);
        return { accept: cause };
      }
      const decision = DECISIONS.get(key);
      if (decision) {
        print(`${decision}\n`);
        return decision;
      }
      if (key === 'v')
        print(`verbose\n${await renderCase(failure, { color, showNew: true, verbose: true })}\n${PROMPT}`);
      if (key !== 'd') continue;
      print('diff tool\n');
      await openDiffTool(flags.diffTool, question);
      print(PROMPT);
    }
  }

  try {
    const result = await supervised((options) =>
      review({ ...flags, ...options, decide: (question) => ask(question, options.signal) }),
    );
    print(`\n${await renderRun(result, 'text', { color, brief: true })}`);
  } finally {
    process.stdin.setRawMode(false).pause();
  }
}
