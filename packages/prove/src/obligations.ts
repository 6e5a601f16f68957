// What must hold of two evaluated functions for them to have the same results.

import { type Both, both, groupBy, otherThan, SIDES, type Side } from '@asmgold/base';
import { type Condition, choose, conditionOf, type Graph, type Memory, NEVER, type Term } from '@asmgold/terms';
import type { Equality, Mismatch } from './equality.js';
import type { Program } from './evaluate/program.js';
import type { Ending, LoopRun, Trace, UniformBranch } from './evaluate/trace.js';
import { doubtfulFusion } from './fusion-doubts.js';
import type { Parting } from './parting.js';
import { newFault } from './reads.js';
import { movedWork } from './timed-work.js';

/** Once the proof has failed, the rest is only reported, and gets no more effort than this each. */
const STEPS_AFTER_FAILURE = 2000;

type Lines = Omit<Parting, 'detail'>;

export class Obligations {
  private readonly partings: Parting[] = [];
  /** The line of the first statement that computed each term. */
  private readonly firstLines = both(() => new Map<Term, number>());
  private readonly tested = both(() => new Set<Condition>());
  /** Before this place in each list of branches, none is lone. */
  private readonly lone = both(() => 0);
  /** How far into each trace those, and the check of loops, have come. */
  private readonly seen = both(() => ({ loops: 0, computations: 0, branches: 0 }));

  constructor(
    private readonly graph: Graph,
    private readonly memory: Memory,
    private readonly equality: Equality,
    private readonly programs: Both<Program>,
    private readonly traces: Both<Trace>,
  ) {}

  /** Checks the loops that the traces have gained. False once any obligation has failed. */
  checkLoops(): boolean {
    const runs = both((side) => new Map(this.gained(side, 'loops').map((run) => [run.identity, run])));
    for (const identity of new Set([...runs.old.keys(), ...runs.new.keys()]))
      this.loop(runs.old.get(identity), runs.new.get(identity));
    return this.partings.length === 0;
  }

  /** One parting for each obligation that is not met: those of loops first, then endings, reads and promises. */
  check(): Parting[] {
    const { graph, memory, equality, traces, partings } = this;
    this.checkLoops();
    const endings = both((side) => groupBy(traces[side].endings, ({ kind }) => kind));
    for (const kind of new Set(SIDES.flatMap((side) => [...endings[side].keys()])))
      this.ending(both((side) => endings[side].get(kind) ?? []));

    const moved = movedWork(both((side) => traces[side].work));
    for (const parting of [newFault(graph, memory, equality, traces), this.newPromise(), moved])
      if (parting) partings.push(parting);
    const doubt = partings.length === 0 && doubtfulFusion(this.programs, traces);
    if (doubt) partings.push({ ...doubt, mayRoundOtherwise: true });
    // One cause often fails several obligations.
    return [
      ...new Map(
        partings.map((parting) => [`${parting.oldLine} ${parting.newLine} ${parting.detail}`, parting]),
      ).values(),
    ];
  }

  /** Every loop has a partner, even one with no effects: it may never end. */
  private loop(old: LoopRun | undefined, now: LoopRun | undefined): void {
    const lines = { oldLine: old?.loop.header.line, newLine: now?.loop.header.line };
    if (!old || !now || old.condition !== now.condition) {
      const detail = old && now ? 'a loop is entered on another condition' : 'a loop has no partner';
      this.partings.push(this.atBranch(lines) ?? { detail, ...lines });
    }
    if (!old || !now) return;
    this.equate({ old: old.memory, new: now.memory }, old.condition, lines);
    if (old.back !== now.back) this.partings.push(this.atBranch() ?? { detail: 'a loop ends differently', ...lines });
    if (old.back !== NEVER && now.back !== NEVER)
      this.equate({ old: old.backMemory, new: now.backMemory }, old.back, lines);
  }

  /** Of one kind. */
  private ending(endings: Both<Ending[]>): void {
    const { graph } = this;
    const when = both((side) =>
      endings[side].reduce((all, { condition }) => graph.conditions.or(all, condition), NEVER),
    );
    const lines = { oldLine: endings.old[0]?.line, newLine: endings.new[0]?.line };
    if (when.old !== when.new) this.partings.push(this.atBranch() ?? { detail: 'the sides end differently', ...lines });
    if (when.old === NEVER || when.new === NEVER) return;
    const merged = (side: Side) =>
      endings[side][0]!.values.map((_, index) =>
        choose(
          graph,
          endings[side].map(({ condition, values }) => [condition, values[index]!]),
          when[side],
        ),
      );
    this.equate(both(merged), when.old, lines);
  }

