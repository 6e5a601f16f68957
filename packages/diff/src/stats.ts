// The census of one file. It stands here because it needs the readers.

import { InputError, listed, tidy } from '@asmgold/base';
import { type Survey, survey } from '@asmgold/census';
import type { Subject } from '@asmgold/census/expectations';
import type { PtxasFigures } from '@asmgold/census/ptxas';
import type { Item, Language, ReadOptions, Resources } from '@asmgold/languages';
import { isFunction, languageFor, referencesOf } from '@asmgold/languages';
import { codeOf } from './census.js';

export interface StatsOptions extends ReadOptions {
  /** Default: detected from the text, or else from the file's extension. */
  language?: string;
  /** Only the functions in whose name, as written or demangled, this is found. A pattern that matches none is an error. */
  functions?: RegExp;
  /** For patterns. By default, names are matched only as written. */
  demangle?: (name: string) => string;
}

export interface FunctionStats extends Survey {
  name: string;
  /** The file is read as plain text, so its census says nothing. */
  uncounted?: true;
  /** `kernel` or `function`. */
  kind: string;
  /** Which module it is in, where the file holds several: `sm_80`. */
  module?: string;
  /** The first and the last. */
  lines: [number, number];
  ptxas?: PtxasFigures;
  resources?: Resources;
}

export interface FileStats {
  schema: 1;
  file?: string;
  language: string;
  /** What the first module was compiled for: `sm_80`. */
  target?: string;
  functions: FunctionStats[];
  /** Among several files: why this one could not be read. */
  error?: string;
}

export interface StatsResult {
  schema: 1;
  files: FileStats[];
}

function read(written: string, options: StatsOptions) {
  const text = tidy(written);
  const language = languageFor([{ file: options.file, text }], options.language);
  return { language, modules: language.read(text, options).modules };
}

function surveyOf(item: Item, language: Language): Survey & Pick<FunctionStats, 'uncounted'> {
  const surveyed = survey(codeOf(item, language));
  if (item.plainBecause === undefined) return surveyed;
  return { ...surveyed, uncounted: true, notes: [`read as plain text, so nothing is counted: ${item.plainBecause}`] };
}

export function noMatchError(pattern: RegExp, names: string[], file: string | undefined): InputError {
  return new InputError(`no function matches ${pattern}; there are ${listed([...new Set(names)], 8) || 'none'}`, {
    file,
  });
}

/** Where no function is picked, it also gives the names of all, for a message. */
export function statsOf(text: string, options: StatsOptions): { result: FileStats; passedOver: string[] } {
  const { file, functions: pattern, demangle = (name) => name } = options;
  const { language, modules } = read(text, options);
  const isPicked = ({ name }: Item) => !pattern || name.search(pattern) !== -1 || demangle(name).search(pattern) !== -1;
  const functions = modules.flatMap((module, index) =>
    module.items
      .filter((item) => isFunction(item) && isPicked(item))
      .map((item) => ({
        name: item.name,
        kind: item.kind,
        ...(modules.length > 1 && { module: module.name ?? `module ${index + 1}` }),
        lines: item.lines,
        ...surveyOf(item, language),
        ...(item.resources && { resources: item.resources }),
      })),
  );
  const unpicked = functions.length > 0 ? [] : modules.flatMap(({ items }) => items.filter(isFunction));
  return {
    result: { schema: 1, file, language: language.name, target: modules[0]?.name, functions },
    passedOver: unpicked.map(({ name }) => demangle(name)),
  };
}

/** The census and the findings of each function with a body. */
export function stats(text: string, options: StatsOptions = {}): FileStats {
  const { result, passedOver } = statsOf(text, options);
  if (options.functions && result.functions.length === 0)
    throw noMatchError(options.functions, passedOver, options.file);
  return result;
}

/** The functions of a text, as expectations see them. */
export function subjectsOf(
  text: string,
  options: StatsOptions,
  figuresOf?: (name: string, line: number) => PtxasFigures | undefined,
): Subject[] {
  const { language, modules } = read(text, options);
  return modules.flatMap(({ items }) => {
    const subjects = new Map<string, Subject>();
    for (const item of items.filter(isFunction)) {
      const { name, stem = name, kind, plainBecause } = item;
      // No instruction is known there, so a rule that forbids one would hold whatever the text said.
      if (plainBecause)
        throw new InputError(`is read as plain text, so no rule can be checked: ${plainBecause}`, options);
      const callees = () => referencesOf(item).flatMap((callee) => subjects.get(callee) ?? []);
      subjects.set(name, {
        name,
        key: stem,
        isKernel: kind === 'kernel',
        code: codeOf(item, language),
        callees,
        demangled: () => options.demangle?.(name) ?? name,
        ptxas: () => figuresOf?.(name, item.lines[0]),
      });
    }
    return [...subjects.values()];
  });
}
