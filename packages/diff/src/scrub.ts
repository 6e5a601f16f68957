// The parts of names that the user says a generator made up, such as the hash in `fill_1f3a9c07`.
import { InputError } from '@asmgold/base';
import type { Module } from '@asmgold/languages';

type Patterns = readonly (string | RegExp)[];

function everywhere(pattern: string | RegExp): RegExp {
  try {
    return new RegExp(pattern, typeof pattern === 'string' ? 'g' : `${pattern.flags.replace(/[gy]/g, '')}g`);
  } catch (error) {
    throw new InputError(`cannot scrub: ${(error as Error).message}`);
  }
}

export function scrubbed(name: string, patterns: Patterns = []): string {
  return patterns.reduce((rest: string, pattern) => rest.replace(everywhere(pattern), ''), name);
}

/** Makes what matches a compiler-made part of the items' names. No operand is touched, so no constant can be lost. */
export function scrubNames(modules: Module[], patterns: Patterns = []): Module[] {
  for (const item of patterns.length > 0 ? modules.flatMap(({ items }) => items) : []) {
    const name = item.stem ?? item.name;
    const stem = scrubbed(name, patterns);
    if (stem !== name && item.kind !== 'directive') item.stem = stem;
  }
  return modules;
}
