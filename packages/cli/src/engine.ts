// Our commands run much code a little, and V8's optimizers spend more time on such code than they save. So all code gets
// the quick baseline compiler at once, and the others wait. Only the executable may do this: the flags are the process's.
const COMMON = ['--always-sparkplug', '--semi-space-growth-factor=16'];
const WITH_MAGLEV = [...COMMON, '--invocation-count-for-maglev=3000', '--invocation-count-for-turbofan=60000'];

/** By V8's version, for Node 20, 22 and 24. It complains of a flag that it does not know, so others are left alone. */
const FLAGS: Record<string, string[]> = {
  11: [...COMMON, '--interrupt-budget=600000', '--no-turbo-inlining'],
  12: WITH_MAGLEV,
  13: WITH_MAGLEV,
};

/** Below this many characters a diff ends before V8 optimizes anything, and new flags would spoil its compile cache. */
const WORTH_TUNING = 100_000;

let compared = 0;

export function optimizeSparingly(): void {
  for (const flag of FLAGS[process.versions.v8.split('.')[0]!] ?? [])
    process.getBuiltinModule('v8').setFlagsFromString(flag);
}

/** Says that a text of this length is about to be compared. */
export function expectToCompare(length: number): void {
  if (compared >= WORTH_TUNING) return;
  compared += length;
  if (compared >= WORTH_TUNING) optimizeSparingly();
}
