// Pasted code with no header may be only a part of a function. Where it runs off its end, code that we
// cannot see goes on, so its registers count, and they are known by their names.

import { Unsupported } from '@asmgold/base';
import type { Block, Footprint } from '@asmgold/ir';
import { forEachName, semanticsOf } from '@asmgold/isa';
import type { PtxSymbol, Statement } from '@asmgold/ptx';
import type { Storage } from './storage.js';

export interface OpenEnd {
  /** The `ret` that stands for running off the end. */
  exit: Statement;
  names: Map<number, string>;
  /** The slots that the paste writes, by name. */
  left: number[];
}

const UNSEEN = 'only code that was not pasted can lead here';

/** A label that the paste itself never names is a way in from other code. */
export function refuseSideEntries(body: readonly Statement[]): void {
  const named = new Set<PtxSymbol>();
  for (const operand of body.flatMap((statement) => ('operands' in statement ? statement.operands : [])))
    forEachName(operand, ({ symbol }) => named.add(symbol));
  const entry = body.find((statement) => statement.kind === 'label' && !named.has(statement.symbol));
  if (entry) throw new Unsupported(UNSEEN, entry.line);
}

/** For a part of a function. Other code may jump to its labels, and may have started what it waits for. */
export function refuseUnseenInfluence(body: readonly Statement[]): void {
  const isInstruction = ({ kind }: Statement) => kind === 'instruction';
  const within = body.slice(body.findIndex(isInstruction), body.findLastIndex(isInstruction) + 1);
  const label = within.find(({ kind }) => kind === 'label');
  if (label) throw new Unsupported('code that was not pasted may jump to a label', label.line);
  const wait = within.find((it) => it.kind === 'instruction' && semanticsOf(it).waits);
  if (wait) throw new Unsupported('code that was not pasted may have registers in flight', wait.line);
}

/** Absent for a paste that always ends by itself. The last statement of `body` is not the paste's own. */
export function openEndOf(
  body: readonly Statement[],
  blocks: readonly Block[],
  footprints: readonly Footprint[],
  storage: Storage,
): OpenEnd | undefined {
  const exit = body.at(-1)!;
  const reached = new Set(blocks.flatMap(({ start, end }) => body.slice(start, end)));
  const hidden = body.find((statement) => statement.kind === 'instruction' && !reached.has(statement));
  if (hidden === exit) return undefined;
  if (hidden) throw new Unsupported(UNSEEN, hidden.line);
  const names = storage.names();
  if (new Set(names.values()).size < names.size)
    throw new Unsupported('a paste has two registers of one name', exit.line);
  const written = new Set(footprints.flatMap(({ writes }) => writes.filter((slot) => names.has(slot))));
  return { exit, names, left: [...written].sort((a, b) => (names.get(a)! < names.get(b)! ? -1 : 1)) };
}
