// Runs the functions that no proof cleared. A device function that only this module's kernels call is judged through
// them, since they may never pass it what a launch of its own would.
import { type Both, both, type Side } from '@asmgold/base';
import { Executable } from '@asmgold/execute';
import type { Item, KeyOf, PtxItem } from '@asmgold/languages';
import type { PtxModule } from '@asmgold/ptx';
import { type Behaviour, findBehaviour, type Version } from '@asmgold/witness';
import type { Judgement } from './judge.js';
import type { DiffOptions } from './options.js';
import type { Pair } from './pairing.js';
import type { References } from './references.js';

export interface RunContext {
  judgements: Map<Pair<Item>, Judgement>;
  references: References;
  keyOf: KeyOf;
  options: DiffOptions;
}

const FROM_BEST = ['proved', 'tested', 'rounding', 'unknown', 'differs'];

/** Where a function's own lines give nothing to go by, all of them count. */
function markedLines({ pair, facts, hunks }: Judgement, side: Side, usesChangedData: boolean): number[] {
  const { code } = pair[side] as PtxItem;
  const [mark, key] = side === 'old' ? (['-', 'oldLine'] as const) : (['+', 'newLine'] as const);
  const all = () => code!.syntax.body!.map(({ line }) => line);
  if (!pair.old || !pair.new || !facts.allowsProof || usesChangedData) return all();
  return facts.body === 'unproved'
    ? hunks.flatMap(({ rows }) => rows.flatMap((row) => (row.mark === mark ? row[key]! : [])))
    : [];
}

/** What the kernels that call a function say of it. */
function throughCallers(callers: { name: string; behaviour: Behaviour; isSoleCause: boolean }[]): Behaviour {
  const rank = ({ behaviour }: (typeof callers)[0]) => FROM_BEST.indexOf(behaviour.kind);
  const witness = callers.find(({ behaviour, isSoleCause }) => isSoleCause && behaviour.kind === 'differs');
  const { name, behaviour } = witness ?? callers.reduce((a, b) => (rank(b) > rank(a) ? b : a));
  if (behaviour.kind === 'unknown')
    return { kind: 'unknown', why: `it runs only within ${name}, where ${behaviour.why}` };
  return behaviour.kind === 'differs' && !witness
    ? { kind: 'unknown', why: `it runs only within ${name}, which differs` }
    : behaviour;
}

/**
 * Each module that calls a template or an inline function has a `.weak` copy of its own, so only the kernels here are
 * known to call this one. It must agree by itself too, but what only such a run passes it is no witness.
 */
function ofDeviceFunction(pair: Both<PtxItem>, inherited: Behaviour | undefined, run: () => Behaviour): Behaviour {
  const { linkage } = pair.new.code!.syntax;
  if (!inherited) return run();
  if (!linkage || inherited.kind === 'differs' || (linkage === 'weak' && inherited.kind === 'unknown'))
    return inherited;
  const alone = run();
  return linkage === 'weak' && alone.kind === 'differs'
    ? { kind: 'unknown', why: `the kernels that call it agree, but by itself it differs on ${alone.launch}` }
    : alone;
}

export function runFunctions(
  modules: Both<PtxModule>,
  functions: Both<PtxItem>[],
  isHarmless: (judgement: Judgement) => boolean,
  { judgements, references, keyOf, options }: RunContext,
): Map<Pair<Item>, Behaviour> {
  const executables = both((side) => new Executable(modules[side]));
  const kernelCount = modules.new.items.filter((item) => item.kind === 'function' && item.entry).length;
  const isCause = (pair: Pair<Item>) => judgements.has(pair) && !isHarmless(judgements.get(pair)!);

  function run(root: Both<PtxItem>, done: number): Behaviour {
    options.onProgress?.({ done, total: functions.length, name: root.new.name });
    const reached = [...references.below([root])] as Pair<PtxItem>[];
    const isChangedData = (pair: Pair<PtxItem>) => !pair.old?.code && isCause(pair);
    const usesChangedData = (pair: Pair<Item>) => references.targetsOf(pair).some(isChangedData);
    const versionOf = (side: Side): Version => {
      const callees = reached.filter((pair) => pair[side]?.code);
      const marked = callees.flatMap((pair) =>
        judgements.has(pair) ? markedLines(judgements.get(pair)!, side, usesChangedData(pair)) : [],
      );
      const reach = callees.map((pair) => pair[side]!.code!.syntax);
      return {
        executable: executables[side],
        fn: reach[0]!,
        reach,
        marked: new Set(marked),
        hints: root.new.kind === 'kernel' ? options.hints?.[side] : undefined,
      };
    };
    const launches = (options.launches ?? []).filter(({ kernel }) =>
      kernel === undefined
        ? kernelCount === 1 && root.new.kind === 'kernel'
        : kernel === root.old.name || kernel === root.new.name,
    );
    const changedTables = reached.flatMap((pair) =>
      pair.old?.symbol?.initializer && isChangedData(pair) && judgements.get(pair)!.facts.body === 'unproved'
        ? pair.old.symbol.name
        : [],
    );
    const mayRoundOtherwise = reached.some((pair) => judgements.get(pair)?.facts.mayRoundOtherwise);
    return findBehaviour(
      { ...both(versionOf), keyOf, changedTables, mayRoundOtherwise, launches, readFile: options.readLaunchFile },
      options.runBudget,
    );
  }

  const behaviours = new Map<Pair<Item>, Behaviour>();
  const kernels = functions.filter((pair) => pair.new.kind === 'kernel');
  for (const kernel of kernels) behaviours.set(kernel, run(kernel, behaviours.size));
  for (const pair of functions.filter((it) => it.new.kind !== 'kernel')) {
    const users = references.above([pair]);
    const below = references.below([pair]);
    const callers = kernels
      .filter((kernel) => users.has(kernel))
      .map((kernel) => ({
        name: kernel.new.name,
        behaviour: behaviours.get(kernel)!,
        isSoleCause: [...references.below([kernel])].every((it) => !isCause(it) || below.has(it)),
      }));
    const inherited = callers.length > 0 ? throughCallers(callers) : undefined;
    behaviours.set(
      pair,
      ofDeviceFunction(pair, inherited, () => run(pair, behaviours.size)),
    );
  }
  return behaviours;
}
