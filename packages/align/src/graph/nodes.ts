// What the graph of one side is made of. The parts refer to each other.
import type { FlowStep, Local, Statement } from '@asmgold/languages';

const NONE: never[] = [];

/** A statement, or a merge of a register's values where control joins. */
export class FlowNode {
  readonly kind: FlowStep['kind'] | 'merge';
  reads: Value[] = NONE;
  writes: Value[] = NONE;
  /** Absent for labels and jumps, which are only layout. */
  run: Run | undefined = undefined;
  /** Its place when the runs are taken in reverse post-order. */
  order = -1;
  partner: FlowNode | undefined = undefined;
  /** It may stand anywhere after its operands, and its results have names of their own. */
  floats = false;
  /** Of the old side: its result has the number of the new statement that it became, and not of what it computes. */
  isEdit = false;

  constructor(
    /** Tells apart the statements of both sides, from 1; 0 for a merge. */
    readonly id: number,
    /** Its place in the text; -1 for a merge. */
    readonly index: number,
    readonly statement: Statement | undefined,
    readonly step: FlowStep,
    /** Equal operations have equal numbers, across the sides. */
    readonly operation: number,
  ) {
    this.kind = statement ? step.kind : 'merge';
  }
}

/** The label that it defines or jumps to. */
export const labelOf = ({ kind, step }: FlowNode) => (kind === 'label' ? step.writes[0] : step.targets![0]);

/** Statements that always execute one after another, wherever jumps have put them in the text. */
export interface Run {
  nodes: FlowNode[];
  /** Those of them that are effects. */
  effects: FlowNode[];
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
  users: FlowNode[] = NONE;
  /** The one node that reads it by its own name; null where several do. */
  reader: FlowNode | null | undefined = undefined;
  /** The first value of its local, which stands for the name. */
  readonly name: Value;
  /** Its local is written more than once. */
  isVariable: boolean;
  /** A constant belongs to both sides, and is its own partner. */
  partner: Value | undefined = undefined;
  /** Equal where the prover found the values equal; 0 where it says nothing. */
  number = 0;
  /** Nonzero for a constant, and equal for equal ones. */
  constant = 0;

  constructor(
    /** Its place among the values of its side. */
    readonly id: number,
    readonly local?: Local,
    readonly writer?: FlowNode,
    /** Among the results of its writer. */
    readonly slot = 0,
    name?: Value,
  ) {
    this.name = name ?? this;
    this.isVariable = name !== undefined;
  }
}

export const isMerge = ({ writer }: Value) => writer?.kind === 'merge';
