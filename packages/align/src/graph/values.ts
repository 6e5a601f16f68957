import { Budget } from '@asmgold/base';
import type { Dominators } from '@asmgold/ir';
import { flowStep, type Local } from '@asmgold/languages';
import type { ControlFlow } from './control-flow.js';
import { FlowNode, type Run, Value } from './nodes.js';

const MERGE = flowStep('pure', '');
/** Finding the writes that reach each read may take this many steps for each statement. */
const STEPS_PER_STATEMENT = 200;

export interface Dataflow {
  merges: FlowNode[];
  /** By `id`. Constants are not among them. */
  values: Value[];
  /** For each local, the value that is its `name`. */
  names: Map<Local, Value>;
}

/** What is known of a name that is written more than once. */
interface History {
  lastWrites: Map<Run, Value>;
  atEntry: Map<Run, Value>;
  mergePlaces: Set<Run> | undefined;
}

/** Static single assignment for the names that are written more than once, built only where something reads it. */
class Resolver implements Dataflow {
  readonly merges: FlowNode[] = [];
  readonly values: Value[] = [];
  readonly names = new Map<Local, Value>();
  /** By the `id` of a name. */
  private readonly histories = new Map<number, History>();
  private frontiers: Run[][] | undefined;

  constructor(
    private readonly dominators: Dominators<Run>,
    private readonly budget: Budget,
  ) {}

  /** Unless `byFlow`, a name is one value however often it is written. */
  findWrites(node: FlowNode, byFlow: boolean): void {
    const { reads, writes } = node.step;
    if (writes.length === 0) return;
    node.writes = new Array(writes.length);
    for (let slot = 0; slot < writes.length; slot++) {
      const local = writes[slot]!;
      const name = this.names.get(local);
      const value = name && !byFlow ? name : this.add(local, node, slot, name);
      if (byFlow && (name || reads.includes(local))) this.vary(value);
      node.writes[slot] = value;
    }
  }

  /** Gives the slots that read what was written above the run to `fromAbove`, with the name standing in. */
  findReads(node: FlowNode, constantOf: ConstantOf, fromAbove: [FlowNode, number][]): void {
    const { reads } = node.step;
    if (reads.length > 0) node.reads = new Array(reads.length);
    for (let slot = 0; slot < reads.length; slot++) {
      const operand = reads[slot]!;
      let value = typeof operand === 'string' ? constantOf(node, slot) : this.names.get(operand as Local);
      if (!value) value = 'role' in (operand as object) ? constantOf(node, slot) : this.add(operand as Local);
      else if (value.isVariable) {
        const latest = this.historyOf(value).lastWrites.get(node.run!);
        if (latest) value = latest;
        else fromAbove.push([node, slot]);
      }
      node.reads[slot] = value;
    }
    for (let slot = 0; slot < node.writes.length; slot++) {
      const value = node.writes[slot]!;
      if (value.isVariable) this.historyOf(value).lastWrites.set(node.run!, value);
    }
  }

  /** Call it once every write is known. */
  entering(name: Value, start: Run): Value {
    const history = this.historyOf(name);
    const { atEntry, lastWrites } = history;
    history.mergePlaces ??= this.placeMerges(lastWrites);
    const passed: Run[] = [];
    let value: Value | undefined;
    for (let run = start; !value; run = this.dominators.parentOf(run)!) {
      this.budget.spend();
      value = atEntry.get(run);
      if (value) break;
      passed.push(run);
      const above = this.dominators.parentOf(run);
      if (history.mergePlaces.has(run)) value = this.merge(name, run);
      else value = above ? lastWrites.get(above) : this.add(name.local!, undefined, 0, name);
    }
    for (const run of passed) atEntry.set(run, value);
    return value;
  }

  /** Gives each merge its operands, which may call for more merges. */
  complete(): void {
    for (const merge of this.merges) {
      const { name } = merge.writes[0]!;
      const { lastWrites } = this.historyOf(name);
      merge.reads = merge.run!.predecessors.map((from) => lastWrites.get(from) ?? this.entering(name, from));
    }
  }

  private historyOf({ name }: Value): History {
    return this.histories.get(name.id)!;
  }

  private add(local: Local, writer?: FlowNode, slot = 0, name?: Value): Value {
    const value = new Value(this.values.length, local, writer, slot, name);
    this.values.push(value);
    if (!name) this.names.set(local, value);
    return value;
  }

  private vary(value: Value): void {
    const { name } = value;
    if (!name.isVariable)
      this.histories.set(name.id, { lastWrites: new Map(), atEntry: new Map(), mergePlaces: undefined });
    name.isVariable = true;
    value.isVariable = true;
  }

  private merge(name: Value, run: Run): Value {
    const node = new FlowNode(0, -1, undefined, MERGE, 0);
    node.run = run;
    node.writes = [this.add(name.local!, node, 0, name)];
    this.budget.spend(run.incoming.length);
    this.merges.push(node);
    return node.writes[0]!;
  }

  private placeMerges(lastWrites: Map<Run, Value>): Set<Run> {
    this.frontiers ??= this.dominators.frontiers(this.budget);
    const writers = new Set(lastWrites.keys());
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

type ConstantOf = (node: FlowNode, slot: number) => Value;

/** Fills in each node's reads and writes. Without `byFlow`, that is right only while no statement may move. */
export function resolveValues(
  nodes: FlowNode[],
  { code, dominators }: ControlFlow,
  constantOf: ConstantOf,
  byFlow: boolean,
): Dataflow {
  const resolver = new Resolver(dominators, new Budget(STEPS_PER_STATEMENT * (nodes.length + 100)));
  const fromAbove: [FlowNode, number][] = [];
  nodes.forEach((node) => void resolver.findWrites(node, byFlow));
  code.forEach((node) => void resolver.findReads(node, constantOf, fromAbove));
  for (const [node, slot] of fromAbove) node.reads[slot] = resolver.entering(node.reads[slot]!, node.run!);
  resolver.complete();
  code.forEach((node) => {
    if (node.kind === 'copy') node.writes[0]!.root = node.reads[0]!.root;
  });
  const { merges, values, names } = resolver;
  return { merges, values, names };
}
