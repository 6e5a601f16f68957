// The failures that a review has yet to decide, by what changed in them.
import { append } from '@asmgold/base';
import { causesOf, type RenderOptions } from '@asmgold/report';
import { isChurn } from './compare/verdict.js';
import { failures } from './report/words.js';
import type { CaseResult } from './result.js';

/** A change that several cases have. */
export interface SharedCause {
  key: string;
  title: string;
  /** The names of the cases not yet decided that have it. */
  cases: string[];
  /** Those of them that have no other cause left. */
  settles: string[];
}

/** What only its own approval can settle: a broken rule, or a golden that fails with no diff of code. */
const UNEXPLAINED = '';

export class OpenCauses<Failure extends { result: CaseResult }> {
  /** For each failure not yet decided, the titles of its causes that are not yet accepted, by key. */
  private readonly left = new Map<Failure, Map<string, string>>();
  private readonly having = new Map<string, Failure[]>();

  constructor(all: Failure[], demangle: RenderOptions['demangle']) {
    for (const failure of all) {
      const goldens = failures(failure.result).filter(({ verdict }) => !isChurn(verdict));
      const diffs = new Set(goldens.flatMap(({ diff }) => diff ?? []));
      const causes = [...diffs].flatMap((diff) => causesOf(diff, { demangle }));
      const titles = new Map(causes.map(({ key, title }) => [key, title]));
      for (const key of titles.keys()) append(this.having, key, failure);
      if (failure.result.violations.length > 0 || goldens.some(({ diff }) => !diff)) titles.set(UNEXPLAINED, '');
      this.left.set(failure, titles);
    }
  }

  has(failure: Failure): boolean {
    return this.left.has(failure);
  }

  close(failure: Failure): void {
    this.left.delete(failure);
  }

  sharedBy(failure: Failure): SharedCause[] {
    const names = (some: Failure[]) => some.map(({ result }) => result.name);
    const causes = Array.from(this.left.get(failure)!, ([key, title]) => {
      const sharing = this.sharing(key);
      const settled = sharing.filter((each) => this.left.get(each)!.size === 1);
      return { key, title, cases: names(sharing), settles: names(settled) };
    });
    return causes.filter(({ cases }) => cases.length > 1).sort((a, b) => b.cases.length - a.cases.length);
  }

  /** Gives the failures that have no cause left. */
  accept(key: string): Failure[] {
    const sharing = this.sharing(key);
    for (const failure of sharing) this.left.get(failure)!.delete(key);
    return sharing.filter((failure) => this.left.get(failure)!.size === 0);
  }

  private sharing(key: string): Failure[] {
    return (this.having.get(key) ?? []).filter((failure) => this.left.get(failure)?.has(key));
  }
}
