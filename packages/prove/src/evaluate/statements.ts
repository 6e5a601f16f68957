import { type Decoded, dataType, decode, forEachName, semanticsOf } from '@asmgold/isa';
import type { Instruction, Statement } from '@asmgold/ptx';
import { runLoad, runParameterAccess, runStore } from './accesses.js';
import { directiveText, runEffect } from './opaque.js';
import { isLoopPragma } from './program.js';
import { runPure } from './pure.js';
import type { Treatment } from './storage.js';
import type { Thread } from './thread.js';

const RUN: Record<Treatment, (thread: Thread, decoded: Decoded) => void> = {
  pure: runPure,
  load: runLoad,
  store: runStore,
  parameter: runParameterAccess,
  effect: runEffect,
  // The walk over the blocks follows branches.
  control: () => {},
};

/** Given a wider register, ptxas converts its number to a float, where the PTX ISA says that the low bits are stored. */
function checkFloatStore(thread: Thread, instruction: Instruction): void {
  const [type] = semanticsOf(instruction).types;
  const source = instruction.operands[1];
  if (type?.kind !== 'float' || source === undefined) return;
  forEachName(source, ({ symbol: { declaration } }) => {
    const width = declaration?.space === 'reg' ? dataType(declaration.type)!.width : 0;
    if (width > type.width) thread.refuse('a float is stored from a wider register');
  });
}

/** `opensLoop` is true until the first instruction of a loop's header, which is where a loop pragma counts. */
export function runStatement(thread: Thread, statement: Statement, opensLoop: boolean): void {
  const { graph, program, trace } = thread;
  if (!thread.begin(statement.line, statement.kind === 'instruction' ? statement : undefined)) return;
  if (statement.kind === 'instruction' && statement.opcode === 'st') checkFloatStore(thread, statement);
  if (statement.kind === 'instruction') RUN[program.storage.treatmentOf(statement)](thread, decode(statement));
  else if (statement.kind === 'variable') {
    for (const slot of program.storage.slotsOf(statement.symbol) ?? [])
      thread.write(slot, graph.input('padding', program.storage.widths[slot]!));
  } else if (statement.kind === 'directive' && statement.label === undefined) {
    const text = directiveText(thread, statement);
    const { line, loop, path } = thread;
    if (isLoopPragma(statement))
      trace.pragmas.push({ text: opensLoop ? text : `${text} outside a loop header`, line, loop, path });
    else thread.effect(text, [], false);
  }
  if (program.annotated.has(statement)) thread.effect('the load after a pragma', [...thread.step.results], false);
}
