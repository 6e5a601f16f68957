// A load that the old side did not make could fault, and so could an access that is wider than it was.
import { type Both, both, groupBy } from '@asmgold/base';
import {
  alternativesOf,
  assuming,
  type Condition,
  type Graph,
  isConstant,
  type Memory,
  NEVER,
  resize,
  type Term,
  within,
} from '@asmgold/terms';
import type { Equality } from './equality.js';
import type { Read, Trace, WideAccess } from './evaluate/trace.js';
import { Narrowing } from './narrowing.js';
import type { Parting } from './parting.js';
import { run, type Task } from './task.js';

/** How far from the last match to look, how many loads to try, and how hard. */
const REACH = 128;
const READS_TRIED = 32;
const READ_STEPS = 2000;
const MOST_CASES = 32;

/** Each load once, with the whole condition under which it runs. */
function byLoad({ conditions }: Graph, reads: readonly Read[]): Map<Term, Read> {
  const merged = new Map<Term, Read>();
  for (const read of reads) {
    const earlier = merged.get(read.load);
    merged.set(read.load, earlier ? { ...earlier, condition: conditions.or(earlier.condition, read.condition) } : read);
  }
  return merged;
}

/** The old side's loads, for finding those that may read what a load of the new side does. */
class OldReads {
  private readonly reads: Read[];
  private readonly places: Map<Term, number>;
  private byAddress: Map<Term, Read[]> | undefined;
  /** The place of the last one that was matched. */
  private cursor = 0;

  constructor(
    private readonly memory: Memory,
    reads: Iterable<Read>,
  ) {
    this.reads = [...reads];
    this.places = new Map(this.reads.map(({ load }, place) => [load, place]));
  }

  match(load: Term): Read | undefined {
    const place = this.places.get(load);
    this.cursor = place ?? this.cursor;
    return place === undefined ? undefined : this.reads[place];
  }

  /** The likeliest first. An address that merges several cases may need one for each. */
  candidatesFor(load: Term): Read[] {
    const placeOf = (term: Term) => this.memory.accessOf(term)!;
    const { address, offset } = placeOf(load);
    this.byAddress ??= groupBy(this.reads, (read) => placeOf(read.load).address);
    const rank = (read: Read) =>
      Math.abs(this.places.get(read.load)! - this.cursor) + (placeOf(read.load).offset === offset ? 0 : REACH);
    const near = this.reads.slice(Math.max(0, this.cursor - REACH), this.cursor + REACH);
    const all = new Set([...(this.byAddress.get(address) ?? []), ...near.sort((a, b) => rank(a) - rank(b))]);
    return [...all].filter((read) => read.load.name === load.name);
  }
}

/** The cases, of those that the addresses of two loads are choices between, in which they are one address. */
function whereTheyMeet(
  graph: Graph,
  memory: Memory,
  narrowing: Narrowing,
  loads: Both<Term>,
  when: Condition,
): Condition {
  const { old, new: now } = both((side) => memory.accessOf(loads[side])!.address);
  const finish = <Result>(task: Task<Result>) => run(task, () => false)!.result;
  const cases: [Term, Condition][] = old.width === now.width ? [[graph.apply('sub', old.width, [old, now]), when]] : [];
  let meeting = NEVER;
  for (const [whole, condition] of cases) {
    const distance = finish(narrowing.narrow(whole, condition));
    const choice = cases.length < MOST_CASES ? finish(narrowing.choiceIn(distance)) : undefined;
    const simplest = choice ? distance : assuming(graph, distance, condition);
    if (isConstant(simplest) && simplest.constant === 0n) meeting = graph.conditions.or(meeting, condition);
    for (const [each] of choice ? alternativesOf(choice) : []) {
      const narrower = graph.conditions.and(condition, each);
      if (narrower !== NEVER && narrower !== condition) cases.push([distance, narrower]);
    }
  }
  return meeting;
}

/** The first place where the new side reads what the old side does not. */
function newRead(graph: Graph, memory: Memory, equality: Equality, reads: Both<Read[]>): Parting | undefined {
  const { conditions } = graph;
  const narrowing = new Narrowing(graph);
  const olds = new OldReads(memory, byLoad(graph, reads.old).values());
  for (const { load, condition, line } of byLoad(graph, reads.new).values()) {
    const same = olds.match(load);
    let uncovered = conditions.andNot(condition, same?.condition ?? NEVER);
    if (uncovered === NEVER || (memory.isInBounds(load) && memory.accessOf(load)!.qualifiers === '')) continue;
    let tries = 0;
    for (const old of olds.candidatesFor(load)) {
      const overlap = conditions.and(uncovered, old.condition);
      if (overlap === NEVER) continue;
      const isSame = (when: Condition) => !equality.mismatch(old.load, load, when, READ_STEPS);
      const loads = { old: old.load, new: load };
      const covered = isSame(overlap) ? overlap : whereTheyMeet(graph, memory, narrowing, loads, overlap);
      if (covered !== NEVER && isSame(covered)) {
        uncovered = conditions.andNot(uncovered, covered);
        olds.match(old.load);
      } else if (++tries === READS_TRIED) break;
    }
    if (uncovered !== NEVER)
      return { detail: 'the new side reads where the old side does not', oldLine: same?.line, newLine: line };
  }
  return undefined;
}

/** The first access of the new side that needs more alignment than is known of its address. */
function newAlignment(graph: Graph, equality: Equality, accesses: Both<WideAccess[]>): Parting | undefined {
  const { conditions } = graph;
  for (const { address, bytes, condition, line } of accesses.new) {
    const remainderOf = (each: Term) => resize(graph, each, Math.log2(bytes));
    const remainder = remainderOf(address);
    let uncovered = conditions.andNot(condition, within(graph, remainder, 0n, 1n));
    const olds = uncovered === NEVER ? [] : accesses.old.filter((old) => old.bytes >= bytes && !old.isPastCall);
    graph.budget.spend(olds.length);
    for (const old of olds)
      if (remainderOf(old.address) === remainder) uncovered = conditions.andNot(uncovered, old.condition);
    for (const old of olds.slice(0, READS_TRIED)) {
      const overlap = conditions.and(uncovered, old.condition);
      if (!equality.mismatch(remainderOf(old.address), remainder, overlap, READ_STEPS))
        uncovered = conditions.andNot(uncovered, overlap);
    }
    if (uncovered !== NEVER)
      return { detail: `the new side needs an address that is a multiple of ${bytes}`, newLine: line };
  }
  return undefined;
}

/** Where an access of the new side could fault though none of the old side does. */
export function newFault(graph: Graph, memory: Memory, equality: Equality, traces: Both<Trace>): Parting | undefined {
  return (
    newRead(
      graph,
      memory,
      equality,
      both((side) => traces[side].reads),
    ) ??
    newAlignment(
      graph,
      equality,
      both((side) => traces[side].wideAccesses),
    )
  );
}
