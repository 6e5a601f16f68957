import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@asmgold/base';
import { forEachName } from '@asmgold/isa';
import {
  type NormalizeOptions,
  normalizePtx,
  type PtxFunction,
  type PtxModule,
  type PtxSymbol,
  parsePtx,
  type Statement,
} from '@asmgold/ptx';

/** Third-party PTX, which is not part of the repository. The tests that read it are skipped without it. */
export const CORPUS = '../shared/corpus';

/** A matrix product as Triton compiles it, with `mma` and with `wgmma`. */
export const TENSOR_CORES = 'test/soundness/tensor-cores';

/** One function, in a module of its own with all that it reaches. */
export interface Subject {
  file: string;
  text: string;
  module: PtxModule;
  fn: PtxFunction;
  isMutant?: boolean;
}

const functionsOf = (module: PtxModule) =>
  module.items.filter((item): item is PtxFunction => item.kind === 'function' && item.body !== undefined);

export function parseSubject(file: string, text: string, name = 'k'): Subject {
  const module = parsePtx(text, { file })[0]!;
  const functions = functionsOf(module);
  // Printing renumbers a compiler-made name.
  return { file, text, module, fn: functions.find(({ symbol }) => symbol.name === name) ?? functions.at(-1)! };
}

/** The result is printed and read again, so that every judge sees just what the text says. */
export function withBody(
  { file, module, fn }: Omit<Subject, 'text'>,
  body: Statement[],
  names?: NormalizeOptions['names'],
) {
  const items = module.items.map((item) => (item === fn ? { ...fn, body } : item));
  const text = normalizePtx([{ ...module, items }], { names: (symbol) => names?.(symbol) ?? symbol.name });
  return parseSubject(file, text, fn.symbol.name);
}

function reachedFrom(root: PtxFunction, module: PtxModule): PtxModule['items'] {
  const bodies = new Map(functionsOf(module).map(({ symbol, body }) => [symbol, body!]));
  const reached = new Set<PtxSymbol>([root.symbol]);
  for (const symbol of reached) {
    for (const operand of (bodies.get(symbol) ?? []).flatMap((statement) =>
      'operands' in statement ? statement.operands : [],
    )) {
      forEachName(operand, (name) => reached.add(name.symbol));
    }
  }
  return module.items.filter((item) => item.kind !== 'directive' && reached.has(item.symbol));
}

const modulesIn = (file: string) => parsePtx(readFileSync(file, 'utf8'), { file });

export const functionsIn = (file: string) => modulesIn(file).flatMap(functionsOf);

/** The corpus also holds templates and other text that no PTX parser accepts. */
export function isReadable(file: string): boolean {
  try {
    return modulesIn(file).length > 0;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export function subjectsIn(file: string): Subject[] {
  return modulesIn(file).flatMap((module) =>
    functionsOf(module).map((fn) =>
      withBody({ file, fn, module: { ...module, items: reachedFrom(fn, module) } }, fn.body!),
    ),
  );
}

export function ptxFilesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith('.ptx'))
    .sort()
    .map((name) => join(path, name));
}
