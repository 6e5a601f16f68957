import { counted, listed } from '@asmgold/base';

export const FINDING_KINDS = [
  'narrow-accesses',
  'copy-widths',
  'shared-denominator',
  'invariant-divisor',
  'rebuilt-index',
  'single-trip',
  'local-memory',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** Something in the code that a tuner may want to look at. Each text is one sentence. */
export interface Finding {
  kind: FindingKind;
  /** What it is about, with no counts or lines: `global loads`. A diff pairs findings by kind and subject. */
  subject: string;
  /** In the file, ascending. */
  lines: number[];
  /** Where those lines came from in the compiled program, if the file tells: `kernel.cu:12`. */
  sources?: string[];
  /** What the code shows. */
  observed: string;
  /** What might follow from it. */
  hypothesis: string;
  /** What the hypothesis needs and the code does not show. */
  notVerified: string;
  /** What to try. */
  step: string;
}

/** `a`, `a and b`, `a, b and c`; of more than three, the first and the last. */
export function listOrRange(words: readonly (string | number)[]): string {
  if (words.length > 3) return `${words[0]} to ${words.at(-1)}`;
  return listed(words.map(String));
}

export const ascending = (numbers: Iterable<number>): number[] => [...new Set(numbers)].sort((a, b) => a - b);

/** `4 global loads of 16 bits` */
export function accessWords(accesses: readonly { bytes: number; space: string }[], noun: string): string {
  const widths = ascending(accesses.map(({ bytes }) => bytes * 8));
  return `${counted(accesses.length, `${accesses[0]!.space} ${noun}`)} of ${listOrRange(widths)} bits`;
}

/** Equal for findings that read alike but for their lines. */
export const gistOf = ({ observed }: Finding): string => observed.replace(/(?<=line )\d+/gi, '');
