// A baseline is the assembly as it was approved, under one line:
//
//   asmgold baseline 2, normalized as 9f86d081884c7d65
//   .version 8.0
//   …
//
// It is kept raw, so that it stays exact however the readers change, and so that a filter can be run on it again.
import type { ReadOptions } from '@asmgold/host/files';
import { fingerprint, readGolden, storedForm } from './golden-file.js';

const HEADING = 'asmgold baseline 2';
const FIRST_LINE = new RegExp(`^${HEADING}(?:, normalized as (\\w+))?[ \t]*\n`);

export interface Baseline {
  /** `normalized` is the format of 0.1.0, which has no heading. */
  form: 'raw' | 'normalized';
  assembly: string;
  /** The whole file. */
  stored: string;
  /** The start of the fingerprint of the normalized golden that was approved with it. */
  normalizedAs?: string;
}

const shortPrint = (text: string) => fingerprint(text).slice(0, 16);

export function readBaseline(file: string, options?: ReadOptions): Baseline | undefined {
  const stored = readGolden(file, options);
  if (stored === undefined) return undefined;
  const heading = FIRST_LINE.exec(stored);
  if (!heading) return { form: 'normalized', assembly: stored, stored };
  return { form: 'raw', assembly: stored.slice(heading[0].length), stored, normalizedAs: heading[1] };
}

export function baselineText(assembly: string, normalized: string | undefined): string {
  return `${HEADING}${normalized === undefined ? '' : `, normalized as ${shortPrint(normalized)}`}\n${storedForm(assembly)}`;
}

/** Then one comparison serves for both. */
export function isSourceOf({ normalizedAs }: Baseline, normalized: string): boolean {
  return normalizedAs === shortPrint(normalized);
}
