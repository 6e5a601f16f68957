import { cached, InputError, standardText } from '@asmgold/base';
import { filterer, goldenJson, parseFilters } from '@asmgold/filters';
import { checkFilterMemory } from '@asmgold/host/memory';
import { folderPattern, isFromOtherFolder, PROJECT_FOLDER } from '../compare/checkout.js';
import { compareListings, explainListing } from '../compare/filtered.js';
import { areAlikeButForTrimming } from '../compare/listing.js';
import { onlyRestores, showsOtherInput } from '../compare/older-listing.js';
import { passes } from '../compare/verdict.js';
import { lazy } from '../lazy.js';
import type { Comparison } from '../result.js';
import { readGolden, storedForm } from '../store/golden-file.js';
import type { ApprovedCode } from './approved-code.js';
import { type Case, checkoutOf, outputName } from './cases.js';
import type { Job } from './job.js';

const FILTER_CHANGED = 'the approved assembly no longer gives this golden, so the filter or the golden has changed';
const NO_RECORD = 'no baseline shows what the filter was given, so it may be the filter that changed';

export type FilteredOutput = Job['filtered'][number] & { stored: string | undefined; text: string };

/** Gives the golden for a filter set. The sets share their work. */
function builtInFilter(item: Case, assembly: string): (filters: string) => string {
  const { dialect, suite } = item;
  checkFilterMemory(outputName(item), assembly);
  const filter = filterer(assembly, { dialect, hideFunctions: suite.hideFunctions });
  const written = new Map<object, string>();
  return (filters) => {
    const document = filter(parseFilters(filters));
    return cached(written, document, () => goldenJson(document));
  };
}

export function filteredOutputs(job: Job): FilteredOutput[] {
  const filter = lazy(() => builtInFilter(job.item, job.assembly));
  const texts = job.filtered.map(({ output, filters }) => output ?? filter()(filters));
  if (!job.item.suite.filter && texts.length > 0 && !texts.some((json) => json.includes('"text":')))
    throw new InputError('no assembly was recognised: the filters leave nothing');
  return job.filtered.map((golden, index) => ({
    ...golden,
    stored: readGolden(golden.file, job),
    text: texts[index]!,
  }));
}

const folderOf = (item: Case) => (item.build ? PROJECT_FOLDER : folderPattern(checkoutOf(item)));

/** `library` and the user's own filter may leave out any instruction. */
export function listsEveryInstruction(item: Case, { filters, stored, text }: FilteredOutput): boolean {
  if (stored === undefined || item.suite.filter || filters.includes('library')) return false;
  return stored === text || isFromOtherFolder(stored, text, folderOf(item)) || onlyRestores(stored, text, filters);
}

export function filteredComparer(job: Job, code: ApprovedCode): (output: FilteredOutput) => Comparison {
  const { item, assembly } = job;
  const { baseline } = code;
  const isOlder = baseline?.form !== 'raw';
  const filterOfBaseline = lazy(() => builtInFilter(item, baseline!.assembly));

  function doubtOf({ stored = '', text, filters, outputOfBaseline }: FilteredOutput): string | undefined {
    if (isOlder) return showsOtherInput(stored, text, item.suite.filter && job.limits) ? undefined : NO_RECORD;
    if (baseline.assembly === storedForm(assembly)) return FILTER_CHANGED;
    const again = item.suite.filter ? outputOfBaseline : filterOfBaseline()(filters);
    return again !== undefined && areAlikeButForTrimming({ old: stored, new: again }) ? undefined : FILTER_CHANGED;
  }

  return (output) => {
    const { stored, text, filters } = output;
    if (stored === undefined || stored === text) return compareListings(stored, text);
    // 0.1.0 and Compiler Explorer both lose bytes that are not UTF-8.
    if (isOlder && stored === standardText(text)) return { verdict: 'identical' };
    const { holdsLess, ...comparison } = code.comparison();
    if (holdsLess || passes(comparison, 'renamed')) {
      const held = holdsLess ? (baseline ?? code.normalized)?.stored : undefined;
      const restores = () => isOlder && !item.suite.filter && onlyRestores(stored, text, filters, held);
      if (isFromOtherFolder(stored, text, folderOf(item)) || restores()) return { verdict: 'identical' };
    }
    return explainListing(stored, text, { code: comparison, doubt: () => doubtOf(output) });
  };
}
