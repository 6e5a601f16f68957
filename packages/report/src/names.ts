import type { FileDiff, ItemDiff } from '@asmgold/diff';
import { isShown, itemsOf } from './items.js';
import type { RenderOptions } from './options.js';

/** Gives a symbol's readable form, or the symbol itself. */
export type Demangle = (symbol: string) => string;

/** Itanium C++ and Rust symbols; Mach-O adds an underscore. */
const MANGLED = /(?<![\w$])__?[ZR][A-Z\d](?:[\w$.]*[\w$])?/g;

export const asWritten: Demangle = (symbol) => symbol;

const isMangled = (text: string) => text.search(MANGLED) !== -1;

function showsMangledName({ name, oldName = '', reasons, hunks, behaviour }: ItemDiff): boolean {
  return (
    [name, oldName].some(isMangled) ||
    (behaviour?.kind === 'differs' && isMangled(JSON.stringify(behaviour.difference))) ||
    reasons.some(({ detail }) => isMangled(detail)) ||
    hunks.some(({ rows }) => rows.some((row) => row.segments.some(({ text }) => isMangled(text))))
  );
}

/** A demangler for a report on `files`. The library is loaded only if the report will show a mangled name. */
export async function loadDemangler(files: readonly FileDiff[], options: RenderOptions = {}): Promise<Demangle> {
  const shown = files.flatMap(itemsOf).filter((item) => options.verbose || isShown(item, options));
  return shown.some(showsMangledName) ? demangler() : asWritten;
}

export const demanglerFor = async (names: readonly string[]): Promise<Demangle> =>
  names.some(isMangled) ? demangler() : asWritten;

async function demangler(): Promise<Demangle> {
  // WebAssembly cannot start under `ulimit -v` or `--jitless`; a report with raw names is still right.
  const library = await import('./demangler.js').catch(() => undefined);
  if (!library) return asWritten;
  const demangle = library.createDemangler();
  return (symbol) => (symbol.search(MANGLED) === 0 ? demangle(symbol) : symbol);
}

/** Replaces what lies more than `kept` brackets deep with dots. */
function elideBrackets(name: string, [open, close]: '<>' | '()', kept: number): string {
  let depth = 0;
  let result = '';
  for (const char of name) {
    if (char === close && depth > 0) depth--;
    if (depth <= kept) result += char;
    if (char === open && depth++ === kept) result += '...';
  }
  return result;
}

/** Gives up parameters, then inner template arguments, then all of them, until the name fits. */
export function shorten(name: string, width: number): string {
  if (name.length <= width) return name;
  let short = elideBrackets(name, '()', 0);
  for (const kept of [2, 1, 0]) if (short.length > width) short = elideBrackets(short, '<>', kept);
  if (short.length <= width) return short;
  const half = (width - 3) >> 1;
  return `${short.slice(0, half)}...${short.slice(-half)}`.toWellFormed();
}

/** An item's readable name in about `width` characters, with its module where the file has several. */
export function labelOf({ name, module }: ItemDiff, width: number, { demangle = asWritten }: RenderOptions): string {
  return shorten(demangle(name), width) + (module === undefined ? '' : ` [${shorten(module, 40)}]`);
}

export const withoutParameters = (name: string): string => elideBrackets(name, '()', 0).replace(/\((?:\.\.\.)?\)$/, '');

/** A readable name without its template arguments and parameters. */
export const baseOf = (name: string): string =>
  elideBrackets(elideBrackets(name, '()', 0), '<>', 0).replace(/[<(](?:\.\.\.)?[>)]/g, '');

/** The name of the template that a readable name instantiates. */
export function templateOf(name: string): string | undefined {
  const bare = elideBrackets(name, '()', 0);
  return bare.includes('<') ? elideBrackets(bare, '<>', 0) : undefined;
}

/** A sentence with the symbols in it made readable. */
export function demangleWithin(sentence: string, demangle: Demangle): string {
  return sentence.replace(MANGLED, (symbol) => shorten(demangle(symbol), 80));
}

/** The last two parts of a long path. */
export const shortSource = (source: string): string =>
  source.length > 50 ? source.split(/[/\\]/).slice(-2).join('/') : source;
