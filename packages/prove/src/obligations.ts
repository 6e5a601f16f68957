// What must hold of two evaluated functions for them to be equivalent.

import { append, type Both, both, SIDES, type Side } from '@asmgold/base';
import { type Condition, choose, conditionOf, type Graph, type Memory, NEVER, type Term } from '@asmgold/terms';
import type { Equality, Mismatch } from './equality.js';
import type { Program } from './evaluate/program.js';
import type { Ending, Remark, Trace } from './evaluate/trace.js';
import type { Parting } from './parting.js';

const READS_TRIED = 16;
const READ_STEPS = 2000;

export class Obligations {
  constructor(
    private readonly graph: Graph,
    private readonly memory: Memory,
    private readonly equality: Equality,
    private readonly programs: Both<Program>,
    private readonly traces: Both<Trace>,
  ) {}

  /** The first obligation that fails, if any does. */
  check(): Parting | undefined {
    return this.loops() ?? this.endings() ?? this.reads() ?? this.promises() ?? this.pragmas();
  }

  /** Every loop has a partner, even one with no effects: it may never end. */
  private loops(): Parting | undefined {
    const runs = both((side) => new Map(this.traces[side].loops.map((run) => [run.identity, run])));
    for (const identity of new Set([...runs.old.keys(), ...runs.new.keys()])) {
      const [old, fresh] = [runs.old.get(identity), runs.new.get(identity)];
      const lines = { oldLine: old?.loop.header.line, newLine: fresh?.loop.header.line };
      if (!old || !fresh)
        return (
          this.atBranch(old?.loop.header.line, fresh?.loop.header.line) ?? { detail: 'a loop has no partner', ...lines }
        );
      const parting =
        this.values(old.memory, fresh.memory, old.condition, lines) ??
        (old.back === fresh.back ? undefined : (this.atBranch() ?? { detail: 'a loop ends differently', ...lines })) ??
        this.values(old.backMemory, fresh.backMemory, old.back, lines);
      if (parting) return parting;
    }
    return undefined;
  }

  private endings(): Parting | undefined {
    const { graph } = this;
    for (const kind of new Set(SIDES.flatMap((side) => this.traces[side].endings.map((ending) => ending.kind)))) {
      const endings = both((side) => this.traces[side].endings.filter((ending) => ending.kind === kind));
      const when = both((side) =>
        endings[side].reduce((all, { condition }) => graph.conditions.or(all, condition), NEVER),
      );
      const lines = { oldLine: endings.old[0]?.line, newLine: endings.new[0]?.line };
      if (when.old !== when.new) return this.atBranch() ?? { detail: 'the sides end differently', ...lines };
      const merged = (all: Ending[]) =>
        all[0]!.values.map((_, index) =>
          choose(
            graph,
            all.map(({ condition, values }) => [condition, values[index]!]),
            when.old,
          ),
        );
      const parting = this.values(merged(endings.old), merged(endings.new), when.old, lines);
      if (parting) return parting;
    }
    return undefined;
  }

  /** A load that the old side did not make could fault. */
  private reads(): Parting | undefined {
    const { conditions } = this.graph;
    const olds = this.traces.old.reads;
    let byKind: Map<string, Term[]> | undefined;
    for (const [load, { condition, line }] of this.traces.new.reads) {
      let uncovered = conditions.andNot(condition, olds.get(load)?.condition ?? NEVER);
      if (uncovered === NEVER || (this.memory.isInBounds(load) && this.memory.accessOf(load)!.qualifiers === ''))
        continue;
      byKind ??= this.indexReads();
      const candidates =
        byKind.get(`${load.name} at ${this.memory.accessOf(load)!.address.id}`) ?? byKind.get(load.name) ?? [];
      let tries = 0;
      for (const old of candidates) {
        const overlap = conditions.and(uncovered, olds.get(old)!.condition);
        if (overlap === NEVER) continue;
        if (!this.equality.mismatch(old, load, overlap, READ_STEPS)) uncovered = conditions.andNot(uncovered, overlap);
        else if (++tries === READS_TRIED) break;
      }
      if (uncovered !== NEVER)
        return {
          detail: 'the new side reads where the old side does not',
          oldLine: olds.get(load)?.line,
          newLine: line,
        };
    }
    return undefined;
  }

