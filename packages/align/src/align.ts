import { type Both, both } from '@asmgold/base';
import { type Item, statementsOf } from '@asmgold/languages';
import type { Aligned, Alignment } from './alignment.js';
import { alignByFlow, type FlowOptions } from './by-flow.js';
import { alignInOrder } from './in-order.js';

/** From this many statements, a few edits are shown as they stand, since the flow graphs would take seconds. */
const LONG_FUNCTION = 5000;
const STATEMENTS_PER_EDIT = 500;
/** The cost of a statement and its replacement. */
const ONE_EDIT = 2;

/** Its partner has the same form, and differs in a literal. */
function isOtherConstant({ statement: { tokens }, partner }: Aligned): boolean {
  const others = partner?.tokens;
  if (others?.length !== tokens.length) return false;
  const differing = tokens.filter(({ text, local }, at) => (local ? !others[at]!.local : text !== others[at]!.text));
  return differing.length > 0 && differing.every(({ role }) => role === 'literal');
}

/** Only the flow sees through respellings and moves, so there must be few edits that could be one. */
function isPlain({ listing }: Alignment): boolean {
  const doubtful = listing.filter((aligned) => aligned.mark !== ' ' && !isOtherConstant(aligned));
  return doubtful.length * STATEMENTS_PER_EDIT <= listing.length;
}

/** Matches two versions of an item, and marks what is left to review. */
export function align(items: Both<Item>, options: FlowOptions): Alignment {
  const { language, keyOf, headerOnly } = options;
  const isLong = !headerOnly && items.old.header.length + items.old.body.length >= LONG_FUNCTION;
  const tryInOrder = () =>
    alignInOrder(
      both((side) => statementsOf(items[side])),
      keyOf,
    );
  let inOrder = isLong ? tryInOrder() : undefined;
  if (inOrder && (!language.steps || isPlain(inOrder))) return inOrder;

  const namesOneToOne = language.steps !== undefined;
  const byFlow = alignByFlow(items, { ...options, namesOneToOne });
  if (headerOnly || !language.steps || byFlow.cost <= ONE_EDIT) return byFlow;
  // A small edit can upset the flow widely, as when a branch gets another target. The text then tells it better.
  if (!isLong) inOrder = tryInOrder();
  if (!inOrder || byFlow.cost <= inOrder.cost) return byFlow;
  const byText = alignByFlow(items, { ...options, language: {}, values: undefined, namesOneToOne });
  return byText.cost <= byFlow.cost ? byText : byFlow;
}
