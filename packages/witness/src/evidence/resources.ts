// What a GPU gives a kernel by its declarations, and a run gives it freely.
import { both } from '@asmgold/base';
import { hasOtherPool, resizesRegisters } from '@asmgold/prove';
import { type PtxSymbol, symbolsOf } from '@asmgold/ptx';
import { instructionsOf, type Subject } from '../subject.js';

function sharesRegistersOtherwise(subject: Subject): boolean {
  const requests = both((side) =>
    instructionsOf(subject[side])
      .filter(resizesRegisters)
      .map(({ semantics, sources: [count] }) => `${semantics.words} ${count?.kind === 'integer' && count.value}`),
  );
  const isOther = String(requests.old) !== String(requests.new) || hasOtherPool(both((side) => subject[side].fn));
  return isOther && requests.new.length > 0;
}

/** A run puts each at the start of a page. */
function lessAlignedVariable(subject: Subject): PtxSymbol | undefined {
  const isShared = ({ declaration }: PtxSymbol) => declaration?.space === 'shared';
  const shared = both((side) => subject[side].reach.flatMap((fn) => symbolsOf(fn, isShared)));
  const before = new Map(shared.old.map((it) => [subject.keyOf(it.name, 'old'), it.declaration!.align ?? 0]));
  return shared.new.find((it) => (it.declaration!.align ?? 0) < (before.get(subject.keyOf(it.name, 'new')) ?? 0));
}

/** Why runs that agree say nothing of what the new side is given, if they do not. */
export function doubtOfResources(subject: Subject): string | undefined {
  if (sharesRegistersOtherwise(subject))
    return 'its warps share out their registers otherwise, and a run cannot show whether there are enough';
  const variable = lessAlignedVariable(subject);
  if (variable) return `${variable.name} is less aligned, and a run cannot show where ptxas then puts it`;
  const countsClusters = both((side) => subject[side].fn.directives.some(({ name }) => name === 'blocksareclusters'));
  return countsClusters.old === countsClusters.new ? undefined : 'its grid counts clusters on one side only';
}
