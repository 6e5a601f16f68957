// What vitest and Jest have in common. Both publish their state under one symbol, so `verify` needs neither imported.
export interface Snapshots {
  /** Called once, when the tests of a file are done. It writes the runner's own inline snapshots. */
  save(): unknown;
}

const MATCHERS = Symbol.for('$$jest-matchers-object');
type Published = { [MATCHERS]?: { state?: { snapshotState?: Snapshots } } };

export const hasSnapshotRunner = () => MATCHERS in globalThis;

/** A new object for each run of a test file. There is none outside a test. */
export const currentSnapshots = () => (globalThis as Published)[MATCHERS]?.state?.snapshotState;

/** `prepare` runs just before the runner saves its snapshots, and what it returns just after. */
export function aroundSave(snapshots: Snapshots, prepare: () => () => void): void {
  const save = snapshots.save.bind(snapshots);
  snapshots.save = () => {
    const finish = prepare();
    const saved = save();
    // Jest's is synchronous.
    if (saved instanceof Promise) return saved.finally(finish);
    finish();
    return saved;
  };
}
