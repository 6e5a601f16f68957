import { InputError } from '@asmgold/base';
import { writeAtomically } from '@asmgold/host';
import { lazy } from '../lazy.js';
import {
  type InlineCalls,
  type InlineEdit,
  inlineCalls,
  type Replacement,
  readSource,
  replaceLiterals,
  replacementFor,
} from './rewrite.js';
import { aroundSave, currentSnapshots, hasSnapshotRunner, type Snapshots } from './test-runner.js';

const loadedTests = new Map<string, LoadedTest>();

/** A test file as this process loaded it. Stack traces go on counting its lines after an update has moved them. */
export class LoadedTest {
  readonly source: string;
  private readonly file: string;
  /** What each call wants its golden to be. */
  readonly wanted = new Map<string, string>();
  private readonly calls = lazy(() => inlineCalls(this.file, this.source));
  /** By call. */
  private readonly replacements = new Map<string, Replacement>();
  private onDisk: string;
  /** The file as the runner left it, once that has written its own snapshots. */
  private rewritten: { source: string; calls: InlineCalls } | undefined;
  private awaited: Snapshots | undefined;

  private constructor(file: string, source: string) {
    this.file = file;
    this.source = source;
    this.onDisk = source;
  }

  static of(file: string): LoadedTest {
    const source = readSource(file);
    // A watching runner may keep this module while it loads an edited test again.
    if (loadedTests.get(file)?.onDisk !== source) loadedTests.set(file, new LoadedTest(file, source));
    return loadedTests.get(file)!;
  }

  /** Says whether the file has been, or will be, rewritten. */
  update(call: string, edit: InlineEdit): boolean {
    const replacement = replacementFor(this.file, this.source, this.calls(), edit);
    if (this.sharesFile() && !currentSnapshots()) return false;
    if (this.replacements.get(call)?.literal !== replacement.literal) this.replace(call, replacement);
    return true;
  }

  undo(call: string): void {
    const { index } = this.replacements.get(call) ?? {};
    if (index === undefined) return;
    const { start, end } = this.calls()[index]!;
    this.replace(call, { index, literal: this.source.slice(start, end) });
  }

  /** The runner writes its own inline snapshots last, by the lines that it loaded, so ours must wait for it. */
  private sharesFile(): boolean {
    return hasSnapshotRunner() && this.source.includes('InlineSnapshot');
  }

  private replace(call: string, replacement: Replacement): void {
    this.replacements.set(call, replacement);
    const snapshots = this.sharesFile() ? currentSnapshots() : undefined;
    if (!snapshots) this.write(readSource(this.file));
    else if (snapshots !== this.awaited) {
      this.awaited = snapshots;
      aroundSave(snapshots, () => {
        const found = readSource(this.file);
        return () => this.write(found);
      });
    }
  }

  /** `found` is the file as it was before the runner's own writes. */
  private write(found: string): void {
    const { file } = this;
    if (found !== this.onDisk) throw new InputError('was edited during the run; run its tests again', { file });
    const current = readSource(file);
    // Parsing the file again after each of our own writes would take the square of its length.
    if (current !== this.onDisk) this.rewritten = { source: current, calls: inlineCalls(file, current) };
    const { source, calls } = this.rewritten ?? { source: this.source, calls: this.calls() };
    this.onDisk = replaceLiterals(source, calls, [...this.replacements.values()]).source;
    writeAtomically(file, this.onDisk);
  }
}
