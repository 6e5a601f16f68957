// The prover and the executor check each other: what one clears, the other must find no witness against.
import { readFileSync } from 'node:fs';
import { type DiffOptions, diffTexts, isAccepted } from '@asmgold/diff';

export interface ClearedReport {
  /** The functions that a proof cleared, and those of them that runs could judge. */
  cleared: number;
  agreed: number;
  disagreements: string[];
}

export function runCleared(oldFile: string, newFile: string): ClearedReport {
  const source = (file: string) => ({ file, text: readFileSync(file, 'utf8') });
  const functionsWith = (options: DiffOptions) =>
    diffTexts(source(oldFile), source(newFile), { census: false, ...options }).functions;
  const proved = functionsWith({ review: false });
  // With no steps for a proof, every body that is more than renamed is run.
  const run = functionsWith({ proofBudget: 1 }).filter(
    ({ behaviour }, at) => behaviour && behaviour.kind !== 'proved' && isAccepted(proved[at]!, 'proved'),
  );
  const witnessed = run.flatMap(({ name, behaviour }) =>
    behaviour!.kind === 'differs' ? `${name} in ${newFile}: ${behaviour!.launch}` : [],
  );
  return {
    cleared: run.length,
    agreed: run.filter((it) => isAccepted(it, 'rounding')).length,
    disagreements: witnessed,
  };
}
