// A load that the old side did not make could fault.
import { append, type Both } from '@asmgold/base';
import { type Graph, type Memory, NEVER, type Term } from '@asmgold/terms';
import type { Equality } from './equality.js';
import type { Read, Trace } from './evaluate/trace.js';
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

/** What must hold of the sides' accesses besides equal effects, and how they differ in ways that change no result. */
export function checkAccesses(
  graph: Graph,
  memory: Memory,
  equality: Equality,
  traces: Both<Trace>,
): { parting?: Parting; tuning: string[] } {
  return { parting: newRead(graph, memory, equality, { old: traces.old.reads, new: traces.new.reads }), tuning: [] };
}
