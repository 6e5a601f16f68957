// What a GPU gives a kernel by its declarations, and a run gives it freely.
import { both } from '@asmgold/base';
import { hasOtherPool, resizesRegisters, sizeOf } from '@asmgold/prove';
import { definitionOf, type PtxSymbol, symbolsOf } from '@asmgold/ptx';
import { instructionsOf, type Subject, type Version } from '../subject.js';
import { misplacedVariable } from './shared-alignment.js';

const HEAP_CALLS = new Set(['malloc', 'free']);

function sharesRegistersOtherwise(subject: Subject): boolean {
  const requests = both((side) =>
    instructionsOf(subject[side])
      .filter(resizesRegisters)
      .map(({ semantics, sources: [count] }) => `${semantics.words} ${count?.kind === 'integer' && count.value}`),
  );
  const isOther = String(requests.old) !== String(requests.new) || hasOtherPool(both((side) => subject[side].fn));
  return isOther && requests.new.length > 0;
}

const isFunction = ({ kind }: PtxSymbol) => kind === 'function';

const usesHeap = ({ reach }: Version) =>
  reach.some((fn) => symbolsOf(fn, isFunction).some((it) => HEAP_CALLS.has(it.name) && !definitionOf(it)));

/** Then ptxas cannot size the stack, and a thread has a kilobyte unless the host asks for more. */
function recurses({ reach }: Version): boolean {
  const callees = new Map(reach.map((fn) => [fn.symbol, symbolsOf(fn, isFunction).filter((it) => definitionOf(it))]));
  for (let size = -1; size !== callees.size; ) {
    size = callees.size;
    for (const [caller, all] of callees) if (!all.some((it) => callees.has(it))) callees.delete(caller);
  }
  return callees.size > 0;
}

const localBytesOf = ({ reach }: Version) =>
  reach
    .flatMap((fn) => symbolsOf(fn, ({ declaration }) => declaration?.space === 'local'))
    .reduce((sum, { declaration }) => sum + (sizeOf(declaration!) ?? 0), 0);

/** Why runs that agree say nothing of what the new side is given, if they do not. */
export function doubtOfResources(subject: Subject): string | undefined {
  if (sharesRegistersOtherwise(subject))
    return 'its warps share out their registers otherwise, and a run cannot show whether there are enough';
  const variable = misplacedVariable(subject);
  if (variable)
    return `${variable.name} may not be aligned as its accesses need, and a run cannot show where ptxas puts it`;
  if (usesHeap(subject.new)) return 'it allocates memory, and a run cannot show an overrun, a leak or a use after free';
  if (localBytesOf(subject.new) > localBytesOf(subject.old) && recurses(subject.new))
    return 'its recursion takes more stack, and a run cannot show whether a thread has that much';
  const countsClusters = both((side) => subject[side].fn.directives.some(({ name }) => name === 'blocksareclusters'));
  return countsClusters.old === countsClusters.new ? undefined : 'its grid counts clusters on one side only';
}
