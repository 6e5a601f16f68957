import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached, InputError } from '@asmgold/base';
import { fingerprint, foldCase, readGolden, removeTwin, twinOf, writeGolden, writeTwin } from '../store/golden-file.js';
import { compareToGolden } from './compare.js';
import { decide, failureMessage, type TestOptions, updatesAll, withLaunchFiles } from './decide.js';
import { removePending, savePending, stampOfTest } from './pending.js';
import { claimGolden } from './shared-goldens.js';

/** For each folder, the spelling of each name seen in it. */
const spellings = new Map<string, Map<string, string>>();

function refuseCaseClash(file: string): void {
  const [folder, name] = [dirname(file), basename(file).normalize()];
  const listed = () => (existsSync(folder) ? readdirSync(folder) : []);
  const names = cached(spellings, folder, () => new Map(listed().map((each) => [foldCase(each), each.normalize()])));
  const known = names.get(foldCase(name)) ?? name;
  if (known !== name)
    throw new InputError(`differs only in case from ${known}, and is the same file on some systems`, { file });
  names.set(foldCase(name), name);
}

/** Gives the message of a failure. A relative path starts at the test file's folder. */
export function checkFile(
  text: string,
  path: string | URL,
  options: TestOptions,
  testFile?: string,
): string | undefined {
  const file = typeof path === 'string' ? resolve(dirname(testFile ?? '.'), path) : fileURLToPath(path);
  refuseCaseClash(file);
  const golden = readGolden(file);
  const byExtension = !options.filter && !options.results && /\.ptx$/i.test(file) ? true : undefined;
  const compared = compareToGolden(text, golden, {
    ...withLaunchFiles(options, testFile),
    normalize: options.normalize ?? byExtension,
  });
  const { kind, comparison, replacement = '' } = compared;
  const update = { file, base: dirname(file), text: replacement, replaces: fingerprint(golden) };
  const action = decide(compared, options);
  if (updatesAll(options) && action !== 'refuse') claimGolden(file, compared.replacement ?? golden!, testFile);
  if (action === 'write-golden') writeGolden(update);
  if (action === 'write-golden' || action === 'clear') {
    removePending({ file });
    removeTwin(update);
    return undefined;
  }
  writeTwin(update);
  const { replaces } = update;
  if (testFile)
    savePending({ file, testFile, testStamp: stampOfTest(testFile), replaces, text: replacement, kind, comparison });
  // A witness is replayed on the twin.
  const diff = comparison.diff && { ...comparison.diff, new: relative('.', twinOf(file)) };
  return failureMessage(file, { ...comparison, diff }, action);
}
