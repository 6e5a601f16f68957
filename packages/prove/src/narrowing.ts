import { type Condition, type Graph, operandsOf, rebuild, restrict, type Term } from '@asmgold/terms';
import { call, type Task } from './task.js';

/** Simplifies arithmetic by dropping, at any depth, the alternatives that a condition excludes. */
export class Narrowing {
  private readonly choices = new Map<Term, Term | undefined>();
  private readonly narrowed = new Map<string, Term>();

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
    if ((yield* call(this.choiceIn(term))) === undefined) return term;
    const key = `${term.id} ${condition.id}`;
    let result = this.narrowed.get(key);
    if (result !== undefined) return result;
    this.graph.budget.spend();
    const restricted = restrict(this.graph, term, condition);
    const operands = new Map<Term, Term>();
    for (const operand of operandsOf(restricted)) operands.set(operand, yield* call(this.narrow(operand, condition)));
    result = rebuild(this.graph, restricted, (operand) => operands.get(operand)!);
    this.narrowed.set(key, result);
    return result;
  }
}
