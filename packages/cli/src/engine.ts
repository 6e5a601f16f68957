// Our commands run much code a little. Node 20 has no middle compiler, and its optimizer spends more time on such code
// than it saves. So all code gets the quick baseline compiler at once, and the optimizer waits. Later versions have a
// middle compiler, and other flags. Only the executable may call this: the flags are the process's.
const FLAGS = [
  '--interrupt-budget=600000',
  '--no-turbo-inlining',
  '--always-sparkplug',
  '--semi-space-growth-factor=16',
];

export function optimizeSparingly(): void {
  if (!process.versions.v8.startsWith('11.')) return;
  for (const flag of FLAGS) process.getBuiltinModule('v8').setFlagsFromString(flag);
}
