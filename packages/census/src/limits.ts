import { Budget, OutOfSteps, Unsupported } from '@asmgold/base';
import type { PtxFunction } from '@asmgold/ptx';

const BASE_STEPS = 200_000;
/** Real kernels take up to 10. */
const STEPS_PER_STATEMENT = 20;
/** Beyond this, the graph's tables would outgrow what a `Map` can hold. */
const MOST_STEPS = 8_000_000;

/** Runs an analysis in time linear in the function's size. Gives the cause if it could not finish. */
export function withinBudget(fn: PtxFunction, analyse: (budget: Budget) => void, share = 1): string | undefined {
  const budget = new Budget(BASE_STEPS + share * Math.min(STEPS_PER_STATEMENT * fn.body!.length, MOST_STEPS));
  try {
    analyse(budget);
    return undefined;
  } catch (error) {
    if (error instanceof Unsupported) return `${error.message} (line ${error.line})`;
    if (error instanceof OutOfSteps) return `the analysis ran out of its ${budget.limit} steps`;
    throw error;
  }
}
