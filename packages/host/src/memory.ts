// Node cannot recover from an exhausted heap, so work that would exhaust it is refused.
import { countNewlines, InputError } from '@asmgold/base';
import { estimateMemory, MOST_BYTES_PER_CHARACTER } from '@asmgold/languages';

const MB = 2 ** 20;
/** The heap's limit counts the young generation, which holds nothing for long. It grew with Node 24. */
const YOUNG_GENERATION = (Number.parseInt(process.versions.v8, 10) < 13 ? 48 : 192) * MB;
/** That, and what the program itself takes. */
const RESERVED = YOUNG_GENERATION + 8 * MB;
/** Measured on one kernel of 100,000 instructions, of which none match. */
const HEAP_BYTES_PER_STATEMENT = 6000;

// The module takes longer to load than a small file takes to read.
const fits = (bytes: number) =>
  bytes < 32 * MB || bytes + RESERVED < process.getBuiltinModule('v8').getHeapStatistics().heap_size_limit;

function checkHeap(file: string, bytes: number, subject = ''): void {
  if (fits(bytes)) return;
  const neededMb = Math.ceil(bytes / MB);
  const remedy = `NODE_OPTIONS=--max-old-space-size=${neededMb * 2} raises the limit`;
  const reason = `${subject}needs about ${neededMb} MB of memory, which is more than Node may use; ${remedy}`;
  throw new InputError(reason, { file });
}

/** Before texts are parsed. */
export function checkMemory(file: string, ...texts: (string | undefined)[]): void {
  const total = (sizeOf: (text: string) => number) => texts.reduce((sum, text) => sum + sizeOf(text ?? ''), 0);
  if (fits(total(({ length }) => length) * MOST_BYTES_PER_CHARACTER)) return;
  checkHeap(
    file,
    total((text) => estimateMemory(text, file)),
  );
}

/** Before a text is filtered into a golden, which takes an object and some JSON for each line. */
export function checkFilterMemory(file: string, text: string): void {
  const [BYTES_PER_LINE, BYTES_PER_CHARACTER] = [250, 4];
  if (fits(text.length * (BYTES_PER_LINE + BYTES_PER_CHARACTER))) return;
  const lines = countNewlines(text) + 1;
  checkHeap(file, lines * BYTES_PER_LINE + text.length * BYTES_PER_CHARACTER, 'filtering ');
}

/** Before a function is proved and aligned. */
export function checkAnalysisMemory(file: string, name: string, statements: number): void {
  checkHeap(file, statements * HEAP_BYTES_PER_STATEMENT, `comparing ${name} `);
}

/** How many threads could each parse so many characters of ordinary code, in the memory that is free. */
export function copiesInMemory(characters: number): number {
  const BYTES_PER_CHARACTER = 24;
  const bytes = characters * BYTES_PER_CHARACTER;
  return bytes < 64 * MB ? Infinity : process.availableMemory() / (2 * bytes);
}
