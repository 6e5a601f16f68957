// Our commands run much code a little. Node 20 has no middle compiler, and its optimizer spends more time on such code
// than it saves. So all code gets the quick baseline compiler at once, and the optimizer waits. Later versions have a
// middle compiler, and other flags. Only the executable may call this: the flags are the process's.
const FLAGS = [
  '--interrupt-budget=600000',
  '--no-turbo-inlining',
  '--always-sparkplug',
  '--semi-space-growth-factor=16',
];

/** Below this many characters a diff ends before V8 optimizes anything, and loading `node:v8` would not pay. */
const WORTH_TUNING = 100_000;
/** From here on the same code runs for seconds, and the optimizer pays its way. */
const BEST_UNTUNED = 4_000_000;

let compared = 0;

export function optimizeSparingly(): void {
  if (!process.versions.v8.startsWith('11.')) return;
  for (const flag of FLAGS) process.getBuiltinModule('v8').setFlagsFromString(flag);
}

/** Says that a text of this length is about to be compared. */
export function expectToCompare(length: number): void {
  if (compared >= WORTH_TUNING) return;
  compared += length;
  if (compared >= WORTH_TUNING && length < BEST_UNTUNED) optimizeSparingly();
}
