import type { Budget } from '@asmgold/base';
import { append, cached } from '@asmgold/base';
import { isCalculable } from './arithmetic.js';
import { Conditions } from './conditions.js';
import { Keys } from './keys.js';
import { bitLength, mask, wrap } from './numbers.js';
import type { Condition, Expression, Kind, Operation, Part, Term } from './term.js';

/**
 * An identity, applied from left to right. It must hold for every value of its operands, and must
 * lead towards a normal form: a rule never undoes another.
 */
export interface Rule {
  name: string;
  operations: readonly Operation[];
  /** Returns nothing where the rule does not apply. */
  rewrite(graph: Graph, node: Expression): Term | undefined;
}

export interface RuleFamily {
  name: string;
  rules: readonly Rule[];
}

export interface TermDetails {
  name?: string;
  constant?: bigint;
  parts?: readonly Part[];
  conditions?: readonly Condition[];
  max?: bigint;
  loop?: number;
  isIndex?: boolean;
}

interface Application {
  result: Term;
  family: string | undefined;
}

type RuleIndex = Map<Kind, { rule: Rule; family: string }[]>;

const NONE: readonly never[] = [];
const NO_DETAILS: TermDetails = {};

const indexes = new WeakMap<readonly RuleFamily[], RuleIndex>();

function rulesByOperation(families: readonly RuleFamily[]): RuleIndex {
  const index: RuleIndex = new Map();
  for (const { name, rules } of families) {
    for (const rule of rules) {
      for (const operation of rule.operations) append(index, operation, { rule, family: name });
    }
  }
  return index;
}

function sharedIndex(kind: Kind, args: readonly Term[], parts: readonly Part[], conditions: readonly Condition[]) {
  const first = parts[0]?.atom ?? conditions[0] ?? args.find((arg) => arg.kind !== 'constant');
  const index = first?.index;
  if (index === undefined || !(kind === 'sum' || kind === 'choice' || isCalculable(kind))) return undefined;
  const isShared =
    parts.every(({ atom }) => atom.index === index) &&
    conditions.every((condition) => condition.index === index) &&
    args.every((arg) => arg.index === index || arg.kind === 'constant');
  return isShared ? index : undefined;
}

/** The terms of both sides of a proof. It stores them, and sends each operation through the rules. */
export class Graph {
  readonly conditions: Conditions;
  /** Hears of each use of a rule family, with a token that is the same when the same thing was rewritten. */
  onUse: ((family: string, token: unknown) => void) | undefined;
  private readonly terms: Term[] = [];
  private readonly keys = new Keys();
  private readonly interned = new Map<number, Term>();
  private readonly constants: Map<bigint, Term>[] = [];
  private readonly applications = new Map<number, Application>();
  private readonly rules: RuleIndex;
  private loops = 0;
  private nesting = 0;

  constructor(
    readonly budget: Budget,
    families: readonly RuleFamily[],
    /** How many low bits of a compared value are tested one by one. That relates `n < 8` to `n & 7`, at a price. */
    readonly lowBits = 0,
  ) {
    this.conditions = new Conditions(budget);
    this.rules = cached(indexes, families, () => rulesByOperation(families));
  }

  /** The normal form of an operation: what the first rule that applies makes of it. */
  apply(kind: Operation, width: number, args: readonly Term[], name = ''): Term {
    const key = this.keys.of(kind, width, args, name);
    let application = this.applications.get(key);
    if (application === undefined) {
      this.budget.spend();
      this.nesting++;
      application = this.rewrite({ kind, width, args, name });
      this.nesting--;
      this.applications.set(key, application);
    }
    if (application.family !== undefined && this.nesting === 0) this.onUse?.(application.family, application);
    return application.result;
  }

  /** Fixes what an operation gives. The caller knows that this holds wherever its operands have a value. */
  assume(kind: Operation, args: readonly Term[], result: Term): void {
    this.applications.set(this.keys.of(kind, result.width, args, ''), { result, family: undefined });
  }

  /** A term exactly as given. */
  term(kind: Kind, width: number, args: readonly Term[], details = NO_DETAILS): Term {
    let key = this.keys.of(kind, width, args, details.name ?? '');
    if (details.conditions) key = this.keys.withConditions(key, details.conditions);
    if (details.parts) key = this.keys.withParts(key, details.constant ?? 0n, details.parts);
    let term = this.interned.get(key);
    if (term === undefined) {
      term = this.create(kind, width, args, details);
      this.interned.set(key, term);
    }
    return term;
  }

  constant(width: number, value: bigint): Term {
    const constant = wrap(width, value);
    this.constants[width] ??= new Map();
    let term = this.constants[width].get(constant);
    if (term === undefined) {
      term = this.create('constant', width, NONE, { constant, max: constant });
      this.constants[width].set(constant, term);
    }
    return term;
  }

  input(name: string, width: number, max = mask(width)): Term {
    return this.term('input', width, NONE, { name, max });
  }

  /** An input with so few values that functions of it are compared as tables. */
  index(name: string, max: bigint): Term {
    return max === 0n ? this.constant(1, 0n) : this.term('input', bitLength(max), NONE, { name, max, isIndex: true });
  }

  /** A term that is like no other. */
  fresh(kind: 'variable' | 'undefined', width: number, loop = 0): Term {
    return this.create(kind, width, NONE, { loop });
  }

  /** A number for a loop, greater than all before it. */
  nextLoop(): number {
    return ++this.loops;
  }

  /** The id of the latest term. */
  get size(): number {
    return this.terms.length;
  }

  termWithId(id: number): Term {
    return this.terms[id - 1]!;
  }

  private rewrite(node: Expression): Application {
    for (const { rule, family } of this.rules.get(node.kind) ?? NONE) {
      const result = rule.rewrite(this, node);
      if (result !== undefined) return { result, family };
    }
    return { result: this.term(node.kind, node.width, node.args, { name: node.name }), family: undefined };
  }

  private create(kind: Kind, width: number, args: readonly Term[], details: TermDetails): Term {
    const { name = '', constant = 0n, parts = NONE, conditions = NONE, max = mask(width) } = details;
    this.budget.spend();
    let loop = details.loop ?? 0;
    for (const arg of args) loop = Math.max(loop, arg.loop);
    for (const part of parts) loop = Math.max(loop, part.atom.loop);
    for (const condition of conditions) loop = Math.max(loop, condition.loop);
    const index = sharedIndex(kind, args, parts, conditions);
    const term = { id: this.terms.length + 1, kind, width, args, name, constant, parts, conditions, max, loop, index };
    if (details.isIndex) term.index = term;
    this.terms.push(term);
    return term;
  }
}