  /** The old side's loads, by kind of access and by kind and address. */
  private indexReads(): Map<string, Term[]> {
    const index = new Map<string, Term[]>();
    for (const load of this.traces.old.reads.keys()) {
      for (const key of [load.name, `${load.name} at ${this.memory.accessOf(load)!.address.id}`]) {
        append(index, key, load);
      }
    }
    return index;
  }

  /** The new side may promise that a branch is uniform only where the old side did. */
  private promises(): Parting | undefined {
    const { graph } = this;
    const keyOf = ({ loop, path, value }: Remark) => {
      if (value!.width > 1) return `${loop} ${path.id} index ${value!.id}`;
      const taken = graph.conditions.and(path, conditionOf(graph, value!));
      return `${loop} ${path.id} ${Math.min(taken.id, graph.conditions.andNot(path, taken).id)}`;
    };
    const made = new Set(this.traces.old.promises.map(keyOf));
    const gained = this.traces.new.promises.find((promise) => !made.has(keyOf(promise)));
    return gained && { detail: 'a branch gains .uni', newLine: gained.line };
  }

  private pragmas(): Parting | undefined {
    const keyOf = ({ text, loop, path }: Remark) => `${text} ${loop} ${path.id}`;
    const lone = this.firstLone((side) => this.traces[side].pragmas, keyOf);
    return lone && { detail: 'a .pragma differs', ...lone };
  }

  /** The first branch whose condition the other side never tests, up to the given lines. */
  private atBranch(oldLimit = Number.POSITIVE_INFINITY, newLimit = Number.POSITIVE_INFINITY): Parting | undefined {
    const lone = this.firstLone(
      (side) => this.traces[side].branches,
      ({ condition }) => condition,
    );
    const isEarlier = lone && (lone.oldLine ?? 0) <= oldLimit && (lone.newLine ?? 0) <= newLimit;
    return isEarlier ? { detail: 'a branch depends on something else', ...lone } : undefined;
  }

  private firstLone<Item extends { line: number }>(itemsOf: (side: Side) => Item[], keyOf: (item: Item) => unknown) {
    const keys = both((side) => new Set(itemsOf(side).map(keyOf)));
    const oldLine = itemsOf('old').find((item) => !keys.new.has(keyOf(item)))?.line;
    const newLine = itemsOf('new').find((item) => !keys.old.has(keyOf(item)))?.line;
    return (oldLine ?? newLine) === undefined ? undefined : { oldLine, newLine };
  }

  private values(
    olds: readonly Term[],
    news: readonly Term[],
    condition: Condition,
    lines: Omit<Parting, 'detail'>,
  ): Parting | undefined {
    if (olds.length !== news.length) return { detail: 'the results differ', ...lines };
    const mismatches = olds.flatMap((old, index) => this.equality.mismatch(old, news[index]!, condition) ?? []);
    const partings = mismatches.map((mismatch) => this.locate(mismatch, lines));
    return partings.sort((a, b) => (a.newLine ?? 0) - (b.newLine ?? 0))[0];
  }

  /** The innermost pair of terms that statements computed. */
  private locate(mismatch: Mismatch, fallback: Omit<Parting, 'detail'>): Parting {
    const lines = both((side) => {
      const first = new Map<Term, number>();
      this.traces[side].steps.forEach((step, position) => {
        for (const term of step!.results)
          if (!first.has(term)) first.set(term, this.programs[side].body[position]!.line);
      });
      return first;
    });
    let parting: Parting = {
      detail: mismatch.old.width === 0 ? 'the effects on memory differ' : 'the results differ',
      ...fallback,
    };
    for (let pair: Mismatch | undefined = mismatch; pair; pair = pair.cause) {
      if (pair.isTooDeep) return this.atBranch() ?? parting;
      const [oldLine, newLine] = [lines.old.get(pair.old), lines.new.get(pair.new)];
      const isEffect = pair.old.width === 0;
      if (isEffect ? (oldLine ?? newLine) === undefined : !oldLine || !newLine) continue;
      const detail = isEffect ? 'the effects on memory differ' : 'a value differs';
      parting = { detail, oldLine: oldLine ?? parting.oldLine, newLine: newLine ?? parting.newLine };
    }
    return parting;
  }
}
