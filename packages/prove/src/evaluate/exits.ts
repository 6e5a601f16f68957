// Where a block goes when it ends.

import type { Block } from '@asmgold/ir';
import { dataType } from '@asmgold/isa';
import type { Condition, Term } from '@asmgold/terms';
import { ALWAYS, NEVER, predicate, within } from '@asmgold/terms';
import { readAs } from './operands.js';
import { LOCAL, MEMORY } from './storage.js';
import type { Thread } from './thread.js';
import type { Ending } from './trace.js';

export interface Way {
  target: Block;
  condition: Condition;
}

function end(thread: Thread, kind: Ending['kind'], condition: Condition): void {
  if (condition === NEVER) return;
  const slots = kind === 'ret' ? [...MEMORY, ...thread.program.results] : MEMORY;
  const values = slots.map((slot) => thread.read(slot));
  if (kind === 'open') {
    const { left, names } = thread.program.openEnd!;
    for (const slot of left)
      values.push(thread.graph.term('opaque', 0, [thread.read(slot)], { name: names.get(slot)! }));
  }
  thread.trace.endings.push({ kind, condition, line: thread.line, values });
}

/** The edges that leave a block. The thread must be at the block's last statement. */
export function leave(
  thread: Thread,
  { exit, targets, next }: Block,
  restate?: (guard: Condition, path: Condition) => Condition,
): Way[] {
  const { graph, trace, path, line, loop } = thread;
  const { conditions } = graph;
  if (exit === undefined) return next ? [{ target: next, condition: path }] : [];
  const guard = restate && exit.guard ? restate(thread.guard, path) : thread.guard;
  const active = conditions.and(path, guard);
  thread.active = active;
  const edges: Way[] = next ? [{ target: next, condition: conditions.andNot(path, active) }] : [];
  if (active === NEVER) return edges;
  if (
    exit.modifiers.some((word) => word !== 'uni' && word !== 'idx') ||
    (targets.length === 0 && exit.operands.length > 0)
  ) {
    thread.refuse('a branch has a form that is not modelled');
  }
  const promise = (where: Condition, value: Term) => {
    if (!exit.modifiers.includes('uni')) return;
    const calls = thread.program.storage.pastCalls.has(exit) ? thread.read(LOCAL) : undefined;
    trace.promises.push({ line, loop, path: where, value, calls });
  };
  if (guard !== ALWAYS) {
    trace.branches.push({ condition: active, line }, { condition: conditions.andNot(path, active), line });
    promise(path, predicate(graph, guard));
  }

  if (exit.opcode === 'bra') edges.push({ target: targets[0]!, condition: active });
  else if (exit.opcode === 'brx') {
    const index = thread.context.reuse(readAs(thread, exit.operands[0], dataType('u32')), active);
    promise(active, index);
    conditions.markSelector(index);
    for (const [entry, target] of targets.entries())
      edges.push({ target, condition: conditions.and(active, within(graph, index, BigInt(entry), 1n)) });
    end(thread, 'beyond the table', conditions.andNot(active, within(graph, index, 0n, BigInt(targets.length))));
  } else if (exit === thread.program.openEnd?.exit) end(thread, 'open', active);
  else end(thread, exit.opcode === 'exit' && thread.program.fn.entry ? 'ret' : (exit.opcode as Ending['kind']), active);
  return edges;
}
