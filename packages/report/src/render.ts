import { InputError } from '@asmgold/base';
import type { DiffResult } from '@asmgold/diff';
import { renderJson } from './json.js';
import { loadDemangler } from './names.js';
import { FORMATS, type Format, type RenderOptions } from './options.js';
import { renderPatch } from './patch.js';
import { renderText } from './text.js';

/** The whole report. It is asynchronous so that the demangler, markdown and html cost nothing until they are used. */
export async function renderDiff(result: DiffResult, format: Format, options: RenderOptions = {}): Promise<string> {
  const withDemangler = async (shown: RenderOptions) => ({
    ...options,
    demangle: options.demangle ?? (await loadDemangler(result.files, shown)),
  });
  switch (format) {
    case 'json':
      return renderJson(result);
    case 'patch':
      return renderPatch(result, options);
    case 'text':
      return renderText(result, await withDemangler(options));
    case 'markdown':
      return (await import('./markdown/report.js')).renderMarkdown(result, await withDemangler(options));
    case 'html':
      // The page lists every function.
      return (await import('./html/report.js')).renderHtml(result, await withDemangler({ verbose: true }));
    default:
      throw new InputError(`unknown format '${format}'; valid formats: ${FORMATS.join(', ')}`);
  }
}
