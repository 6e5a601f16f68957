import { LOCAL_DEPOT, NUMBERED_REGISTER, rangePrefix } from '../names.js';
import type { Declaration, Operand, PtxSymbol } from '../syntax.js';

/** An operand or a guard, whose symbol can be filled in once its scope has been read to the end. */
export type Mention = Extract<Operand, { kind: 'name' }>;

interface Scope {
  names: Map<string, PtxSymbol>;
  /** `%r<9>` by its prefix. A register gets its symbol when it is first named. */
  ranges: Map<string, { count: number; declaration: Declaration }>;
  labels: Map<string, PtxSymbol>;
  /** Mentions that may be of a label further on. */
  waiting: { name: string; mention: Mention }[];
}

const UNRESOLVED: PtxSymbol = { id: -1, name: '', kind: 'external', local: false };

/** The symbols of one module, and the scopes that are open in the function being read. */
export class Scopes {
  /** The labels that code names. */
  readonly targets = new Set<PtxSymbol>();
  private readonly globals = new Map<string, PtxSymbol>();
  private readonly open: Scope[] = [];
  private undeclaredRegisters = new Set<string>();
  private symbolCount = 0;
  private registerLikeGlobals = 0;

  get depth(): number {
    return this.open.length;
  }

  enter(): void {
    this.open.push({ names: new Map(), ranges: new Map(), labels: new Map(), waiting: [] });
  }

  /** Declares again the parameters of a function whose body is read later. */
  reenter(symbols: readonly PtxSymbol[]): void {
    this.enter();
    for (const symbol of symbols) this.open.at(-1)!.names.set(symbol.name, symbol);
  }

  /** Whether a name that starts like a register's could be something else. */
  get hasRegisterLikeGlobals(): boolean {
    return this.registerLikeGlobals > 0;
  }

  leave(): void {
    const scope = this.open.pop()!;
    const outer = this.open.at(-1);
    for (const waiting of scope.waiting) {
      const label = scope.labels.get(waiting.name);
      if (label) {
        waiting.mention.symbol = label;
        this.targets.add(label);
      } else if (outer) outer.waiting.push(waiting);
      else this.resolveUndeclared(waiting.name, waiting.mention, scope);
    }
    if (!outer) this.undeclaredRegisters = new Set();
  }

  /** The one symbol for a module-level name. It is `external` until something declares it. */
  global(name: string): PtxSymbol {
    return this.globals.get(name) ?? this.add(this.globals, name, 'external', false);
  }

  declare(name: string, declaration: Declaration): PtxSymbol {
    const kind = declaration.space === 'reg' ? 'register' : 'variable';
    return this.add(this.open.at(-1)!.names, name, kind, true, declaration);
  }

  declareRange(prefix: string, count: number, declaration: Declaration): void {
    this.open.at(-1)!.ranges.set(prefix, { count, declaration });
  }

  /** Undefined if the scope has a label of this name already. */
  declareLabel(name: string): PtxSymbol | undefined {
    const { labels } = this.open.at(-1)!;
    return labels.has(name) ? undefined : this.add(labels, name, 'label', true);
  }

  /** The register, variable or function that has been declared under this name so far. */
  find(name: string): PtxSymbol | undefined {
    for (let depth = this.open.length - 1; depth >= 0; depth--) {
      const scope = this.open[depth]!;
      const symbol = scope.names.get(name) ?? this.findInRanges(name, scope);
      if (symbol) return symbol;
    }
    const symbol = this.globals.get(name);
    return symbol?.kind === 'external' ? undefined : symbol;
  }

  /** Resolves a name that `find` does not know: a label, a later function, or something undeclared. */
  resolveLater<Use extends Omit<Mention, 'symbol'>>(name: string, use: Use): Use & Mention {
    const scope = this.open.at(-1);
    const mention = Object.assign(use, { symbol: scope ? UNRESOLVED : this.global(name) });
    scope?.waiting.push({ name, mention });
    return mention;
  }

  /** Notes that an undeclared name is used as only a register can be. */
  assumeRegister(name: string): void {
    this.undeclaredRegisters.add(name);
  }

  private resolveUndeclared(name: string, mention: Mention, { names }: Scope): void {
    const isRegister = this.undeclaredRegisters.has(name) || NUMBERED_REGISTER.test(name);
    if (isRegister || LOCAL_DEPOT.test(name)) {
      mention.symbol = names.get(name) ?? this.add(names, name, isRegister ? 'register' : 'external', true);
    } else if (name.startsWith('%') && !mention.negated) {
      // Nothing declares or writes it: a special register newer than our list, which must keep its name.
      Object.assign(mention, { kind: 'special', name: mention.selector ? `${name}.${mention.selector}` : name });
    } else mention.symbol = this.global(name);
  }

  private findInRanges(name: string, scope: Scope): PtxSymbol | undefined {
    if (scope.ranges.size === 0) return undefined;
    const prefix = rangePrefix(name) ?? '';
    const range = scope.ranges.get(prefix);
    const index = Number(name.slice(prefix.length));
    if (!range || index >= range.count) return undefined;
    // ptxas reads the index as a number, so `%r01` is `%r1`.
    const plain = name[prefix.length] === '0' ? prefix + index : name;
    return scope.names.get(plain) ?? this.add(scope.names, plain, 'register', true, range.declaration);
  }

  private add(
    table: Map<string, PtxSymbol>,
    name: string,
    kind: PtxSymbol['kind'],
    local: boolean,
    declaration?: Declaration,
  ): PtxSymbol {
    const symbol = { id: this.symbolCount++, name, kind, local, declaration };
    table.set(name, symbol);
    if (!local && name.startsWith('%')) this.registerLikeGlobals++;
    return symbol;
  }
}
