// Whether two terms are equal wherever a condition holds. Most are the same node; this is for the rest.
import {
  ALWAYS,
  assuming,
  type Condition,
  commutingArguments,
  conditionOf,
  extremeOf,
  type Graph,
  isConstant,
  type Kind,
  type Memory,
  NEVER,
  partsOf,
  rebuild,
  restrict,
  select,
  type Term,
  TripleTable,
  within,
} from '@asmgold/terms';
import { Narrowing } from './narrowing.js';
import { call, run, type Task } from './task.js';

/** Two terms that could not be shown equal, and the operands to blame. */
export interface Mismatch {
  old: Term;
  new: Term;
  cause?: Mismatch;
  /** The search stopped here, before it found where they part. */
  isTooDeep?: boolean;
}

interface Answer {
  /** The call in which it is being worked out; absent once it is known. */
  openIn: number | undefined;
  mismatch: Mismatch | undefined;
}

/** `undefined` is success. */
type Goal = Task<Mismatch | undefined>;

/** A real difference fails every case split and path fact above it, so one question tries only this many. */
const FAILED_ATTEMPTS = 4;
/** Each case within a case lengthens the condition, so following a difference past every branch is quadratic. */
const MOST_OPEN_CASES = 32;
/** Arithmetic knows nothing of these, so two of them are equal by their operands or not at all. */
const UNINTERPRETED = new Set<Kind>(['opaque', 'float', 'symmetric', 'result']);
/** These have no arguments to compare. */
const LEAVES = new Set<Kind>(['constant', 'input', 'variable', 'undefined', 'sum']);

export class Equality {
  /** Terms with a greater id were made for the new side. */
  lastOldId = Number.POSITIVE_INFINITY;
  /** Numbers each question: two terms and a condition. */
  private readonly questions = new TripleTable();
  private readonly answers: Answer[] = [];
  private readonly partners = new Map<Term, Term>();
  private readonly narrowing: Narrowing;
  private splitsLeft = 0;
  private factsLeft = 0;
  private openCases = 0;
  /** Counts the calls of `mismatch`. A question that was open in an earlier one was given up. */
  private call = 0;
  /** The caller has other terms to try, and no use for the place where these part. */
  private isGuess = false;

  constructor(
    private readonly graph: Graph,
    private readonly memory: Memory,
  ) {
    this.narrowing = new Narrowing(graph);
  }

  /** Why the terms are not known to be equal, if they are not. `steps` bounds the effort on a mere guess. */
  mismatch(a: Term, b: Term, condition: Condition, steps = Number.POSITIVE_INFINITY): Mismatch | undefined {
    if (a === b) return undefined;
    const { budget } = this.graph;
    const limit = budget.spent + steps;
    this.splitsLeft = FAILED_ATTEMPTS;
    this.factsLeft = FAILED_ATTEMPTS;
    this.openCases = 0;
    this.call++;
    this.isGuess = Number.isFinite(steps);
    return (run(this.equal(a, b, condition), () => budget.spent > limit) ?? { result: { old: a, new: b } }).result;
  }

  private *equal(oldTerm: Term, newTerm: Term, condition: Condition): Goal {
    if (oldTerm === newTerm || condition === NEVER) return undefined;
    let question = this.questions.get(oldTerm.id, newTerm.id, condition.id);
    if (question === -1) {
      question = this.answers.push({ openIn: 0, mismatch: undefined }) - 1;
      this.questions.add(oldTerm.id, newTerm.id, condition.id, question);
    }
    const answer = this.answers[question]!;
    if (answer.openIn === undefined) return answer.mismatch;
    if (answer.openIn === this.call || oldTerm.width !== newTerm.width) return { old: oldTerm, new: newTerm };
    this.graph.budget.spend();
    answer.openIn = this.call;
    const a = restrict(this.graph, oldTerm, condition);
    const b = restrict(this.graph, newTerm, condition);
    answer.mismatch = a === b ? undefined : yield* this.compare(a, b, condition);
    answer.openIn = undefined;
    return answer.mismatch;
  }

