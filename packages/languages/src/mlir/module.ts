import { append, InputError } from '@asmgold/base';
import { DEFAULT_MAX_SCOPE_DEPTH, tooDeep } from '@asmgold/ptx';
import type { Listing, Naming, PrintedLine } from '../listing/document.js';
import { noteSectionOrder } from '../listing/sections.js';
import { type SplitLine, solid } from '../listing/split.js';
import { aliasItem, plain, remark, uniqueNames } from '../listing/tokens.js';
import type { Item, ReadOptions } from '../view.js';
import { isAlias, isLoneAlias, splitRuns } from './runs.js';
import { operationOf, statementsOf, symbolOf } from './statements.js';

interface Container {
  /** The names of the modules around it: `kernels::`. */
  path: string;
  /** Its first line and its last. */
  frame: SplitLine[];
  runs: SplitLine[][];
}

export const NAMING: Naming = {
  item: (name, number) => (name.startsWith('#') ? '#attr' : '!type') + number,
  local: ({ type }, number) => (type === 'label' ? '^bb' : '%') + number,
  allows: (local, name) => name[0] === local.name[0],
};

const isContainer = (run: SplitLine[]) =>
  /(?:^|\.)module$/.test(operationOf(run[0]!)) && run[0]!.pieces.at(-1) === '{' && run.at(-1)!.pieces[0] === '}';
/** A call or a store also starts with a symbol, but has no region. */
const definesSymbol = (run: SplitLine[]) =>
  !run[0]!.pieces[0]!.startsWith('%') &&
  symbolOf(run) !== undefined &&
  (/(?:(?<!launch_)func|global|binary)$/.test(operationOf(run[0]!)) || run.some(({ pieces }) => pieces.at(-1) === '{'));
/** Text that an exporter copies into its output, where it bears on all that follows. */
const isVerbatim = (run: SplitLine[]) => /\.(?:verbatim|include)$/.test(operationOf(run[0]!));

