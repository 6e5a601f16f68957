import { type Condition, type Graph, operandsOf, rebuild, restrict, type Term, TripleTable } from '@asmgold/terms';
import { call, type Task } from './task.js';

/** Simplifies arithmetic by dropping, at any depth, the alternatives that a condition excludes. */
export class Narrowing {
  private readonly choices = new Map<Term, Term | undefined>();
  private readonly narrowed = new TripleTable();

  constructor(private readonly graph: Graph) {}

  /** A choice that the arithmetic of a term is built on, nearest first. */
  *choiceIn(term: Term): Task<Term | undefined> {
    if (term.kind === 'choice') return term;
    if (this.choices.has(term)) return this.choices.get(term);
    this.graph.budget.spend();
    const operands = operandsOf(term);
    let choice = operands.find(({ kind }) => kind === 'choice');
    for (const operand of operands) choice ??= yield* call(this.choiceIn(operand));
    this.choices.set(term, choice);
    return choice;
  }

  *narrow(term: Term, condition: Condition): Task<Term> {
    const choice = this.choices.has(term) ? this.choices.get(term) : yield* call(this.choiceIn(term));
    if (choice === undefined) return term;
    const known = this.narrowed.get(term.id, condition.id, 0);
    if (known !== -1) return this.graph.termWithId(known);
    this.graph.budget.spend();
    const restricted = restrict(this.graph, term, condition);
    const operands = new Map<Term, Term>();
    for (const operand of operandsOf(restricted)) operands.set(operand, yield* call(this.narrow(operand, condition)));
    const result = rebuild(this.graph, restricted, (operand) => operands.get(operand)!);
    this.narrowed.add(term.id, condition.id, 0, result.id);
    return result;
  }
}
