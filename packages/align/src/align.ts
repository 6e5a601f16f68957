import { type Both, both } from '@asmgold/base';
import { type Item, statementsOf } from '@asmgold/languages';
import type { Alignment } from './alignment.js';
import { alignByFlow, type FlowOptions } from './by-flow.js';
import { alignInOrder } from './in-order.js';

/** From this many statements, a few edits are shown as they stand, since the flow graphs would take seconds. */
const LONG_FUNCTION = 5000;
const STATEMENTS_PER_EDIT = 500;
/** The cost of a statement and its replacement. */
const ONE_EDIT = 2;

/** Matches two versions of an item, and marks what is left to review. */
export function align(items: Both<Item>, options: FlowOptions): Alignment {
  const { language, keyOf, headerOnly } = options;
  const length = items.old.header.length + (headerOnly ? 0 : items.old.body.length);
  if (headerOnly || (!language.steps && length < LONG_FUNCTION)) return alignByFlow(items, options);

  const statements = both((side) => statementsOf(items[side]));
  const inOrder = alignInOrder(statements, keyOf);
  // Only the flow sees through respellings and moves, so where a language has them, the edits must be few.
  const isBrief = inOrder && (!language.steps || inOrder.cost * STATEMENTS_PER_EDIT <= length);
  if (isBrief && length >= LONG_FUNCTION) return inOrder;
  const byFlow = alignByFlow(items, { ...options, isExact: language.steps !== undefined });
  if (!inOrder || !language.steps || byFlow.cost <= ONE_EDIT) return byFlow;
  // A small edit can upset the flow widely, as when a branch gets another target. The text then tells it better.
  const byText = alignByFlow(items, { ...options, language: {}, values: undefined, isExact: true });
  return byText.cost <= byFlow.cost ? byText : byFlow;
}