  private equate(terms: Both<readonly Term[]>, condition: Condition, lines: Lines): void {
    if (terms.old.length !== terms.new.length) {
      this.partings.push({ detail: 'the results differ', ...lines });
      return;
    }
    const steps = this.partings.length > 0 ? STEPS_AFTER_FAILURE : undefined;
    const partings = terms.old.flatMap((old, index) => {
      const mismatch = this.equality.mismatch(old, terms.new[index]!, condition, steps);
      return mismatch ? this.locate(mismatch, lines) : [];
    });
    for (const parting of partings.sort((a, b) => (a.newLine ?? 0) - (b.newLine ?? 0))) this.partings.push(parting);
  }

  /** The new side may promise that a branch is uniform only where the old side did. */
  private newPromise(): Parting | undefined {
    const { graph } = this;
    const keyOf = ({ loop, path, value, calls }: UniformBranch) => {
      const place = `${loop} ${calls?.id} ${path.id}`;
      if (value.width > 1) return `${place} index ${value.id}`;
      const taken = graph.conditions.and(path, conditionOf(graph, value));
      return `${place} ${Math.min(taken.id, graph.conditions.andNot(path, taken).id)}`;
    };
    const made = new Set(this.traces.old.promises.map(keyOf));
    const gained = this.traces.new.promises.find((promise) => !made.has(keyOf(promise)));
    return gained && { detail: 'a branch gains .uni', newLine: gained.line };
  }

  private gained<Field extends 'loops' | 'computations' | 'branches'>(side: Side, field: Field): Trace[Field] {
    const entries = this.traces[side][field].slice(this.seen[side][field]) as Trace[Field];
    this.seen[side][field] += entries.length;
    return entries;
  }

  /** On each side, the first branch so far whose condition the other side does not test. */
  private loneBranches(): Lines | undefined {
    const { traces, tested, lone } = this;
    for (const side of SIDES) for (const { condition } of this.gained(side, 'branches')) tested[side].add(condition);
    const lines = both((side) => {
      const { branches } = traces[side];
      const others = tested[otherThan(side)];
      while (lone[side] < branches.length && others.has(branches[lone[side]]!.condition)) lone[side]++;
      return branches[lone[side]]?.line;
    });
    return (lines.old ?? lines.new) === undefined ? undefined : { oldLine: lines.old, newLine: lines.new };
  }

  /** The lone branches as a parting, unless they lie beyond the given lines. */
  private atBranch(limits: Lines = {}): Parting | undefined {
    const lines = this.loneBranches();
    const isBeyond = (line = 0, limit = Number.POSITIVE_INFINITY) => line > limit;
    if (!lines || isBeyond(lines.oldLine, limits.oldLine) || isBeyond(lines.newLine, limits.newLine)) return undefined;
    return { detail: 'a branch depends on something else', ...lines };
  }

  /** The innermost pair of terms that statements computed. */
  private locate(mismatch: Mismatch, fallback: Lines): Parting {
    for (const side of SIDES) {
      const first = this.firstLines[side];
      for (const { position, results } of this.gained(side, 'computations')) {
        for (const term of results) if (!first.has(term)) first.set(term, this.programs[side].body[position]!.line);
      }
    }
    let parting: Parting = {
      detail: mismatch.old.width === 0 ? 'the effects on memory differ' : 'the results differ',
      ...fallback,
    };
    for (let pair: Mismatch | undefined = mismatch; pair; pair = pair.cause) {
      if (pair.isTooDeep) return this.atBranch() ?? parting;
      const [oldLine, newLine] = [this.firstLines.old.get(pair.old), this.firstLines.new.get(pair.new)];
      const isEffect = pair.old.width === 0;
      if (isEffect ? (oldLine ?? newLine) === undefined : !oldLine || !newLine) continue;
      const detail = isEffect ? 'the effects on memory differ' : 'a value differs';
      parting = { detail, oldLine: oldLine ?? parting.oldLine, newLine: newLine ?? parting.newLine };
    }
    return parting;
  }
}
