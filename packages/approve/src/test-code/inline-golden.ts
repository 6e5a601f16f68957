import { InputError } from '@asmgold/base';
import { fingerprint } from '../store/golden-file.js';
import type { CallSite } from './call-site.js';
import { compareToGolden } from './compare.js';
import { decide, failureMessage, type TestOptions, withLaunchFiles } from './decide.js';
import { dedent } from './literal.js';
import { LoadedTest } from './loaded-test.js';
import { removePending, savePending } from './pending.js';

export function checkInline(text: string, literal: string, options: TestOptions, site?: CallSite): string | undefined {
  if (!site) throw new InputError('the stack trace does not show where this inline golden is');
  if (typeof literal !== 'string')
    throw new TypeError('an inline golden needs a template literal; start with an empty one');
  const { file, line } = site;
  const golden = dedent(literal);
  const compared = compareToGolden(text, golden || undefined, withLaunchFiles(options, file), dedent);
  const { kind, comparison, replacement } = compared;
  const edit = { line, replaces: fingerprint(golden), text: replacement ?? golden };
  const test = LoadedTest.of(file);
  const key = `${line} ${edit.replaces}`;
  const earlier = test.wanted.get(key);
  test.wanted.set(key, earlier ?? edit.text);
  if (earlier !== undefined && earlier !== edit.text) {
    removePending(site);
    test.undo(key);
    throw new InputError('this inline golden was reached with two different texts; give each its own golden', site);
  }
  const action = decide(compared, options);
  if (action === 'clear' || (action === 'write-golden' && test.update(key, edit))) {
    removePending(site);
    return undefined;
  }
  savePending({ file, ...edit, testFile: file, testStamp: fingerprint(test.source), kind, comparison });
  return failureMessage(`${file}:${line}`, comparison, action);
}
