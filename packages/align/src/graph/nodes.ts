// What the graph of one side is made of. The parts refer to each other.
import type { FlowStep, Local, Statement } from '@asmgold/languages';

const NO_VALUES: Value[] = [];

/** A statement, or a merge of a register's values where control joins. */
export interface FlowNode {
  /** Tells apart the statements of both sides, from 1; 0 for a merge. */
  id: number;
  /** Its place in the text; -1 for a merge. */
  index: number;
  statement: Statement | undefined;
  kind: FlowStep['kind'] | 'merge';
  step: FlowStep;
  /** Equal operations have equal numbers, across the sides. */
  operation: number;
  reads: Value[];
  writes: Value[];
  /** Absent for labels and jumps, which are only layout. */
  run: Run | undefined;
  /** Its place when the runs are taken in reverse post-order. */
  order: number;
  partner: FlowNode | undefined;
  /** Of the old side: its result has the number of the new statement that it became, and not of what it computes. */
  isEdit: boolean;
}

export function flowNode(
  id: number,
  index: number,
  statement: Statement | undefined,
  step: FlowStep,
  operation: number,
): FlowNode {
  return {
    id,
    index,
    statement,
    kind: statement ? step.kind : 'merge',
    step,
    operation,
    reads: NO_VALUES,
    writes: NO_VALUES,
    run: undefined,
    order: -1,
    partner: undefined,
    isEdit: false,
  };
}

/** The label that it defines or jumps to. */
export const labelOf = ({ kind, step }: FlowNode) => (kind === 'label' ? step.writes[0] : step.targets![0]);

/** Statements that always execute one after another, wherever jumps have put them in the text. */
export interface Run {
  nodes: FlowNode[];
  /** The labels on the way in, and the jumps that are followed inside it. */
  labels: FlowNode[];
  jumps: FlowNode[];
  incoming: Edge[];
  outgoing: Edge[];
  /** The branch or exit that ends it. */
  last: FlowNode | undefined;
  /** Its place in reverse post-order. */
  index: number;
  /** The run of each incoming edge. */
  predecessors: Run[];
  /** Only joins, the entry and the end are given partners. */
  partner: Run | undefined;
}

export interface Edge {
  from: Run;
  to: Run;
  /** The label that the branch names, and the jumps that lead on from there. */
  label: Local | undefined;
  jumps: FlowNode[];
  /** Nothing takes it: it ties unreachable code to the code above. */
  imagined: boolean;
  partner: Edge | undefined;
}

/** What a read sees: one write, a merge of several, a constant, or a name that nothing has written. */
export class Value {
  /** The value itself, or what it is a copy of. */
  root: Value = this;
  /** The nodes that read it or a copy of it, copies aside. */
  readonly users: FlowNode[] = [];
  /** A constant belongs to both sides, and is its own partner. */
  partner: Value | undefined = undefined;
  /** Equal where the prover found the values equal; 0 where it says nothing. */
  number = 0;
  /** Nonzero for a constant, and equal for equal ones. */
  constant = 0;

  constructor(
    readonly local: Local | undefined,
    readonly writer: FlowNode | undefined,
  ) {}
}
