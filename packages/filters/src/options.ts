import { cached, InputError } from '@asmgold/base';

export const FILTER_NAMES = [
  'binary',
  'directives',
  'labels',
  'comments',
  'library',
  'trim',
  'dontMaskFilenames',
] as const;
export type FilterName = (typeof FILTER_NAMES)[number];

export const DEFAULT_FILTERS: readonly FilterName[] = ['directives', 'labels', 'comments'];

export const DIALECT_NAMES = ['gnu', 'ptx', 'ptx-indented', 'sass', 'msvc', 'iar', 'ca65', 'cc65'] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

export interface FilterOptions {
  /** Default: directives, labels and comments, with `binary` for SASS that has encodings. */
  filters?: readonly FilterName[];
  /** Default: detected from the content. */
  dialect?: DialectName;
  /** Under `binary`, functions whose name matches are dropped. */
  hideFunctions?: RegExp | string;
  /** Told when the filters asked for do not suit the text. */
  onWarning?(message: string): void;
}

/** What a dialect is asked to do. */
export interface Settings extends Record<FilterName, boolean> {
  hidesFunction(name: string): boolean;
  warn(message: string): void;
  /** Computes a value once for each text, however many filter sets are applied to it. */
  shared<Value>(key: string, compute: () => Value): Value;
}

export function validName<Name extends string>(noun: string, name: string, valid: readonly Name[]): Name {
  const found = valid.find((each) => each === name);
  if (found === undefined) throw new InputError(`unknown ${noun} '${name}'; valid ${noun}s: ${valid.join(', ')}`);
  return found;
}

/** Reads `none`, or a comma list such as `directives,labels`. */
export function parseFilters(list: string): FilterName[] {
  const names = list.split(',').map((name) => validName('filter', name.trim(), [...FILTER_NAMES, 'none'] as const));
  const filters = names.filter((name) => name !== 'none');
  if (filters.length > 0 && names.includes('none')) throw new InputError("'none' cannot be combined with a filter");
  return [...new Set(filters)];
}

function nameTest(pattern: RegExp | string | undefined): (name: string) => boolean {
  if (pattern === undefined || pattern === '') return () => false;
  try {
    const regex = new RegExp(pattern);
    // Unlike `test`, `search` keeps no state in a global regex.
    return (name) => name.search(regex) !== -1;
  } catch (error) {
    throw new InputError(`cannot hide functions: ${(error as Error).message}`);
  }
}

export function settingsOf(
  filters: readonly FilterName[],
  { hideFunctions, onWarning }: FilterOptions,
  known: Map<string, unknown>,
): Settings {
  for (const name of filters) validName('filter', name, FILTER_NAMES);
  const switches = Object.fromEntries(FILTER_NAMES.map((name) => [name, filters.includes(name)]));
  return {
    ...(switches as Record<FilterName, boolean>),
    hidesFunction: nameTest(hideFunctions),
    warn: (message) => onWarning?.(message),
    shared: <Value>(key: string, compute: () => Value) => cached(known, key, compute) as Value,
  };
}