  private *compare(a: Term, b: Term, condition: Condition): Goal {
    const choice = a.kind === 'choice' ? a : b.kind === 'choice' ? b : undefined;
    if (choice) return yield* this.inEachCase(choice, condition, (when) => this.equal(a, b, when));
    if (a.kind === 'undefined' && b.kind === 'undefined')
      return this.pairUndefined(a, b) ? undefined : { old: a, new: b };
    if (a.kind === 'store' && b.kind === 'store') return yield* this.equalStores(a, b, condition);

    const isAlike = a.kind === b.kind && a.name === b.name && a.args.length === b.args.length && !LEAVES.has(a.kind);
    let cause = isAlike ? yield* this.equalOperands(a, b, condition) : undefined;
    if (isAlike && cause === undefined) return undefined;
    if (a.width > 0 && !(isAlike && this.isSettledByOperands(a, b))) {
      const arithmetic = yield* this.equalArithmetic(a, b, condition);
      if (arithmetic === undefined) return undefined;
      cause ??= arithmetic.cause;
    }
    return { old: a, new: b, cause };
  }

  /** Two loads may also be equal by the path, which a guess does not try, or case by case. */
  private isSettledByOperands(a: Term, b: Term): boolean {
    const readsChoice = ({ args }: Term) => args.some(({ kind, width }) => kind === 'choice' && width === 0);
    return a.kind === 'load' ? this.isGuess && !readsChoice(a) && !readsChoice(b) : UNINTERPRETED.has(a.kind);
  }

  private *inEachCase(choice: Term, condition: Condition, goal: (when: Condition) => Goal): Goal {
    if (this.openCases === MOST_OPEN_CASES) return { old: choice, new: choice, isTooDeep: true };
    this.openCases++;
    let mismatch: Mismatch | undefined;
    for (const when of choice.conditions) mismatch ??= yield* call(goal(this.graph.conditions.and(condition, when)));
    this.openCases--;
    return mismatch;
  }

  /** A register that was never written holds anything, so one such value may stand for one of the other side. */
  private pairUndefined(a: Term, b: Term): boolean {
    if (this.partners.has(a) || this.partners.has(b)) return this.partners.get(a) === b;
    if (a.id <= this.lastOldId === b.id <= this.lastOldId) return false;
    this.partners.set(a, b).set(b, a);
    return true;
  }

  private *inOrder(olds: readonly Term[], news: readonly Term[], condition: Condition): Goal {
    for (let index = 0; index < olds.length; index++) {
      if (olds[index] === news[index]) continue;
      const mismatch = yield* call(this.equal(olds[index]!, news[index]!, condition));
      if (mismatch) return mismatch;
    }
    return undefined;
  }

  private *inAnyOrder(olds: readonly Term[], news: readonly Term[], condition: Condition): Goal {
    const left = [...news];
    for (const old of olds.toSorted((x, y) => Number(news.includes(y)) - Number(news.includes(x)))) {
      let partner = left.indexOf(old);
      let first: Mismatch | undefined;
      for (let index = 0; partner === -1 && index < left.length; index++) {
        const mismatch = yield* call(this.equal(old, left[index]!, condition));
        if (mismatch === undefined) partner = index;
        first ??= mismatch;
      }
      if (partner === -1) return first;
      left.splice(partner, 1);
    }
    return undefined;
  }

  private *equalOperands(a: Term, b: Term, condition: Condition): Goal {
    // An address is quick to compare, and a state of memory may go back to the start of the function.
    if (this.isGuess && a.kind === 'load')
      return yield* this.inOrder(a.args.toReversed(), b.args.toReversed(), condition);
    const [convergence] = a.conditions;
    if (convergence !== b.conditions[0]) return { old: a, new: b };
    // Other lanes see the operands of a convergent effect, so they must be equal wherever it runs.
    if (convergence) return yield* this.inOrder(a.args, b.args, convergence);
    const commuting = commutingArguments(a);
    return (
      (yield* this.inAnyOrder(a.args.slice(0, commuting), b.args.slice(0, commuting), condition)) ??
      (yield* this.inOrder(a.args.slice(commuting), b.args.slice(commuting), condition))
    );
  }

  private *equalStores(a: Term, b: Term, condition: Condition): Goal {
    const { graph, memory } = this;
    const old = memory.accessOf(a)!;
    const reordered = memory.withLast(b, a) ?? b;
    if (reordered !== b) graph.onUse?.('disjoint stores', reordered);
    const now = memory.accessOf(reordered)!;
    let cause =
      old.states.length === now.states.length ? yield* this.inOrder(old.states, now.states, condition) : undefined;
    if (cause || a.name !== reordered.name) return { old: a, new: b, cause };
    let values = [memory.valuesOf(a), memory.valuesOf(reordered)] as const;
    if (values[0].length !== values[1].length) {
      values = [[graph.apply('concat', old.bytes * 8, values[0])], [graph.apply('concat', old.bytes * 8, values[1])]];
    }
    cause = yield* this.inOrder([old.address, ...values[0]], [now.address, ...values[1]], condition);
    return cause && { old: a, new: b, cause };
  }

