import { append } from '@asmgold/base';
import type { Item } from '@asmgold/languages';
import type { Judgement } from './judge.js';
import type { Pair } from './pairing.js';
import type { References } from './references.js';
import { isChange, verdictOf, worstVerdict } from './verdict.js';

/** A dependant names no more causes than this, which keeps the work linear. */
const MAX_CAUSES = 8;

const isPaired = ({ old, new: now }: Pair<Item>) => old !== undefined && now !== undefined;

/** Notes what each item reaches. It starts from the items' own verdicts, so functions that call each other change only for a cause. */
export function noteDependencies(judgements: Map<Pair<Item>, Judgement>, references: References): void {
  const own = new Map(Array.from(judgements, ([pair, { facts }]) => [pair, verdictOf(facts)]));
  const causes = new Map<Pair<Item>, Pair<Item>[]>();
  for (const [cause, verdict] of own) {
    const reached = new Set(isChange(verdict) ? [cause] : []);
    for (const pair of reached) {
      if (pair !== cause) append(causes, pair, cause);
      if (pair !== cause && isChange(own.get(pair)!)) continue;
      for (const user of references.usersOf(pair)) {
        if (own.has(user) && isPaired(user) && (causes.get(user)?.length ?? 0) < MAX_CAUSES) reached.add(user);
      }
    }
  }
  for (const [pair, all] of causes) {
    const { facts } = judgements.get(pair)!;
    // Its own lines already show that it uses something new, or no longer uses something.
    facts.causes = (isChange(own.get(pair)!) ? all.filter(isPaired) : all).map(
      (cause) => (cause.new ?? cause.old)!.name,
    );
  }

  // What launches a kernel from the device need not keep to the launches that both sides accept.
  const isLaunchedOtherwise = (pair: Pair<Item>) =>
    pair.new?.kind === 'kernel' && Boolean(judgements.get(pair)?.facts.interfaceChanges.length);
  for (const [pair, { facts }] of judgements)
    facts.allowsProof &&= !references.targetsOf(pair).some(isLaunchedOtherwise);

  for (const verdict of ['renamed', 'equivalent'] as const) {
    for (const pair of references.above([...own.keys()].filter((it) => own.get(it) === verdict))) {
      const facts = judgements.get(pair)?.facts;
      if (facts) facts.reaches = worstVerdict([facts.reaches, verdict]);
    }
  }
}
