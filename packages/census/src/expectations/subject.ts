import { cached } from '@asmgold/base';
import type { Code } from '../code.js';
import { operationsOf } from '../operations/index.js';
import type { Occurrence } from '../operations/operation.js';
import type { PtxasFigures } from '../ptxas/log.js';

/** A function that rules may speak of. */
export interface Subject {
  name: string;
  /** Where it differs from `name`. */
  demangled?(): string;
  /** Equal for its counterpart on another side, where the compiler may have numbered its name differently. */
  key: string;
  isKernel: boolean;
  code: Code;
  /** The functions of its module that it mentions. */
  callees(): Subject[];
  ptxas?(): PtxasFigures | undefined;
}

const known = new WeakMap<Subject, Occurrence[]>();

export function occurrencesIn(subject: Subject): Occurrence[] {
  return cached(known, subject, () => operationsOf(subject.code));
}
