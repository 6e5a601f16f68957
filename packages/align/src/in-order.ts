// Aligns two versions that differ in a few places, in one pass and without any graph. Locals are bound one to one as
// they are met, so what stays unmarked is the same text under a renaming:
//
//   ld  %r1, [a]         ld  %r7, [a]         binds %r7 to %r1
//   add %r2, %r1, 1    - add %r8, %r7, 2  +   differs: the fewest statements are skipped after which the sides agree
//   st  [b], %r2         st  [b], %r8         binds %r8 to %r2
import { type Both, both } from '@asmgold/base';
import { type KeyOf, Renaming, type Statement } from '@asmgold/languages';
import type { Aligned, Alignment } from './alignment.js';
import { commonSubsequence } from './sequence.js';

/** The most statements of both sides that one edit may span, and how many must agree after it. */
const LONGEST_EDIT = 16;
const AGREEING = 4;
/** It gives up when more statements are marked than these, and one in so many besides. */
const FEW = 24;
const STATEMENTS_PER_MARK = 12;

const isLabel = ({ tokens }: Statement) => tokens[0]?.role === 'label';

function editAt(statements: Both<Statement[]>, at: Both<number>, renaming: Renaming): Both<number> | undefined {
  const agreeFrom = (oldIndex: number, newIndex: number) => {
    for (let step = 0; step < AGREEING; step++) {
      const [oldStatement, newStatement] = [statements.old[oldIndex + step], statements.new[newIndex + step]];
      if (!oldStatement || !newStatement) return oldStatement === newStatement;
      if (!renaming.allows(oldStatement, newStatement)) return false;
    }
    return true;
  };
  for (let span = 1; span <= LONGEST_EDIT; span++) {
    for (let removed = 0; removed <= span; removed++) {
      if (agreeFrom(at.old + removed, at.new + span - removed)) return { old: removed, new: span - removed };
    }
  }
  return undefined;
}

const opcodeOf = ({ tokens }: Statement) => (tokens.find(({ role }) => role === 'opcode') ?? tokens[0])?.text;

function editListing(removed: Statement[], added: Statement[]): Aligned[] {
  const removals = removed.map((statement): Aligned => ({ mark: '-', statement }));
  const additions = added.map((statement): Aligned => ({ mark: '+', statement }));
  const isOneForOne = removed.length === 1 && added.length === 1;
  const matches = isOneForOne ? [{ old: 0, new: 0 }] : commonSubsequence(removed.map(opcodeOf), added.map(opcodeOf));
  for (const match of matches) {
    removals[match.old]!.partner = added[match.new];
    additions[match.new]!.partner = removed[match.old];
  }
  return removals.concat(additions);
}

/** Absent where the sides differ in more than a few places, or in none. */
export function alignInOrder(statements: Both<Statement[]>, keyOf: KeyOf): Alignment | undefined {
  const renaming = new Renaming(keyOf);
  // A jump may come before its label, and would then bind whichever it names.
  const labels = both((side) => statements[side].filter(isLabel));
  if (labels.old.length === labels.new.length) renaming.firstDifference(labels.old, labels.new);
  const listing: Aligned[] = [];
  const at = { old: 0, new: 0 };
  let cost = 0;
  while (at.old < statements.old.length || at.new < statements.new.length) {
    const [statement, partner] = [statements.old[at.old], statements.new[at.new]];
    if (statement && partner && renaming.allows(statement, partner) && renaming.bind(statement, partner)) {
      listing.push({ mark: ' ', statement, partner });
      at.old++;
      at.new++;
      continue;
    }
    const edit = editAt(statements, at, renaming);
    if (!edit) return undefined;
    const [removed, added] = [
      statements.old.slice(at.old, at.old + edit.old),
      statements.new.slice(at.new, at.new + edit.new),
    ];
    cost += edit.old + edit.new;
    if (cost > FEW + at.old / STATEMENTS_PER_MARK) return undefined;
    listing.push(...editListing(removed, added));
    at.old += edit.old;
    at.new += edit.new;
  }
  // Locals that only marked statements mention are named last, so that they cannot spoil the rest.
  for (const { mark, statement, partner } of listing)
    if (mark === '-' && partner) renaming.bindFree(statement, partner);
  return cost === 0 ? undefined : { listing, oldLocals: renaming.oldLocals, cost };
}