/** `{section = "table"}` */
function sectionsOf({ body }: Item): string[] {
  const words = solid(body.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  return words.flatMap((word, at) => (word === 'section' ? (words[at + 2]?.slice(1, -1) ?? []) : []));
}

/** MLIR puts a plain module around a file's operations, unless they are one module already. */
function withoutImplicitModule(runs: SplitLine[][], file: string | undefined): SplitLine[][] {
  const [only, ...others] = runs.filter((run) => !isAlias(run[0]!));
  if (!only || others.length > 0 || only[0]!.pieces.join('') !== 'module {' || only.at(-1)!.pieces.length > 1)
    return runs;
  const inner = splitRuns(only.slice(1, -1), file);
  const isNeeded = inner.length === 0 || (inner.length === 1 && isContainer(inner[0]!));
  return isNeeded ? runs : runs.flatMap((run) => (run === only ? inner : [run]));
}

export class ModuleReader {
  private readonly items: Item[] = [];
  private readonly printed = new Map<number, PrintedLine>();
  private readonly unique = uniqueNames();
  private readonly aliases = new Set<string>();
  private readonly symbols = new Map<string, { item: Item; path: string }[]>();

  constructor(private readonly options: ReadOptions) {}

  read(written: SplitLine[]): Listing {
    const { file } = this.options;
    const runs = withoutImplicitModule(splitRuns(written, file), file);
    const lines = runs.flat();
    const indents = indentsOf(lines, this.options);
    const definitions = runs.filter((run) => isAlias(run[0]!));
    for (const run of definitions) this.aliases.add(run[0]!.pieces[0]!);
    for (const run of definitions) {
      const name = run[0]!.pieces[0]!;
      if (this.unique(name) !== name) throw new InputError(`'${name}' is defined twice`, { file, line: run[0]!.line });
      const naming = isLoneAlias(run) ? { stem: NAMING.item(name, 0), incidental: true } : {};
      this.add({ kind: 'declaration', name, ...naming }, run);
    }
    const containers: Container[] = [{ path: '', frame: [], runs: runs.filter((run) => !isAlias(run[0]!)) }];
    for (const container of containers) for (const inner of this.readContainer(container)) containers.push(inner);
    this.nameTwins();
    noteSectionOrder(this.items, sectionsOf);
    return {
      items: this.items,
      lines: lines.map(({ line }) => ({ ...this.printed.get(line)!, indent: indents.get(line)! })),
    };
  }

  /** Makes an item of each symbol in a module and one of the rest, and gives back the modules within. */
  private readContainer({ path, frame, runs }: Container): Container[] {
    // Any operation after a value may use it, so then they must all stay together.
    const isValue = (piece: string) => piece.startsWith('%');
    const hasValues = runs.some((run) => isValue(run[0]!.pieces[0]!)) || (frame[0]?.pieces.some(isValue) ?? false);
    const isAlone = runs.filter((run) => isContainer(run) || definesSymbol(run)).length === 1;
    const inner: Container[] = [];
    const rest: SplitLine[][] = [frame.slice(0, 1)];
    let verbatims = 0;
    for (const run of runs) {
      const symbol = symbolOf(run);
      if (isVerbatim(run)) verbatims++;
      if (hasValues || !(isContainer(run) || definesSymbol(run))) rest.push(run);
      else if (isContainer(run)) {
        const runs = splitRuns(run.slice(1, -1), this.options.file);
        // A module with no name needs one only where an operation could also stand outside it.
        const name = symbol ?? (isAlone ? undefined : this.unique('module'));
        inner.push({ path: name === undefined ? path : `${path}${name}::`, frame: [run[0]!, run.at(-1)!], runs });
      } else this.addSymbol(symbol!, path, run, verbatims);
    }
    const lines = rest.flat().concat(frame.slice(1));
    const name = `(${path}module)`;
    if (lines.length > 0) this.add({ kind: hasValues ? 'function' : 'directive', name: this.unique(name) }, lines);
    return inner;
  }

  private addSymbol(name: string, path: string, run: SplitLine[], verbatims: number): void {
    const operation = operationOf(run[0]!);
    const hasBody = run.some(({ pieces }, index) => index > 0 && pieces[0] !== '}');
    const isKernel = run[0]!.pieces.concat(run.at(-1)!.pieces).some((piece) => /^(?:\w+\.)?kernel$/.test(piece));
    const code = isKernel ? 'kernel' : 'function';
    const kind = operation.includes('global') ? 'variable' : hasBody ? code : 'declaration';
    const item = this.add({ kind, name }, run, true);
    if (kind === code) item.header = item.body.splice(0, 1);
    if (path !== '') item.header.push(remark(run[0]!.line, 'in', plain(path.slice(0, -2))));
    if (verbatims > 0) item.header.push(remark(run[0]!.line, 'verbatim texts before it:', plain(`${verbatims}`)));
    append(this.symbols, name, { item, path });
  }

  private add(
    description: Pick<Item, 'kind' | 'name' | 'stem' | 'incidental'>,
    run: SplitLine[],
    isSymbol = false,
  ): Item {
    const body = statementsOf(run, this.aliases, isSymbol);
    const item: Item = { ...description, header: [], body, lines: [run[0]!.line, run.at(-1)!.line] };
    this.items.push(item);
    for (const { line, tokens } of body) this.printed.set(line, { item, indent: '', tokens });
    return item;
  }

  /** Where several modules define one name, each symbol takes its path, and the bare name stands for them all. */
  private nameTwins(): void {
    for (const [name, twins] of this.symbols) {
      if (twins.length === 1) continue;
      const items = twins.map(({ item, path }) => {
        const ownName = (item.header[0] ?? item.body[0]!).tokens.find(({ refers, text }) => refers && text === name);
        if (ownName) ownName.refers = false;
        return Object.assign(item, { name: this.unique(`${path || '::'}${name}`) });
      });
      this.items.push(aliasItem(name, items, items[0]!.lines[0]));
    }
  }
}

/** By line number. Refuses nesting past the limit. */
function indentsOf(
  lines: SplitLine[],
  { file, maxScopeDepth = DEFAULT_MAX_SCOPE_DEPTH }: ReadOptions,
): Map<number, string> {
  const indents = new Map<number, string>();
  let depth = 0;
  for (const { line, pieces } of lines) {
    indents.set(line, '  '.repeat(Math.max(0, /^[}^]/.test(pieces[0]!) ? depth - 1 : depth)));
    for (const piece of pieces) {
      if (piece === '}') depth--;
      else if (piece === '{' && ++depth > maxScopeDepth) throw new InputError(tooDeep(maxScopeDepth), { file, line });
    }
  }
  return indents;
}
