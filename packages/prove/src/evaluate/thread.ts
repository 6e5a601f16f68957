import { Unsupported } from '@asmgold/base';
import type { Instruction, PtxSymbol } from '@asmgold/ptx';
import type { Condition, Graph, Term } from '@asmgold/terms';
import { ALWAYS, conditionOf, NEVER, restrict, select } from '@asmgold/terms';
import type { Program } from './program.js';
import { MEMORY } from './storage.js';
import { TermBuilder } from './term-builder.js';
import type { Computation, Context, Trace } from './trace.js';

/** The slots that are written in more than one place. */
export type Slots = Map<number, Term>;

function stepOn(path: Condition, loop: number): Computation {
  // V8 copies a literal within a literal by a slow road.
  const operands: Term[] = [];
  const results: Term[] = [];
  return { position: -1, path, loop, operands, results, access: undefined };
}

/** A symbolic thread, at one statement. */
export class Thread {
  readonly graph: Graph;
  readonly builder: TermBuilder;
  slots: Slots = new Map();
  /** When the block runs. */
  path = ALWAYS;
  /** When the instruction runs: the path and the guard. */
  active = ALWAYS;
  guard = ALWAYS;
  /** The identity of the innermost loop, or 0. */
  loop = 0;
  line = 0;
  step = stepOn(ALWAYS, 0);

  constructor(
    readonly program: Program,
    public context: Context,
    readonly trace: Trace,
    /** The slots that are written in one place. */
    readonly singles: (Term | undefined)[],
  ) {
    this.graph = context.graph;
    this.builder = new TermBuilder(this.graph, () => this.active);
  }

  /** Makes a statement the current one. False when its guard never lets it run. */
  begin(line: number, instruction?: Instruction): boolean {
    const { conditions } = this.graph;
    this.line = line;
    this.guard = ALWAYS;
    this.active = this.path;
    if (instruction?.guard) {
      const holds = this.predicate(instruction.guard.symbol);
      this.guard = instruction.guard.negated ? conditions.not(holds) : holds;
      this.active = conditions.and(this.path, this.guard);
      const isOpen = this.active !== this.path && this.active !== NEVER;
      this.trace.guards.push({ instruction, holds: isOpen ? undefined : this.active !== NEVER });
    }
    this.step = stepOn(this.active, this.loop);
    return this.active !== NEVER;
  }

  refuse(reason: string): never {
    throw new Unsupported(reason, this.line);
  }

  read(slot: number): Term {
    const value = this.held(slot);
    return value.kind === 'choice' ? restrict(this.graph, value, this.active) : value;
  }

  write(slot: number, value: Term): void {
    const { step } = this;
    if (step.results.length === 0) step.results = [value];
    else if (step.results[step.results.length - 1] !== value) step.results.push(value);
    this.assign(slot, value, this.guard);
  }

  /** Takes an ordered step: all memory passes through it. A convergent one is tied to its path and loop. */
  effect(name: string, operands: readonly Term[], isConvergent: boolean): Term {
    const args = [...MEMORY.map((slot) => this.read(slot)), ...operands];
    const details = isConvergent
      ? { name: `${name} in ${this.loop}`, conditions: [this.active], loop: this.loop }
      : { name };
    const effect = this.context.reuse(this.graph.term('effect', 0, args, details), this.active);
    for (const slot of MEMORY) this.write(slot, effect);
    return effect;
  }

  private predicate(register: PtxSymbol): Condition {
    const value = register.kind === 'register' ? this.read(this.program.storage.slotOf(register)) : undefined;
    return value?.width === 1 ? conditionOf(this.graph, value) : this.refuse(`${register.name} is not a predicate`);
  }

  private held(slot: number): Term {
    const value = this.program.isSingle[slot] ? this.singles[slot] : this.slots.get(slot);
    return value ?? this.refuse('a value is read where the analysis has none');
  }

  private assign(slot: number, value: Term, when: Condition): void {
    const merged = when === ALWAYS ? value : select(this.graph, when, value, this.held(slot), this.path);
    if (this.program.isSingle[slot]) this.singles[slot] = merged;
    else this.slots.set(slot, merged);
  }
}
