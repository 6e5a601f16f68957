// A respelling leaves statements that nothing in the listing reads: on the new side while its reader is unmarked, and
// on the old side once that reader is marked.
import type { Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import type { FlowGraph } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import type { Marks } from './marks.js';

/** The names of one side that some statements read. */
class NamesRead {
  private readonly flags: Uint8Array;

  constructor({ values }: FlowGraph) {
    this.flags = new Uint8Array(values.length);
  }

  add({ reads }: FlowNode): void {
    for (let slot = 0; slot < reads.length; slot++) if (!reads[slot]!.constant) this.flags[reads[slot]!.name.id] = 1;
  }

  readonly has = (value: Value | undefined) => value !== undefined && this.flags[value.name.id] === 1;
}

/** Marks the old statements that were kept for readers that are marked after all. Gives what the rest read. */
function removeKept(graph: FlowGraph, marks: Marks): NamesRead {
  const read = new NamesRead(graph);
  const kept: FlowNode[] = [];
  graph.code.forEach((node) => {
    if (marks.has(node)) return;
    if (node.partner) read.add(node);
    else kept.push(node);
  });
  for (const node of kept.reverse()) {
    if (node.writes.some(read.has)) read.add(node);
    else marks.add(node);
  }
  return read;
}

/** Of the additions whose results are used, unmarks those that no statement in sight reads. */
export function dropUnread(
  graphs: Both<FlowGraph>,
  oldLocals: Map<Local, Local>,
  marks: Marks,
  mustStay: (node: FlowNode) => boolean,
): void {
  const read = { old: removeKept(graphs.old, marks), new: new NamesRead(graphs.new) };
  const doubtful: FlowNode[] = [];
  graphs.new.code.forEach((node) => {
    if (!marks.has(node)) return;
    const mayDrop = !node.partner && node.floats && !mustStay(node);
    if (mayDrop && node.writes.some(({ reader }) => reader !== undefined)) doubtful.push(node);
    else read.new.add(node);
  });
  const isRead = (value: Value) =>
    read.new.has(value) || read.old.has(graphs.old.names.get(oldLocals.get(value.local!)!));
  for (const node of doubtful.reverse()) {
    if (node.writes.some(isRead)) read.new.add(node);
    else marks.delete(node);
  }
}
