// What goes to the judge of one case, and what comes back. Both are plain data, so that a worker can be the judge.
import type { ExpectationResult } from '@asmgold/census/expectations';
import type { ReadOptions } from '@asmgold/host/files';
import type { DiffLimits } from '../compare/code.js';
import type { GoldenResult } from '../result.js';
import type { Place, Update } from '../store/golden-file.js';
import type { Case } from './cases.js';
import type { Produced } from './produce.js';

export interface Job extends Produced, ReadOptions {
  item: Case;
  approving: boolean;
  /** The readable forms of the assembly's mangled names, where a rule may match them. */
  demangled?: Map<string, string>;
  limits: DiffLimits & { raw?: boolean };
}

export interface Judged {
  result: GoldenResult;
  place: Place;
  /** Whether reports show it. A baseline is left out unless it alone fails. */
  isListed: boolean;
  /** Present if it failed, or if an approval of the case would write it too. */
  update?: Update;
}

export interface Judgement {
  /** The baseline is last, so that it still fails if an approval is cut short. */
  goldens: Judged[];
  /** An approval has something to write even if every golden passes. */
  isOutdated?: boolean;
  expectations?: ExpectationResult[];
  violations: string[];
  error?: string;
}