  private *equalArithmetic(a: Term, b: Term, condition: Condition): Goal {
    const { graph, narrowing } = this;
    const difference = graph.apply('sub', a.width, [a, b]);
    if (isConstant(difference)) return difference.constant === 0n ? undefined : { old: a, new: b };
    if (graph.conditions.implies(condition, within(graph, difference, 0n, 1n))) return undefined;

    const narrowedOld = yield* call(narrowing.narrow(a, condition));
    const narrowedNew = yield* call(narrowing.narrow(b, condition));
    let cause: Mismatch | undefined;
    if (narrowedOld !== a || narrowedNew !== b) cause = yield* call(this.equal(narrowedOld, narrowedNew, condition));
    else {
      const paired = yield* this.withAtomsPaired(a, b, difference, condition);
      if (paired.term !== b) cause = yield* call(this.equal(a, paired.term, condition));
      else if (yield* this.byFacts(difference, condition)) return undefined;
      else if (yield* this.bySplitting(a, b, difference, condition)) return undefined;
      else return { old: a, new: b, cause: paired.cause };
    }
    return cause && { old: a, new: b, cause };
  }

  /** `b`, with each atom that would cancel an equal atom of `a` replaced by that atom. */
  private *withAtomsPaired(
    a: Term,
    b: Term,
    difference: Term,
    condition: Condition,
  ): Task<{ term: Term; cause?: Mismatch }> {
    const surviving = new Set(partsOf(difference).map(({ atom }) => atom));
    const leading = (term: Term) =>
      partsOf(term).filter(({ atom }, index, parts) => surviving.has(atom) && parts[index - 1]?.atom !== atom);
    const replacements = new Map<Term, Term>();
    let cause: Mismatch | undefined;
    const olds = leading(a);
    for (const part of b.kind === 'sum' ? leading(b) : []) {
      for (const [index, { atom, shift, factor }] of olds.entries()) {
        if (atom === part.atom || shift !== part.shift || factor !== part.factor || atom.width !== part.atom.width)
          continue;
        const mismatch = yield* call(this.equal(atom, part.atom, condition));
        cause ??= mismatch;
        if (mismatch) continue;
        replacements.set(part.atom, atom);
        olds.splice(index, 1);
        break;
      }
    }
    return { term: rebuild(this.graph, b, (atom) => replacements.get(atom) ?? atom), cause };
  }

  private *byFacts(difference: Term, condition: Condition): Task<boolean> {
    const simpler = this.factsLeft > 0 && condition !== ALWAYS && assuming(this.graph, difference, condition);
    if (!simpler || simpler === difference) {
      this.factsLeft--;
      return false;
    }
    this.graph.onUse?.('known bits', simpler);
    return (yield* call(this.equal(simpler, this.graph.constant(simpler.width, 0n), condition))) === undefined;
  }

  /** The last resort: take apart something on which the difference depends, and prove each case. */
  private *bySplitting(a: Term, b: Term, difference: Term, condition: Condition): Task<boolean> {
    const atoms = partsOf(difference).map(({ atom }) => atom);
    const choice = yield* call(this.narrowing.choiceIn(difference));
    const attempts = choice ? [() => this.inEachCase(choice, condition, (when) => this.equal(a, b, when))] : [];
    for (const atom of new Set(atoms)) {
      for (const expansion of this.expansionsOf(atom)) {
        const expand = (term: Term) =>
          term === atom
            ? expansion
            : term.kind === 'sum'
              ? rebuild(this.graph, term, (each) => (each === atom ? expansion : each))
              : term;
        attempts.push(() => this.equal(expand(a), expand(b), condition));
      }
    }
    for (const attempt of attempts) {
      if (this.splitsLeft <= 0) break;
      if ((yield* call(attempt())) === undefined) return true;
      this.splitsLeft--;
    }
    return false;
  }

  /** The same value as a choice: a min or max by its comparison, a load by the state that it reads. */
  private expansionsOf(atom: Term): Term[] {
    const { graph, memory } = this;
    const extreme = extremeOf(atom);
    if (extreme && atom.args.length === 2) {
      return [atom.args, atom.args.toReversed()].map((args) => {
        const isLess = conditionOf(graph, graph.apply(extreme.order, 1, args));
        const [then, otherwise] = extreme.isMax ? args.toReversed() : args;
        return select(graph, isLess, then!, otherwise!);
      });
    }
    const expansion = atom.kind === 'load' ? memory.loadByCases(atom) : undefined;
    return expansion ? [expansion] : [];
  }
}
