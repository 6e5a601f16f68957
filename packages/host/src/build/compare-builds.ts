// Compiles what differs between two sets of builds, and compares the output.
import { type Both, both, decodeText, encodeText, SIDES, type Side, tidy } from '@asmgold/base';

import { doTasks } from '../compare/compare.js';
import { holdsMachineCode } from '../compare/kinds.js';
import { type CompareOptions, nameOf, type Pair, sourcesOf, wholeFileDiff } from '../compare/pair.js';
import { type Plan, planComparison } from '../compare/plan.js';
import { dealOut, type ShardResult, shardResult } from '../compare/shards.js';
import { memorySource, type Source } from '../compare/source.js';
import { type Build, type BuildOptions, Compiler } from './compile.js';
import { flagChanges } from './flag-changes.js';

export interface ScrubbedBuild extends Build {
  /** Applied to its text before anything reads it. */
  edit?: (assembly: string) => string;
}

export interface BuildSides {
  builds: Both<ScrubbedBuild[]>;
  /** For messages: `at 1a2b3c4`, `with nvcc`. */
  labels: Both<string>;
  /** Called before a side's builds are run. */
  show?: (side: Side) => void;
  /** What is to be compared besides, given the files that the builds read. */
  rest?: (read: Set<string>) => Plan;
}

function sourceOf({ name, edit }: ScrubbedBuild, bytes: Uint8Array): Source {
  const source = memorySource(name, bytes);
  return edit && !holdsMachineCode(source)
    ? memorySource(name, encodeText(edit(tidy(decodeText(bytes, name)))))
    : source;
}

/** Compiles, and gives a function that compares. Only the first has programs to stop and files to remove. */
export async function compileSides(
  sides: BuildSides,
  options: BuildOptions & CompareOptions,
): Promise<() => ShardResult> {
  const { labels, show, rest } = sides;
  const { shard } = options;
  const all = both((side) => new Map(sides.builds[side].map((build) => [build.name, build])));
  const names = [...new Set([...all.old.keys(), ...all.new.keys()])].sort();
  // Builds that came or went may pair with each other, so they stay together.
  const isPaired = (name: string) => all.old.has(name) && all.new.has(name);
  const owners =
    shard &&
    dealOut(
      names.map(() => 1),
      shard,
    );
  const own = names.filter((name, at) => !shard || (isPaired(name) ? owners![at] : 1) === shard.index);

  const compiler = new Compiler(options);
  const keyed = both(() => new Map<string, ScrubbedBuild & { key?: string; files: string[] }>());
  for (const side of SIDES) {
    show?.(side);
    const builds = own.flatMap((name) => all[side].get(name) ?? []);
    const inputs = await compiler.inputsOf(builds, labels[side]);
    for (const [at, build] of builds.entries()) keyed[side].set(build.name, { ...build, ...inputs[at]! });
  }
  const isSame = (name: string) =>
    keyed.old.get(name)?.key !== undefined && keyed.old.get(name)?.key === keyed.new.get(name)?.key;
  const outputs = both(() => new Map<string, Source>());
  for (const side of SIDES.toReversed()) {
    show?.(side);
    const builds = [...keyed[side].values()].filter(({ name }) => !isSame(name));
    const compiled = await compiler.compile(builds, labels[side]);
    for (const [at, build] of builds.entries()) outputs[side].set(build.name, sourceOf(build, compiled[at]!));
  }

  function pairOf(name: string): Pair {
    if (isSame(name)) {
      const pair = both(() => memorySource(name, new Uint8Array()));
      return { ...pair, kind: 'assembly', known: wholeFileDiff(pair, 'source', 'identical') };
    }
    const pair = both((side) => outputs[side].get(name) ?? null);
    const optionChanges = isPaired(name) ? flagChanges(both((side) => all[side].get(name)!.words)) : undefined;
    return { ...pair, optionChanges, kind: sourcesOf(pair).some(holdsMachineCode) ? 'binary' : 'assembly' };
  }
  return () => {
    const places = new Map(names.map((name, place) => [name, place]));
    const built = planComparison(own.map(pairOf), options).pairs;
    const tasks = built.map((pair) => ({ pair, place: places.get(nameOf(pair))! }));
    const read = new Set(SIDES.flatMap((side) => [...keyed[side].values()].flatMap(({ files }) => files)));
    const { pairs, skipped }: Plan = rest?.(read) ?? { pairs: [], skipped: [] };
    if ((shard?.index ?? 1) === 1)
      for (const [at, pair] of pairs.entries()) tasks.push({ pair, place: names.length + at });
    return shardResult(doTasks(tasks, options), skipped, shard, [names, labels]);
  };
}
