import { Ballot, both, cached, pairsByKey } from '@asmgold/base';
import { isFunction, type Module } from '@asmgold/languages';
import { steadyName } from './inventory.js';
import { type Outline, outliner, outlineScore } from './outline.js';
import { type Likeness, type Pair, Rounds } from './rounds.js';

const functionNames = (module: Module) => module.items.filter(isFunction).map(steadyName);

/** A module for which the names of its functions speak. A library holds hundreds for each target. */
function mostFunctionsShared(rounds: Rounds<Module>): Map<Module, Module> {
  const leftovers = rounds.leftovers();
  const entries = both((side) =>
    leftovers[side].flatMap((module) => functionNames(module).map((name) => ({ module, name }))),
  );
  const ballot = new Ballot<Module>();
  for (const [old, now] of pairsByKey(entries.old, entries.new, (it) => `${it.module.name} ${it.name}`)) {
    ballot.vote(old.module, now.module);
  }
  return ballot.winners();
}

export function pairModules(oldModules: Module[], newModules: Module[]): Pair<Module>[] {
  const [outline, known] = [outliner(), new Map<Module, Outline>()];
  const outlineOf = (module: Module) => cached(known, module, () => outline([module]));
  const likeness: Likeness<Module> = {
    nameOf: (module) => `${functionNames(module).sort()}`,
    cluesOf: (module) => outlineOf(module).clues,
    fingerprintOf: (module) => outlineOf(module).fingerprint,
    score: (old, now) => outlineScore(outlineOf(old), outlineOf(now)),
  };
  const rounds = new Rounds({ old: oldModules, new: newModules });
  const by = (keyOf: (module: Module) => unknown) => {
    rounds.byUnique(keyOf);
    rounds.byContent(keyOf, likeness);
  };
  by((module) => `${module.name} ${likeness.nameOf(module)}`);
  rounds.take(mostFunctionsShared(rounds));
  by(likeness.nameOf);
  by((module) => module.name);
  by(() => true);
  return rounds.result();
}
