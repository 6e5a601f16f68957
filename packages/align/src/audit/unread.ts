// A respelling leaves statements that nothing in the listing reads: on the new side while its reader is unmarked, and on
// the old side once that reader is marked.
import type { Both } from '@asmgold/base';
import type { Local } from '@asmgold/languages';
import { type FlowGraph, floats } from '../graph/graph.js';
import type { FlowNode, Value } from '../graph/nodes.js';
import type { Marks } from './marks.js';

/** Marks the old statements that were kept for readers that are marked after all. Gives the names that the rest read. */
function removeKept({ code }: FlowGraph, marks: Marks): Set<Local | undefined> {
  const names = new Set<Local | undefined>();
  const show = ({ reads }: FlowNode) => {
    for (const { local } of reads) if (local) names.add(local);
  };
  const kept: FlowNode[] = [];
  for (const node of code) {
    if (marks.has(node)) continue;
    if (node.partner) show(node);
    else kept.push(node);
  }
  for (const node of kept.reverse()) {
    if (node.writes.some(({ local }) => names.has(local))) show(node);
    else marks.add(node);
  }
  return names;
}

/** Of the additions whose results are used, unmarks those that no statement in sight reads. */
export function dropUnread(
  graphs: Both<FlowGraph>,
  oldLocals: Map<Local, Local>,
  marks: Marks,
  mustStay: (node: FlowNode) => boolean,
): void {
  const namesRead = removeKept(graphs.old, marks);
  const [used, usedInSight] = [new Set<Value>(), new Set<Value>()];
  const show = ({ reads }: FlowNode) => {
    for (const value of reads) usedInSight.add(value);
  };
  for (const { reads } of graphs.new.code) for (const value of reads) if (!value.writer?.partner) used.add(value);
  const isUsed = (value: Value) => used.has(value);
  const isUnread = (value: Value) => !usedInSight.has(value) && !namesRead.has(oldLocals.get(value.local!));
  const doubtful: FlowNode[] = [];
  for (const node of graphs.new.code) {
    if (!marks.has(node)) continue;
    const mayDrop = !node.partner && floats(node, graphs.new) && !mustStay(node);
    if (mayDrop && node.writes.some(isUsed)) doubtful.push(node);
    else show(node);
  }
  for (const node of doubtful.reverse()) {
    if (node.writes.every(isUnread)) marks.delete(node);
    else show(node);
  }
}
