import { tidy } from '@asmgold/base';
import { DIALECTS } from './dialects/index.js';
import { commentsLoseInstructions } from './dialects/sass.js';
import { type GoldenDocument, type LazyDocument, linesOf } from './document.js';
import {
  DEFAULT_FILTERS,
  DIALECT_NAMES,
  type DialectName,
  type FilterName,
  type FilterOptions,
  settingsOf,
  validName,
} from './options.js';

/** Every producer shows what it is within this many characters. */
const HEAD_LENGTH = 1 << 15;

export function detectDialect(assembly: string): DialectName {
  const head = tidy(assembly.slice(0, HEAD_LENGTH));
  return (Object.keys(DIALECTS) as DialectName[]).find((name) => DIALECTS[name].sign?.test(head)) ?? 'gnu';
}

/** `directives`, `labels` and `comments`; with `binary` too for a listing that would lose instructions without it. */
export function defaultFilters(assembly: string, dialect = detectDialect(assembly)): readonly FilterName[] {
  return dialect === 'sass' && commentsLoseInstructions(assembly) ? ['binary', ...DEFAULT_FILTERS] : DEFAULT_FILTERS;
}

/** Prepares a text for any number of filter sets, which share their work. Sets with one outcome may give one object. */
export function filterer(assembly: string, options: Omit<FilterOptions, 'filters'> = {}) {
  const text = tidy(assembly);
  const dialect = validName('dialect', options.dialect ?? detectDialect(text), DIALECT_NAMES);
  const known = new Map<string, unknown>();
  return (filters: readonly FilterName[] = defaultFilters(text, dialect)): LazyDocument => {
    const settings = settingsOf(filters, options, known);
    if (!settings.binary) return DIALECTS[dialect].source(text, settings);
    const document = DIALECTS[dialect].binary(text, settings);
    if (document.asm.length === 0 && text.trim() !== '') {
      settings.warn("'binary' left nothing: it reads a disassembly, and keeps only the functions that are not hidden");
    }
    return document;
  };
}

/** Filters assembly into the document that Compiler Explorer makes of it. Only bad options make it throw. */
export function filterAssembly(assembly: string, options?: FilterOptions): GoldenDocument {
  const document = filterer(assembly, options)(options?.filters);
  return { ...document, asm: linesOf(document.asm) };
}
