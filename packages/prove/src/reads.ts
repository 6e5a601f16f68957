// A load that the old side did not make could fault, and so could an access that is wider than it was.
import { append, type Both, both } from '@asmgold/base';
import { type Graph, type Memory, NEVER, resize, type Term, within } from '@asmgold/terms';
import type { Equality } from './equality.js';
import type { Read, Trace, WideAccess } from './evaluate/trace.js';
import type { Parting } from './parting.js';

const READS_TRIED = 16;
const READ_STEPS = 2000;

/** Each load once, with the whole condition under which it runs. */
function byLoad({ conditions }: Graph, reads: readonly Read[]): Map<Term, Read> {
  const merged = new Map<Term, Read>();
  for (const read of reads) {
    const earlier = merged.get(read.load);
    merged.set(read.load, earlier ? { ...earlier, condition: conditions.or(earlier.condition, read.condition) } : read);
  }
  return merged;
}

/** By kind of access, and by kind and address. */
function indexLoads(memory: Memory, loads: Iterable<Term>): Map<string, Term[]> {
  const index = new Map<string, Term[]>();
  for (const load of loads) {
    for (const key of [load.name, `${load.name} at ${memory.accessOf(load)!.address.id}`]) append(index, key, load);
  }
  return index;
}

/** The first place where the new side reads what the old side does not. */
function newRead(graph: Graph, memory: Memory, equality: Equality, reads: Both<Read[]>): Parting | undefined {
  const { conditions } = graph;
  const olds = byLoad(graph, reads.old);
  let byKind: Map<string, Term[]> | undefined;
  for (const { load, condition, line } of byLoad(graph, reads.new).values()) {
    let uncovered = conditions.andNot(condition, olds.get(load)?.condition ?? NEVER);
    if (uncovered === NEVER || (memory.isInBounds(load) && memory.accessOf(load)!.qualifiers === '')) continue;
    byKind ??= indexLoads(memory, olds.keys());
    const candidates =
      byKind.get(`${load.name} at ${memory.accessOf(load)!.address.id}`) ?? byKind.get(load.name) ?? [];
    let tries = 0;
    for (const old of candidates) {
      const overlap = conditions.and(uncovered, olds.get(old)!.condition);
      if (overlap === NEVER) continue;
      if (!equality.mismatch(old, load, overlap, READ_STEPS)) uncovered = conditions.andNot(uncovered, overlap);
      else if (++tries === READS_TRIED) break;
    }
    if (uncovered !== NEVER)
      return { detail: 'the new side reads where the old side does not', oldLine: olds.get(load)?.line, newLine: line };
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
    const olds = uncovered === NEVER ? [] : accesses.old.filter((old) => old.bytes >= bytes);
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
