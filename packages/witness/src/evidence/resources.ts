// What a GPU gives a kernel by its declarations, and a run gives it freely.
import { both } from '@asmgold/base';
import { MOST_STACK_BYTES } from '@asmgold/execute';
import { calleeOf, codeOf, hasOtherPool, resizesRegisters, SYSTEM_CALLS, sizeOf } from '@asmgold/prove';
import { definitionOf, type PtxFunction, type PtxSymbol, symbolsOf } from '@asmgold/ptx';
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

/** With any, ptxas cannot size the stack, and a thread has a kilobyte unless the host asks for more. */
function recursiveIn({ reach }: Version): PtxFunction[] {
  const callable = reach.filter(({ entry }) => !entry);
  // A call through a pointer or an alias may reach any.
  const calleesOf = (fn: PtxFunction) =>
    codeOf(fn)
      .instructions.flatMap((it) => calleeOf(it) ?? [])
      .flatMap((callee) => definitionOf(callee) ?? (SYSTEM_CALLS.has(callee.name) ? [] : callable));
  const callees = new Map(callable.map((fn) => [fn, calleesOf(fn)]));
  for (let size = -1; size !== callees.size; ) {
    size = callees.size;
    const called = new Set([...callees.values()].flat());
    for (const [fn, all] of callees) if (!called.has(fn) || !all.some((it) => callees.has(it))) callees.delete(fn);
  }
  return [...callees.keys()];
}

const localBytesOf = (functions: readonly PtxFunction[]) =>
  functions
    .flatMap((fn) => symbolsOf(fn, ({ declaration }) => declaration?.space === 'local'))
    .reduce((sum, { declaration }) => sum + (sizeOf(declaration!) ?? 0), 0);

function takesMoreStack(subject: Subject): boolean {
  const recursive = both((side) => recursiveIn(subject[side]));
  // These frames count once for each level, so what is saved elsewhere does not make up for them.
  if (localBytesOf(recursive.new) > localBytesOf(recursive.old)) return true;
  const bytes = both((side) => localBytesOf(subject[side].reach));
  const isUnsized =
    recursive.new.length > 0 || instructionsOf(subject.new).some((it) => it.semantics.opcode === 'alloca');
  return bytes.new > bytes.old && (isUnsized || bytes.new > MOST_STACK_BYTES);
}

/** Why runs that agree say nothing of what the new side is given, if they do not. */
export function doubtOfResources(subject: Subject): string | undefined {
  if (sharesRegistersOtherwise(subject))
    return 'its warps share out their registers otherwise, and a run cannot show whether there are enough';
  const variable = misplacedVariable(subject);
  if (variable)
    return `${variable.name} may not be aligned as its accesses need, and a run cannot show where ptxas puts it`;
  if (usesHeap(subject.new)) return 'it allocates memory, and a run cannot show an overrun, a leak or a use after free';
  if (takesMoreStack(subject)) return 'it takes more stack, and a run cannot show whether a thread has that much';
  const countsClusters = both((side) => subject[side].fn.directives.some(({ name }) => name === 'blocksareclusters'));
  return countsClusters.old === countsClusters.new ? undefined : 'its grid counts clusters on one side only';
}
