import { InputError } from '@asmgold/base';
import { type DiffOptions, type Level, worstLevel } from '@asmgold/diff';
import type { Launch } from '@asmgold/execute';
import { type FilterOptions, filterAssembly, goldenJson } from '@asmgold/filters';
import { detectLanguage } from '@asmgold/languages';
import { folderPattern, isFromOtherFolder } from '../compare/checkout.js';
import { compareNormalized, normalizeLike } from '../compare/code.js';
import { refuseDamage } from '../compare/damage.js';
import { compareListings } from '../compare/filtered.js';
import { compareExactly, preview } from '../compare/line-patch.js';
import { onlyDefinesLabels } from '../compare/older-listing.js';
import { resultsOf } from '../compare/results.js';
import { passes, validLevel } from '../compare/verdict.js';
import { requireString } from '../require-string.js';
import type { Comparison, GoldenResult } from '../result.js';
import { storedForm } from '../store/golden-file.js';

/** For telling what a changed kernel does. */
export type RunningOptions = Pick<DiffOptions, 'launches' | 'readLaunchFile' | 'run' | 'runBudget'>;

export interface CompareOptions extends RunningOptions {
  /** Keep the normalized form, and compare it up to names. The default for a golden file that ends in `.ptx`. */
  normalize?: boolean;
  /** The worst verdict or behaviour that a normalized golden passes with; `renamed` by default. */
  accept?: Level;
  /** Keep the JSON that `filterAssembly` gives with these options. It must match exactly. */
  filter?: FilterOptions;
  /** Run this launch of the PTX, and keep a digest of its results. A race or a fault throws. */
  results?: Launch;
  /** The most instructions for that run. */
  maxSteps?: number;
}

export interface Compared {
  kind: GoldenResult['kind'];
  comparison: Comparison;
  /** What the golden would become. Present if it failed. */
  replacement?: string;
}

function compareAsCode(text: string, golden: string | undefined, options: CompareOptions): Compared {
  const { accept = 'renamed', launches, readLaunchFile, run, runBudget } = options;
  const output = { file: 'received', text };
  const language = detectLanguage(text) ?? (golden === undefined ? undefined : detectLanguage(golden));
  if (language === undefined) throw new InputError('the text is in no language that can be normalized');
  const comparison: Comparison =
    golden === undefined
      ? { verdict: 'new' }
      : compareNormalized({ file: 'approved', text: golden }, output, {
          language,
          launches,
          readLaunchFile,
          run,
          runBudget,
        });
  if (passes(comparison, worstLevel([validLevel(accept), 'renamed']))) return { kind: 'normalized', comparison };
  const replacement = normalizeLike(output, { language }, golden);
  if (golden === undefined) comparison.patch = preview(replacement);
  return { kind: 'normalized', comparison, replacement };
}

/** Nothing here shows what the filters hide, so no difference counts as churn. */
function compareFiltered(output: string, golden: string | undefined): Comparison {
  if (golden === undefined || golden === output) return compareListings(golden, output);
  const inCheckout = new RegExp(`(?<="file": ")${folderPattern(process.cwd()).source}`);
  const isSame = isFromOtherFolder(golden, output, inCheckout) || onlyDefinesLabels(golden, output);
  return isSame ? { verdict: 'identical' } : compareListings(golden, output);
}

function compareResults(
  ptx: string,
  golden: string | undefined,
  launch: Launch,
  options: CompareOptions,
  tidy: typeof storedForm,
): Compared {
  if (options.filter || options.normalize || options.accept)
    throw new TypeError('`results` excludes `filter`, `normalize` and `accept`');
  const ran = resultsOf(ptx, launch, {
    file: 'received',
    maxSteps: options.maxSteps,
    readFile: options.readLaunchFile,
  });
  if ('fault' in ran) throw new InputError(`the launch failed: ${ran.fault}`);
  const output = tidy(ran.text);
  return {
    kind: 'results',
    comparison: compareExactly(output, golden),
    replacement: output === golden ? undefined : output,
  };
}

/** `tidy` gives a text the form in which it is stored. */
export function compareToGolden(
  text: string,
  golden: string | undefined,
  options: CompareOptions,
  tidy = storedForm,
): Compared {
  requireString(text);
  if (!/\S/.test(text)) throw new InputError('the text is empty, which is never approved');
  if (options.filter && (options.normalize || options.accept))
    throw new TypeError('`filter` excludes `normalize` and `accept`');
  if (options.results) return compareResults(text, golden, options.results, options, tidy);
  if (options.filter ?? options.normalize ?? options.accept) refuseDamage(text, 'received');
  if (options.normalize ?? options.accept) return compareAsCode(text, golden, options);

  const output = tidy(options.filter ? goldenJson(filterAssembly(text, options.filter)) : text);
  const comparison = options.filter ? compareFiltered(output, golden) : compareExactly(output, golden);
  const replacement = comparison.verdict === 'identical' ? undefined : output;
  return { kind: options.filter ? 'filtered' : 'text', comparison, replacement };
}
