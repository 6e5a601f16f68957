import { groupBy } from '@asmgold/base';
import { atomOf, bitsOf, indexOf, isInverted, partsOf, type Term } from '@asmgold/terms';
import { accessWords, type Finding } from './finding.js';
import { isLocal, type Transfer, type Values } from './values.js';

/** A store of bytes that were loaded and not changed, in the order in which they lay. */
interface Copy {
  store: Transfer;
  loads: Term[];
  /** Equal for stores that continue one another's copy. */
  route: string;
}

function asCopy({ graph, memory }: Values, store: Transfer): Copy | undefined {
  const lanes = memory.valuesOf(store.step.results[0]!);
  if (!lanes.every((lane) => lane.kind !== 'constant' && partsOf(lane).every(({ atom }) => atom.kind === 'load')))
    return undefined;
  const loads = new Set<Term>();
  let origin: { base: Term; bit: number } | undefined;
  for (const [position, bit] of lanes.flatMap((lane) => bitsOf(graph, lane)).entries()) {
    if (bit <= 1 || isInverted(bit)) return undefined;
    const load = atomOf(graph, bit);
    const place = memory.accessOf(load);
    if (place === undefined) return undefined;
    const start = place.offset * 8 + indexOf(bit) - position;
    origin ??= { base: place.base, bit: start };
    if (origin.base !== place.base || origin.bit !== start) return undefined;
    loads.add(load);
  }
  const route = `${origin!.base.id} ${store.base.id} ${origin!.bit - store.offset * 8} ${store.space} ${store.stretch}`;
  return { store, loads: [...loads], route };
}

const totalBytes = (accesses: { bytes: number }[]) => accesses.reduce((total, { bytes }) => total + bytes, 0);

export function copyWidths(values: Values): Finding[] {
  const { memory, trace, transfers } = values;
  const lineOfLoad = new Map(trace.reads.toReversed().map(({ value, line }) => [value, line]));
  const copies = transfers.flatMap((each) => (each.kind === 'store' && !isLocal(each) && asCopy(values, each)) || []);
  return [...groupBy(copies, ({ route }) => route).values()].flatMap((parts): Finding[] => {
    const stores = parts.map(({ store }) => store);
    const loaded = [...new Set(parts.flatMap(({ loads }) => loads))];
    const loads = loaded.map((load) => memory.accessOf(load)!);
    const bytes = totalBytes(stores);
    if (loads.length === stores.length || totalBytes(loads) !== bytes || loads.some(isLocal)) return [];
    const [narrow, wide] = loads.length < stores.length ? ['store', 'load'] : ['load', 'store'];
    return [
      {
        kind: 'copy-widths',
        subject: `${loads[0]!.space} to ${stores[0]!.space}, narrow ${narrow}s`,
        lines: loaded.flatMap((load) => lineOfLoad.get(load) ?? []).concat(stores.map(({ line }) => line)),
        observed: `${bytes} bytes are copied unchanged by ${accessWords(loads, 'load')} and ${accessWords(stores, 'store')}.`,
        hypothesis: `The ${narrow}s could be as wide as the ${wide}s.`,
        notVerified: `The alignment of the address of the ${narrow}s.`,
        step: 'If both sides are aligned, copy through one vector type.',
      },
    ];
  });
}
