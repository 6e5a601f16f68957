import { isCompilerNamed, isPrivate, rangePrefix } from '../names.js';
import { printHeader, printStatement } from '../print/statements.js';
import type { Token } from '../print/tokens.js';
import { symbolsOf } from '../symbols.js';
import type { PtxFunction, PtxModule, PtxSymbol, Statement } from '../syntax.js';
import { nameGlobals, nameLocals, type PreferredName } from './naming.js';
import { registerLines } from './registers.js';

export interface NormalizeOptions {
  names?: PreferredName;
}

type Item = PtxModule['items'][number];

/** Canonical PTX, in which functions that differ only by renaming are the same text. */
export function normalizePtx(modules: PtxModule[], { names = () => undefined }: NormalizeOptions = {}): string {
  return modules.map((module) => normalizeModule(module, names)).join('\n');
}

function normalizeModule(module: PtxModule, preferred: PreferredName): string {
  const { items, globals } = reachable(module.items);
  const defined = new Set<PtxSymbol>();
  for (const item of items) {
    if (item.kind === 'function' && item.body) defined.add(item.symbol);
    if (item.kind === 'variable' && item.declaration.linkage !== 'extern') defined.add(item.symbol);
  }
  const globalNames = nameGlobals(globals, defined, preferred);
  const taken = new Set(globals.map((symbol) => globalNames.get(symbol) ?? symbol.name));
  const takenPrefixes = new Set(Array.from(taken, rangePrefix));
  const spell = (tokens: Token[], localNames?: Map<PtxSymbol, string>) =>
    tokens
      .map((token) =>
        token.kind === 'symbol'
          ? (localNames?.get(token.symbol) ?? globalNames.get(token.symbol) ?? token.text)
          : token.text,
      )
      .join('');

  const functionText = (fn: PtxFunction) => {
    const names = nameLocals(fn, symbolsOf(fn), preferred, (name) => taken.has(name));
    const lines = printHeader(fn).map(
      (tokens, index) => (index > 0 && index <= fn.parameters.length ? '\t' : '') + spell(tokens, names),
    );
    if (!fn.body) return `${lines.join('\n')};`;
    lines.push('{');
    const inHeader = new Set(fn.results.concat(fn.parameters));
    for (const line of registerLines(names, inHeader, (prefix) => takenPrefixes.has(prefix))) lines.push(`\t${line}`);
    let depth = 1;
    for (const statement of withoutIdleBraces(fn.body)) {
      if (statement.kind === 'close') depth--;
      lines.push('\t'.repeat(statement.kind === 'label' ? 0 : depth) + spell(printStatement(statement), names));
      if (statement.kind === 'open') depth++;
    }
    lines.push('}');
    return lines.join('\n');
  };

  const header = [
    module.ptxasOptions && `Fatbin ptx code:\n================\nptxasOptions = ${module.ptxasOptions}\n`,
    module.version && `.version ${module.version}\n`,
    module.target.length > 0 && `.target ${module.target.join(', ')}\n`,
    module.addressSize !== undefined && `.address_size ${module.addressSize}\n`,
  ];
  const parts = items.map((item, index) => {
    const gap = item.kind === 'function' || index === 0 || items[index - 1]!.kind === 'function' ? '\n' : '';
    return `${gap}${item.kind === 'function' ? functionText(item) : spell(printStatement(item))}\n`;
  });
  // ptxas refuses a `debug` target that has no debug section.
  if (module.target.includes('debug')) parts.push('\n.section .debug_info\n{\n}\n');
  return (header.filter(Boolean).join('') + parts.join('')).trimStart();
}

/** Leaves out the compiler-named variables that nothing reaches, and lists the shared names in order of first use. */
function reachable(all: Item[]): { items: Item[]; globals: PtxSymbol[] } {
  const optional = new Map<PtxSymbol, Item>();
  for (const item of all) {
    if (item.kind !== 'variable' || !isCompilerNamed(item.symbol)) continue;
    if (item.declaration === item.symbol.declaration) optional.set(item.symbol, item);
  }
  const isOptional = (item: Item) => item.kind === 'variable' && optional.has(item.symbol);
  const globals = new Set<PtxSymbol>();
  const queue = all.filter((item) => !isOptional(item));
  for (const item of queue) {
    for (const symbol of symbolsOf(item, (it) => !isPrivate(it))) {
      if (globals.has(symbol)) continue;
      globals.add(symbol);
      if (optional.has(symbol)) queue.push(optional.get(symbol)!);
    }
  }
  return { items: all.filter((item) => item.kind !== 'variable' || globals.has(item.symbol)), globals: [...globals] };
}

/** Registers and labels get names of their own, so only a scope that declares a variable keeps its braces. */
function withoutIdleBraces(body: Statement[]): Statement[] {
  const idle = new Set<Statement>();
  const open: Statement[] = [];
  for (const statement of body) {
    if (statement.kind === 'open') {
      open.push(statement);
      idle.add(statement);
    } else if (statement.kind === 'variable' && open.length > 0) idle.delete(open.at(-1)!);
    else if (statement.kind === 'close' && idle.has(open.pop()!)) idle.add(statement);
  }
  return body.filter((statement) => !idle.has(statement));
}
