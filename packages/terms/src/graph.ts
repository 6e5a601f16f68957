import type { Budget } from '@asmgold/base';
import { append, cached } from '@asmgold/base';
import { isCalculable } from './arithmetic.js';
import { Conditions } from './conditions.js';
import { areSame, areSameParts, hashOf, hashOfSum, withConditions } from './hashes.js';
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
  conditions?: readonly Condition[];
  max?: bigint;
  loop?: number;
  isIndex?: boolean;
}

interface Application extends Expression {
  result: Term;
  family: string | undefined;
  /** The one before it that has the same hash. */
  earlier: Application | undefined;
}

type Stored = { -readonly [Field in keyof Term]: Term[Field] } & { earlier: Stored | undefined };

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

const isOf = (known: Expression, kind: Kind, width: number, args: readonly Term[], name: string): boolean =>
  known.kind === kind && known.width === width && known.name === name && areSame(known.args, args);

function sharedIndex(kind: Kind, args: readonly Term[], parts: readonly Part[], conditions: readonly Condition[]) {
  const index =
    parts.length > 0
      ? parts[0]!.atom.index
      : conditions.length > 0
        ? conditions[0]!.index
        : args.length > 0
          ? args[args[0]!.kind === 'constant' && args.length > 1 ? 1 : 0]!.index
          : undefined;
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
  private readonly words = new Map<string, number>();
  /** By hash, as are the applications. */
  private readonly interned = new Map<number, Stored>();
  private readonly constants: Map<bigint, Stored>[] = [];
  private readonly applications = new Map<number, Application>();
  private readonly rules: RuleIndex;
  private loops = 0;
  private nesting = 0;

  constructor(
    readonly budget: Budget,
    families: readonly RuleFamily[],
  ) {
    this.conditions = new Conditions(budget);
    this.rules = cached(indexes, families, () => rulesByOperation(families));
  }

  /** The normal form of an operation: what the first rule that applies makes of it. */
  apply(kind: Operation, width: number, args: readonly Term[], name = ''): Term {
    const hash = hashOf(kind, width, args, this.word(name));
    let application = this.applications.get(hash);
    while (application !== undefined && !isOf(application, kind, width, args, name)) application = application.earlier;
    if (application === undefined) {
      this.budget.spend();
      application = { kind, width, args, name, result: args[0]!, family: undefined, earlier: undefined };
      this.nesting++;
      this.rewrite(application);
      this.nesting--;
      this.remember(hash, application);
    }
    if (application.family !== undefined && this.nesting === 0) this.onUse?.(application.family, application);
    return application.result;
  }

  /** Fixes what an operation gives. The caller knows that this holds wherever its operands have a value. */
  assume(kind: Operation, args: readonly Term[], result: Term): void {
    const { width } = result;
    this.remember(hashOf(kind, width, args, 0), {
      kind,
      width,
      args,
      name: '',
      result,
      family: undefined,
      earlier: undefined,
    });
  }

  /** A term exactly as given. */
  term(kind: Kind, width: number, args: readonly Term[], details = NO_DETAILS): Term {
    const { name = '', conditions = NONE } = details;
    const hash = withConditions(hashOf(kind, width, args, this.word(name)), conditions);
    for (let known = this.interned.get(hash); known !== undefined; known = known.earlier)
      if (isOf(known, kind, width, args, name) && areSame(known.conditions, conditions)) return known;
    const term = this.intern(hash, this.create(kind, width, args, 0n, NONE, conditions));
    term.name = name;
    if (details.max !== undefined) term.max = details.max;
    if (details.loop !== undefined) term.loop = Math.max(term.loop, details.loop);
    if (details.isIndex) term.index = term;
    return term;
  }

  /** A sum exactly as given. `sum` makes the normal form. */
  sumOf(width: number, constant: bigint, parts: readonly Part[]): Term {
    const hash = hashOfSum(width, constant, parts);
    for (let known = this.interned.get(hash); known !== undefined; known = known.earlier)
      if (known.width === width && known.constant === constant && areSameParts(known.parts, parts)) return known;
    return this.intern(hash, this.create('sum', width, NONE, constant, parts, NONE));
  }

  constant(width: number, value: bigint): Term {
    const constant = wrap(width, value);
    this.constants[width] ??= new Map();
    let term = this.constants[width].get(constant);
    if (term === undefined) {
      term = this.create('constant', width, NONE, constant, NONE, NONE);
      term.max = constant;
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
    const term = this.create(kind, width, NONE, 0n, NONE, NONE);
    term.loop = loop;
    return term;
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

  private word(name: string): number {
    if (name === '') return 0;
    let word = this.words.get(name);
    if (word === undefined) {
      word = this.words.size + 1;
      this.words.set(name, word);
    }
    return word;
  }

  private remember(hash: number, application: Application): void {
    application.earlier = this.applications.get(hash);
    this.applications.set(hash, application);
  }

  private intern(hash: number, term: Stored): Stored {
    term.earlier = this.interned.get(hash);
    this.interned.set(hash, term);
    return term;
  }

  private rewrite(application: Application): void {
    const { kind, width, args, name } = application;
    const rules = this.rules.get(kind) ?? NONE;
    for (let index = 0; index < rules.length; index++) {
      const result = rules[index]!.rule.rewrite(this, application);
      if (result === undefined) continue;
      application.result = result;
      application.family = rules[index]!.family;
      return;
    }
    application.result = this.term(kind, width, args, { name });
  }

  private create(
    kind: Kind,
    width: number,
    args: readonly Term[],
    constant: bigint,
    parts: readonly Part[],
    conditions: readonly Condition[],
  ): Stored {
    this.budget.spend();
    let loop = 0;
    for (let at = 0; at < args.length; at++) loop = Math.max(loop, args[at]!.loop);
    for (let at = 0; at < parts.length; at++) loop = Math.max(loop, parts[at]!.atom.loop);
    for (let at = 0; at < conditions.length; at++) loop = Math.max(loop, conditions[at]!.loop);
    const term: Stored = {
      id: this.terms.length + 1,
      kind,
      width,
      args,
      name: '',
      constant,
      parts,
      conditions,
      max: mask(width),
      loop,
      index: sharedIndex(kind, args, parts, conditions),
      views: undefined,
      earlier: undefined,
    };
    this.terms.push(term);
    return term;
  }
}
