import { InputError, listed } from '@asmgold/base';
import { Executable, type Launch } from '@asmgold/execute';
import { type ParseOptions, parsePtx, symbolsOf } from '@asmgold/ptx';
import { Runner } from './compare/runner.js';
import { landmarksOf } from './launches/landmarks.js';
import { Proposals } from './launches/proposals.js';
import { Launcher } from './launches/realise.js';
import { signatureOf } from './roles/signature.js';
import type { Subject, Version } from './subject.js';

const MOST_STEPS = 50_000_000;
const BUDGET = 500_000_000;

export interface GuessOptions extends ParseOptions {
  /** A name as written, or a part that only one name has. By default the first kernel. */
  kernel?: string;
}

function versionOf(text: string, options: GuessOptions): Version {
  const { file, kernel } = options;
  const all = parsePtx(text, options).flatMap((module) => {
    const functions = module.items.filter((item) => item.kind === 'function').filter(({ body }) => body);
    return functions.map((fn) => ({ module, functions, fn, name: fn.symbol.name }));
  });
  const alike = all.filter(({ name }) => name.includes(kernel ?? ''));
  const likeliest = kernel === undefined ? (all.find(({ fn }) => fn.entry) ?? all[0]) : alike.length === 1 && alike[0];
  const found = all.find(({ name }) => name === kernel) ?? likeliest;
  if (!found) {
    const names = listed(
      (alike.length > 0 ? alike : all).map(({ name }) => name),
      10,
    );
    throw new InputError(
      all.length > 0 ? `no one function is named ${kernel}; there are ${names}` : 'holds no function to run',
      { file },
    );
  }
  const { module, functions, fn } = found;
  const reach = new Set([fn]);
  for (const caller of reach) {
    const named = new Set(symbolsOf(caller, ({ kind }) => kind === 'function'));
    for (const callee of functions) if (named.has(callee.symbol)) reach.add(callee);
  }
  return { executable: new Executable(module, { file }), fn, reach: [...reach], marked: new Set() };
}

/** A small launch for a user to start from: the first that finishes cleanly and stores something, if any does. */
export function guessLaunch(text: string, options: GuessOptions = {}): Launch {
  const alone = versionOf(text, options);
  const subject: Subject = { old: alone, new: alone, keyOf: (name) => name, launches: [] };
  const signature = signatureOf(subject);
  if (typeof signature === 'string') throw new InputError(signature);
  const landmarks = landmarksOf(subject);
  const proposals = new Proposals(subject, signature, landmarks);
  const launcher = new Launcher(subject, signature, landmarks, proposals.shapes.chosenCluster);
  const runner = new Runner(subject, launcher, BUDGET);
  let first: Launch | undefined;
  for (const trial of proposals.starts()) {
    const launch = launcher.launchOf(trial, 'old');
    const result = runner.run('old', launch, { maxSteps: MOST_STEPS });
    const stores = [...result.outputs.values()].some(({ written }) => written);
    if (result.status === 'finished' && stores && result.problems.length === 0)
      return launcher.sizedTo(trial, launch, result);
    first ??= launcher.sizedTo(trial, launch, result);
    if (runner.isSpent) break;
  }
  return first!;
}
