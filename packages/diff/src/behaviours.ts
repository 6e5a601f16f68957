// Whether each changed PTX function still computes the same: by the proofs at hand, or else by running both sides.
import { type Both, both, SIDES } from '@asmgold/base';
import { type Item, isFunction, type Module, type PtxItem } from '@asmgold/languages';
import type { Behaviour } from '@asmgold/witness';
import type { Judgement } from './judge.js';
import type { Pair } from './pairing.js';
import type { ItemDiff } from './result.js';
import { type RunContext, runFunctions } from './runs.js';
import { isChange, levelOf, verdictOf, worstLevel } from './verdict.js';

type Answer = Pick<ItemDiff, 'behaviour' | 'passesAt'>;

const isPaired = (pair: Pair<Item>): pair is Both<PtxItem> => pair.old !== undefined && pair.new !== undefined;

/** A shared array that is only aligned more strictly lies where it could have lain before. */
function isOnlyRealigned(pair: Pair<PtxItem>): boolean {
  const { old, new: now } = both((side) => pair[side]?.symbol?.declaration);
  if (old?.space !== 'shared' || !now || (now.align ?? 0) < (old.align ?? Infinity)) return false;
  return JSON.stringify({ ...old, align: 0 }) === JSON.stringify({ ...now, align: 0 });
}

/** Whether the item by itself leaves every result as it was. What is on one side only counts in the proofs of its users. */
function isHarmless({ pair, facts }: Judgement): boolean {
  if (!isPaired(pair) || isOnlyRealigned(pair)) return true;
  if (!isFunction(pair.old)) return facts.body !== 'unproved' && facts.interfaceChanges.length === 0;
  return facts.body !== 'unproved' && facts.allowsProof;
}

/** The host has no name for shared memory, nor for what a compiler made. */
const isHiddenVariable = (pair: Pair<PtxItem>) =>
  SIDES.every((side) => {
    const item = pair[side];
    return !item || (item.kind === 'variable' && (item.incidental || item.symbol?.declaration?.space === 'shared'));
  });

export function findBehaviours(
  module: Pair<Module>,
  { judgements, references, keyOf, options }: RunContext,
): Map<Pair<Item>, Answer> {
  const all = [...judgements.values()];
  const changed = all.filter(({ facts }) => isChange(verdictOf(facts))).map(({ pair }) => pair);
  const functions = changed.filter(isPaired).filter((pair) => pair.old.code && pair.new.code);
  if (!module.old?.ptx || !module.new?.ptx) return new Map();

  const above = (test: (judgement: Judgement) => boolean) => references.above(all.filter(test).map(({ pair }) => pair));
  const unproved = above((judgement) => !isHarmless(judgement));
  const assumptions = [...new Set(all.flatMap(({ facts }) => facts.assumes))].map((assumption) => ({
    assumption,
    users: above(({ facts }) => facts.assumes.includes(assumption)),
  }));
  const behaviours = new Map<Pair<Item>, Behaviour>();
  for (const pair of functions) {
    const assumes = assumptions.filter(({ users }) => users.has(pair)).map(({ assumption }) => assumption);
    behaviours.set(pair, unproved.has(pair) ? { kind: 'unknown', why: 'it was not run' } : { kind: 'proved', assumes });
  }
  const toRun = functions.filter((pair) => unproved.has(pair));
  if (options.run && toRun.length > 0) {
    const modules = { old: module.old.ptx, new: module.new.ptx };
    for (const [pair, behaviour] of runFunctions(modules, toRun, isHarmless, {
      judgements,
      references,
      keyOf,
      options,
    }))
      behaviours.set(pair, behaviour);
  }

  const answers = new Map<Pair<Item>, Answer>(Array.from(behaviours, ([pair, behaviour]) => [pair, { behaviour }]));
  const levelOfUser = (user: Pair<Item>) => {
    const { kind } = behaviours.get(user) ?? {};
    return kind === 'proved' || kind === 'tested' || kind === 'rounding'
      ? kind
      : levelOf(verdictOf(judgements.get(user)!.facts));
  };
  for (const pair of changed.filter(isHiddenVariable)) {
    const users = [...references.above([pair])].filter((user) => user !== pair && !isHiddenVariable(user));
    const passesAt = worstLevel(['proved', ...users.map(levelOfUser)]);
    if (passesAt !== 'changed') answers.set(pair, { passesAt });
  }
  return answers;
}
