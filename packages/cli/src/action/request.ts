import { InputError } from '@asmgold/base';
import type { Request } from '../diff/request.js';
import { pattern, positiveInteger, shard } from '../options.js';
import { type Event, eventRange } from './event.js';
import { input, isOn, lines, parsed } from './workflow.js';

/** The inputs, as the arguments and options of `diff`. */
export function requested(event: Event): { paths: string[]; request: Request } {
  const [old, now, range, merge, paths] = [input('old'), input('new'), input('range'), input('merge'), lines('paths')];
  const request: Request = {
    scrub: lines('scrub').map((line) => parsed('scrub', pattern, line)!),
    build: isOn('build'),
    run: isOn('run'),
    runBudget: parsed('run-budget', positiveInteger),
    launch: lines('launches'),
    shard: parsed('shard', shard),
  };
  const namesCommits = range !== '' || paths.length > 0;
  if (merge) {
    if (old || now || namesCommits || request.shard) throw new InputError('the "merge" input takes nothing to compare');
    return { paths: [merge], request: { merge: true } };
  }
  if (!old && !now) return { paths, request: { ...request, git: range || eventRange(event, process.env.GITHUB_SHA!) } };
  if (old && now && !namesCommits && !request.build) return { paths: [old, now], request };
  throw new InputError('the "old" and "new" inputs go together, and without "range", "paths" or "build"');
}
