import { InputError } from '@asmgold/base';
import { writeAtomically } from '@asmgold/host';
import { fingerprint } from '../store/golden-file.js';
import type { CallSite } from './call-site.js';
import { compareToGolden } from './compare.js';
import { decide, failureMessage, type VerifyOptions } from './decide.js';
import { dedent } from './literal.js';
import { removePending, savePending } from './pending.js';
import { type InlineEdit, readSource, rewriteInline } from './rewrite.js';

/** A test file as this process loaded it. Stack traces go on counting its lines after an update has moved them. */
interface LoadedTest {
  source: string;
  written: string;
  edits: InlineEdit[];
  /** What each call wants its golden to be. */
  wanted: Map<string, string>;
}
const loadedTests = new Map<string, LoadedTest>();

function loadedTest(file: string): LoadedTest {
  const source = readSource(file);
  const known = loadedTests.get(file);
  // A watching runner may keep this module while it loads an edited test again.
  if (known?.written === source) return known;
  const loaded = { source, written: source, edits: [], wanted: new Map() };
  loadedTests.set(file, loaded);
  return loaded;
}

function updateInline(file: string, test: LoadedTest, edits: InlineEdit[]): void {
  const { source } = rewriteInline(file, test.source, edits);
  if (readSource(file) !== test.written)
    throw new InputError('was edited during the run; run its tests again', { file });
  writeAtomically(file, source);
  Object.assign(test, { written: source, edits });
}

export function checkInline(
  text: string,
  literal: string,
  options: VerifyOptions,
  site?: CallSite,
): string | undefined {
  if (!site) throw new InputError('the stack trace does not show where this inline golden is');
  if (typeof literal !== 'string')
    throw new TypeError('an inline golden needs a template literal; start with an empty one');
  const { file, line } = site;
  const golden = dedent(literal);
  const compared = compareToGolden(text, golden || undefined, options, dedent);
  const { kind, comparison, replacement } = compared;
  const edit = { line, replaces: fingerprint(golden), text: replacement ?? golden };
  const test = loadedTest(file);
  const key = `${line} ${edit.replaces}`;
  const earlier = test.wanted.get(key);
  test.wanted.set(key, earlier ?? edit.text);
  if (earlier !== undefined && earlier !== edit.text) {
    removePending(site);
    const others = test.edits.filter((each) => each.line !== line);
    if (others.length < test.edits.length) updateInline(file, test, others);
    throw new InputError('this inline golden was reached with two different texts; give each its own golden', site);
  }
  const action = decide(compared, options);
  if (action === 'write-golden' && earlier === undefined) updateInline(file, test, [...test.edits, edit]);
  if (action === 'write-golden' || action === 'clear') {
    removePending(site);
    return undefined;
  }
  savePending({ file, ...edit, testFile: file, testStamp: fingerprint(test.source), kind, comparison });
  return failureMessage(`${file}:${line}`, comparison, action);
}
