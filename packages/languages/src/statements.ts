import type { Side } from '@asmgold/base';
import type { FlowStep, Item, Local, Statement, Token } from './view.js';

/** The one name that an item goes by on both sides. */
export type KeyOf = (name: string, side: Side) => string;

export function isFunction(item: Item): boolean {
  return item.kind === 'kernel' || item.kind === 'function';
}

export function statementsOf(item: Item): Statement[] {
  return item.header.concat(item.body);
}

export function textOf(statement: Statement, spell: (token: Token) => string = (token) => token.text): string {
  let text = '';
  for (const token of statement.tokens) text += spell(token);
  return text;
}

/** The names of items that it mentions, in order of first mention. */
export function referencesOf(item: Item): string[] {
  if (item.written) return item.written.references;
  const names = new Set<string>();
  for (const { tokens } of statementsOf(item)) {
    for (const token of tokens) if (token.refers && token.text !== item.name) names.add(token.text);
  }
  return [...names];
}

/** Whether the bodies are known to be the same without a look at their statements. */
export function isSameAsWritten(old: Item, now: Item, keyOf: KeyOf): boolean {
  const [had, has] = [old.written, now.written];
  if (!had || had.text !== has?.text || old.name !== now.name) return false;
  const isSame = (name: string, at: number) => name === has.references[at] && keyOf(name, 'old') === keyOf(name, 'new');
  return had.references.length === has.references.length && had.references.every(isSame);
}

/** With every field, so that all steps have one shape in memory. */
export function flowStep(kind: FlowStep['kind'], operation: string, targets?: FlowStep['targets']): FlowStep {
  return {
    kind,
    operation,
    reads: [],
    writes: [],
    commutes: false,
    selects: false,
    negated: false,
    targets,
    access: undefined,
  };
}

/** All that can be said of a statement from its tokens: it keeps its place. */
export function opaqueStep(statement: Statement): FlowStep {
  const step = flowStep('effect', '');
  const literals: string[] = [];
  step.operation = textOf(statement, (token) => {
    const defines = token.defines ?? (token.role === 'label' && token === statement.tokens[0]);
    if (token.local) (defines ? step.writes : step.reads).push(token.local);
    else if (token.refers) step.reads.push(token);
    else if (token.role === 'literal') literals.push(token.text);
    else return token.text;
    return token.local ? `<${token.local.type}${defines ? '=' : ''}>` : '<>';
  });
  // As one operand, since a row of data holds many.
  if (literals.length > 0) step.reads.push(literals.join('\n'));
  return step;
}

/** A one-to-one renaming of locals that grows as statements are compared under it. */
export class Renaming {
  /** From the new side to the old. */
  readonly oldLocals = new Map<Local, Local>();
  private readonly taken = new Set<Local>();

  constructor(private readonly keyOf: KeyOf) {}

  /** The index at which the sides part, if they do. */
  firstDifference(olds: Statement[], news: Statement[]): number | undefined {
    const shared = Math.min(olds.length, news.length);
    for (let index = 0; index < shared; index++) if (!this.bind(olds[index]!, news[index]!)) return index;
    return olds.length === news.length ? undefined : shared;
  }

  /** Whether the statements agree, with the renaming extended as far as they do. */
  bind(oldStatement: Statement, newStatement: Statement): boolean {
    return this.agree(oldStatement, newStatement, true);
  }

  /** Whether nothing that is bound already speaks against the two agreeing. */
  allows(oldStatement: Statement, newStatement: Statement): boolean {
    return this.agree(oldStatement, newStatement, false);
  }

  /** Of two statements that differ, binds the locals that are free, in the order of their mention. */
  bindFree(oldStatement: Statement, newStatement: Statement): void {
    const news = newStatement.tokens.filter(({ local }) => local);
    const olds = oldStatement.tokens.filter(({ local }) => local);
    if (olds.length === news.length) olds.forEach((token, at) => void this.accepts(token, news[at]!, true));
  }

  private agree({ tokens: olds }: Statement, { tokens: news }: Statement, binds: boolean): boolean {
    if (olds.length !== news.length) return false;
    for (let at = 0; at < olds.length; at++) if (!this.accepts(olds[at]!, news[at]!, binds)) return false;
    return true;
  }

  private accepts(oldToken: Token, newToken: Token, binds: boolean): boolean {
    const oldLocal = oldToken.local;
    const newLocal = newToken.local;
    if (oldLocal && newLocal) {
      const known = this.oldLocals.get(newLocal);
      if (known) return known === oldLocal;
      if (this.taken.has(oldLocal) || oldLocal.type !== newLocal.type) return false;
      if (binds) {
        this.oldLocals.set(newLocal, oldLocal);
        this.taken.add(oldLocal);
      }
      return true;
    }
    if (oldLocal || newLocal) return false;
    if (oldToken.refers && newToken.refers)
      return this.keyOf(oldToken.text, 'old') === this.keyOf(newToken.text, 'new');
    return oldToken.text === newToken.text && !oldToken.refers && !newToken.refers;
  }
}
