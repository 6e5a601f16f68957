import { cached, InputError, standardText } from '@asmgold/base';
import { filterer, goldenJson, parseFilters } from '@asmgold/filters';
import { folderPattern, isFromOtherFolder, PROJECT_FOLDER } from '../compare/checkout.js';
import { compareListings, explainListing } from '../compare/filtered.js';
import { onlyRestores, showsOtherInput } from '../compare/outdated.js';
import { passes } from '../compare/verdict.js';
import { lazy } from '../lazy.js';
import type { Comparison } from '../result.js';
import { readGolden, storedForm } from '../store/golden-file.js';
import type { ApprovedCode } from './approved-code.js';
import { type Case, checkoutOf, type FilteredGolden } from './cases.js';
import type { Job } from './job.js';

const FILTER_CHANGED = 'the approved assembly no longer gives this golden, so the filter or the golden has changed';
const NO_RECORD = 'no baseline shows what the filter was given, so it may be the filter that changed';

export interface FilteredOutput extends FilteredGolden {
  stored: string | undefined;
  text: string;
  comparison: Comparison;
}

/** Gives the golden for a filter set. The sets share their work. */
function builtInFilter({ dialect, suite }: Case, assembly: string): (filters: string) => string {
  const filter = filterer(assembly, { dialect, hideFunctions: suite.hideFunctions });
  const written = new Map<object, string>();
  return (filters) => {
    const document = filter(parseFilters(filters));
    return cached(written, document, () => goldenJson(document));
  };
}

export function filteredOutputs(job: Job, code: ApprovedCode): FilteredOutput[] {
  const { item, assembly } = job;
  const { baseline } = code;
  const filter = lazy(() => builtInFilter(item, assembly));
  const filterOfBaseline = lazy(() => builtInFilter(item, baseline!.assembly));
  const folder = lazy(() => (item.build ? PROJECT_FOLDER : folderPattern(checkoutOf(item))));

  function compare(golden: Job['filtered'][number], stored: string | undefined, text: string): Comparison {
    if (stored === undefined || stored === text) return compareListings(stored, text);
    // 0.1.0 and Compiler Explorer both lose bytes that are not UTF-8.
    if (baseline?.form !== 'raw' && stored === standardText(text)) return { verdict: 'identical' };
    const { holdsLess, ...comparison } = code.comparison();
    if (holdsLess || passes(comparison, 'renamed')) {
      const isOutdated = baseline?.form !== 'raw' && !item.suite.filter;
      const restores = () => onlyRestores(stored, text, golden.filters, holdsLess && baseline?.stored);
      if (isFromOtherFolder(stored, text, folder()) || (isOutdated && restores())) return { verdict: 'identical' };
    }
    function doubt(): string | undefined {
      if (baseline?.form !== 'raw')
        return showsOtherInput(stored!, text, item.suite.filter && job.limits) ? undefined : NO_RECORD;
      if (baseline.assembly === storedForm(assembly)) return FILTER_CHANGED;
      const again = item.suite.filter ? golden.outputOfBaseline : filterOfBaseline()(golden.filters);
      return again === stored ? undefined : FILTER_CHANGED;
    }
    return explainListing(stored, text, { code: comparison, doubt });
  }

  const texts = job.filtered.map(({ output, filters }) => output ?? filter()(filters));
  if (!item.suite.filter && texts.length > 0 && !texts.some((json) => json.includes('"text":')))
    throw new InputError('no assembly was recognised: the filters leave nothing');
  return job.filtered.map((golden, index) => {
    const { file, base, filters } = golden;
    const [stored, text] = [readGolden(file, job), texts[index]!];
    return { file, base, filters, stored, text, comparison: compare(golden, stored, text) };
  });
}
