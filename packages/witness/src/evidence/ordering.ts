// The order that instructions promise to other threads.
import { type Both, both } from '@asmgold/base';
import { type Decoded, SCOPES } from '@asmgold/isa';

const PROMISES = {
  weak: [],
  volatile: ['relaxed'],
  relaxed: ['relaxed'],
  acquire: ['relaxed', 'acquire'],
  release: ['relaxed', 'release'],
  acq_rel: ['relaxed', 'acquire', 'release'],
  sc: ['relaxed', 'acquire', 'release', 'sc'],
};

export const isAccess = ({ semantics: { category, space } }: Decoded) =>
  ['load', 'store', 'atomic', 'async-copy'].includes(category) && !/^(?:param|local|const)/.test(space ?? '');

/** Every guarantee that an instruction gives, the weaker ones included: `acquire load at cta scope`. */
export function promisesOf(decoded: Decoded): string[] {
  const { opcode, category, order, scope, words, space, caching } = decoded.semantics;
  // These order other engines or other grids, each in its own way.
  if (words.includes('proxy') || words.includes('mbarrier_init') || opcode === 'griddepcontrol')
    return [[opcode, ...words].join('.')];
  const isVolatile = order === 'volatile' || caching.includes('cv') || words.includes('mmio');
  const unstated =
    opcode === 'membar'
      ? 'sc'
      : category === 'fence'
        ? 'acq_rel'
        : category === 'atomic' || isVolatile
          ? 'relaxed'
          : 'weak';
  if (category !== 'fence' && !isAccess(decoded)) return [];
  // Nothing outside a block sees its shared memory.
  const reach = space === 'shared' || space === 'shared::cta' ? 'cta' : (scope ?? (isVolatile ? 'sys' : 'gpu'));
  const scopes = SCOPES.slice(0, SCOPES.indexOf(reach) + 1);
  const given = PROMISES[order ?? unstated].flatMap((promise) =>
    scopes.map((each) => `${promise} ${category} at ${each} scope`),
  );
  return isVolatile ? [`volatile ${category}`, ...given] : given;
}

export const synchronizes = (decoded: Decoded) =>
  promisesOf(decoded).some((promise) => /^(?:acquire|release)/.test(promise));

/** The bytes loaded and stored between one synchronizing instruction and the next, as they are written. */
export function epochsOf(code: readonly Decoded[]): string {
  const epochs = [new Map<string, number>()];
  for (const decoded of code) {
    const { category, types, lanes } = decoded.semantics;
    const epoch = epochs.at(-1)!;
    if (synchronizes(decoded)) epochs.push(new Map());
    else if (isAccess(decoded)) epoch.set(category, (epoch.get(category) ?? 0) + lanes * (types[0]?.width ?? 1));
  }
  return epochs.map((epoch) => [...epoch].sort()).join(';');
}

/** A run takes every arrival at a barrier for a release to the whole cluster, and every wait for an acquire. */
export function weakensBarriers(code: Both<readonly Decoded[]>): boolean {
  const barriers = both((side) =>
    code[side].flatMap(({ semantics }) => (semantics.category === 'barrier' ? semantics : [])),
  );
  const growth = (test: (semantics: Decoded['semantics']) => boolean) =>
    barriers.new.filter(test).length - barriers.old.filter(test).length;
  return (
    growth(({ order }) => order === 'relaxed') > 0 ||
    growth(({ routine, scope }) => routine === 'mbarrier' && scope === 'cluster') < 0
  );
}
