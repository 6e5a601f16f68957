import { once } from 'node:events';
import { standardText } from '@asmgold/base';
import { type DialectName, filterer, goldenJsonChunks, goldenText, parseFilters } from '@asmgold/filters';
import type { ReadOptions } from '@asmgold/host/files';
import { readInput } from '@asmgold/host/io';
import { forOutput, print, warn } from './output.js';
import { withProgress } from './progress.js';

interface FilterFlags extends ReadOptions {
  filters?: string;
  dialect?: DialectName;
  hideFunctions?: string;
  format: 'text' | 'json';
}

export async function runFilter(path: string, flags: FilterFlags): Promise<void> {
  const filters = flags.filters === undefined ? undefined : parseFilters(flags.filters);
  const { file, text } = await readInput(path, flags);
  const { dialect, hideFunctions } = flags;
  const warnings: string[] = [];
  const document = await withProgress((show) => {
    show(`filtering ${file}`, text.length);
    // Compiler Explorer's document has U+FFFD for bytes that are not UTF-8.
    return filterer(standardText(text), { dialect, hideFunctions, onWarning: (message) => warnings.push(message) })(
      filters,
    );
  });
  for (const message of warnings) warn(`${file}: ${message}`);
  for (const chunk of flags.format === 'json' ? goldenJsonChunks(document) : [goldenText(document)]) {
    if (!print(forOutput(chunk))) await once(process.stdout, 'drain');
  }
}
