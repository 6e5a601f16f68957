import { append, Budget, cached } from '@asmgold/base';
import type { Dominators } from '@asmgold/ir';
import type { FlowStep, Local } from '@asmgold/languages';
import type { ControlFlow } from './control-flow.js';
import { type FlowNode, flowNode, type Run, Value } from './nodes.js';

const MERGE: FlowStep = { kind: 'pure', operation: '', reads: [], writes: [] };
/** Finding the writes that reach each read may take this many steps for each statement. */
const STEPS_PER_STATEMENT = 200;

/** Static single assignment for the names that are written more than once, built only where something reads it. */
class Variables {
  readonly merges: FlowNode[] = [];
  private readonly lastWrites = new Map<Local, Map<Run, Value>>();
  private readonly atEntry = new Map<Local, Map<Run, Value>>();
  private readonly mergePlaces = new Map<Local, Set<Run>>();
  private frontiers: Run[][] | undefined;

  constructor(
    private readonly dominators: Dominators<Run>,
    private readonly budget: Budget,
  ) {}

  write(run: Run, value: Value): void {
    cached(this.lastWrites, value.local!, () => new Map()).set(run, value);
  }

  lastWrite(local: Local, run: Run): Value | undefined {
    return this.lastWrites.get(local)?.get(run);
  }

  /** Call it once every write is known. */
  entering(local: Local, start: Run): Value {
    const known = cached(this.atEntry, local, () => new Map<Run, Value>());
    const joins = cached(this.mergePlaces, local, () => this.placeMerges(local));
    const passed: Run[] = [];
    let value: Value | undefined;
    for (let run = start; !value; run = this.dominators.parentOf(run)!) {
      this.budget.spend();
      passed.push(run);
      const above = this.dominators.parentOf(run);
      if (known.has(run)) value = known.get(run);
      else if (joins.has(run)) value = this.merge(local, run);
      else value = above ? this.lastWrite(local, above) : new Value(local, undefined);
    }
    for (const run of passed) known.set(run, value);
    return value;
  }

  /** Gives each merge its operands, which may call for more merges. */
  complete(): void {
    for (const merge of this.merges) {
      const local = merge.writes[0]!.local!;
      merge.reads = merge.run!.predecessors.map((from) => this.lastWrite(local, from) ?? this.entering(local, from));
    }
  }

  private merge(local: Local, run: Run): Value {
    const node = flowNode(0, -1, undefined, MERGE, 0);
    node.run = run;
    this.budget.spend(run.incoming.length);
    this.merges.push(node);
    node.writes = [new Value(local, node)];
    return node.writes[0]!;
  }

  private placeMerges(local: Local): Set<Run> {
    this.frontiers ??= this.dominators.frontiers(this.budget);
    const writers = new Set(this.lastWrites.get(local)?.keys());
    const joins = new Set<Run>();
    for (const run of writers) {
      this.budget.spend(this.frontiers[run.index]!.length);
      for (const join of this.frontiers[run.index]!) {
        joins.add(join);
        writers.add(join);
      }
    }
    return joins;
  }
}

export interface Dataflow {
  merges: FlowNode[];
  /** The names that are written more than once. */
  variables: Set<Local>;
}

/**
 * Fills in each node's reads and writes. Unless `byFlow`, a name is one value however often it is
 * written, which is right only while no statement may move.
 */
export function resolveValues(
  nodes: FlowNode[],
  { runs, code: statements, dominators }: ControlFlow,
  constantOf: (node: FlowNode, slot: number) => Value,
  byFlow: boolean,
): Dataflow {
  const fixed = new Map<Local, Value>();
  const variables = new Set<Local>();
  for (const node of nodes) {
    for (const local of node.step.writes) {
      if (byFlow && (fixed.has(local) || node.step.reads.includes(local))) variables.add(local);
      if (!fixed.has(local)) fixed.set(local, new Value(local, node));
    }
    node.writes = node.step.writes.map((local) => fixed.get(local)!);
  }

  const history = new Variables(dominators, new Budget(STEPS_PER_STATEMENT * (nodes.length + 100)));
  const fromAbove = new Map<FlowNode, number[]>();
  for (const run of runs) {
    for (const node of run.nodes) {
      node.reads = node.step.reads.map((operand, slot) => {
        if (typeof operand === 'string' || 'role' in operand) return constantOf(node, slot);
        const value = fixed.get(operand) ?? cached(fixed, operand, () => new Value(operand, undefined));
        if (!variables.has(operand)) return value;
        const latest = history.lastWrite(operand, run);
        if (!latest) append(fromAbove, node, slot);
        return latest ?? value;
      });
      node.step.writes.forEach((local, slot) => {
        if (!variables.has(local)) return;
        node.writes[slot] = new Value(local, node);
        history.write(run, node.writes[slot]);
      });
    }
  }
  for (const [node, slots] of fromAbove) {
    for (const slot of slots) node.reads[slot] = history.entering(node.reads[slot]!.local!, node.run!);
  }
  history.complete();

  const code = statements.concat(history.merges);
  for (const node of code) if (node.kind === 'copy') node.writes[0]!.root = node.reads[0]!.root;
  for (const node of code) {
    if (node.kind !== 'copy') for (const { root } of node.reads) if (!root.constant) root.users.push(node);
  }
  return { merges: history.merges, variables };
}
