import type { Level } from '@asmgold/diff';

export const FORMATS = ['text', 'patch', 'json', 'markdown', 'html'] as const;
export type Format = (typeof FORMATS)[number];

export interface RenderOptions {
  /** Terminal colours, for text and patch. Off by default. */
  color?: boolean;
  /** Text lists every function with its evidence, and folds nothing. */
  verbose?: boolean;
  /** What passes; `equivalent` by default. Churn that passes is folded to a count, and a change that passes to a line. */
  accept?: Level;
  /** The html page's first line, in place of the summary of its files. */
  headline?: string;
  /** The most characters of markdown; GitHub's limit for a comment by default. */
  maxLength?: number;
  /** Makes symbols readable. `renderDiff` loads one for C++ and Rust when it needs to. */
  demangle?: (symbol: string) => string;
}
