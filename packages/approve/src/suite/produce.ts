// Runs the user's programs for a case: its build and its own filter.

import { existsSync, writeFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeText, encodeText, InputError, tidy } from '@asmgold/base';
import { defaultFilters } from '@asmgold/filters';
import { codeIn, type Listing } from '@asmgold/host/binaries';
import { CommandError, runCommand } from '@asmgold/host/command';
import { type ReadOptions, readBytes } from '@asmgold/host/files';
import { inScratchFolder } from '@asmgold/host/scratch';
import { detectLanguage, isSourceFile, type Unseen } from '@asmgold/languages';
import { folderPattern, PROJECT_FOLDER, SCRATCH_FOLDER } from '../compare/checkout.js';
import { refuseDamage } from '../compare/damage.js';
import { readBaseline } from '../store/baseline.js';
import { readGolden, storedForm } from '../store/golden-file.js';
import { asArgument, type Build, withOutput, writesOutput } from './builds.js';
import { type Case, checkoutOf, type FilteredGolden, outputName } from './cases.js';
import { callFilter } from './filter-thread.js';
import { baselineFile, fill } from './layout.js';

export interface ProduceOptions extends ReadOptions {
  signal?: AbortSignal;
}

/** What the user's own filter gave, if there is one. */
interface OwnFiltering {
  output?: string;
  /** For the baseline, where the golden differs from `output`. */
  outputOfBaseline?: string;
}

export interface Produced {
  assembly: string;
  /** What the binary that it came from holds besides. */
  unseen?: Unseen[];
  /** The goldens that apply to it. */
  filtered: (FilteredGolden & OwnFiltering)[];
}

/** The default export of a suite's `filter.module`. An object is stored as JSON with sorted keys. */
export type FilterModule = (
  text: string,
  context: { filters: string[]; fixture: string },
) => string | object | Promise<string | object>;

function built(item: Case, build: Build, options: ProduceOptions): Promise<Listing> {
  return inScratchFolder(async (folder) => {
    const [program] = build.words;
    const output = join(folder, `${parse(item.fixture).name}.out`);
    const { timeoutSeconds } = item.suite;
    const printed = await runCommand(withOutput(build, output), { ...options, cwd: build.directory, timeoutSeconds });
    if (writesOutput(build) && !existsSync(output))
      throw new CommandError(`${program} wrote nothing to {output}`, printed.toString());
    const code = codeIn(
      writesOutput(build) ? readBytes(output, options) : printed,
      `the output of ${program}`,
      options,
    );
    const text = code.text
      .replace(folderPattern(folder), SCRATCH_FOLDER)
      .replace(folderPattern(checkoutOf(item)), PROJECT_FOLDER);
    return { ...code, text };
  });
}

function filterByCommand(item: Case, command: string[], text: string, filters: string, options: ProduceOptions) {
  return inScratchFolder(async (folder) => {
    const { root, fixture, suite } = item;
    const [input, bytes] = [join(folder, parse(fixture).base), encodeText(text)];
    if (command.some((word) => word.includes('{input}'))) writeFileSync(input, bytes);
    const words = command.map((word) => fill(word, { input, filters, fixture: asArgument(fixture) }));
    const printed = await runCommand(words, {
      ...options,
      input: bytes,
      cwd: root,
      timeoutSeconds: suite.timeoutSeconds,
    });
    return decodeText(printed, `the output of ${command[0]}`);
  });
}

function sortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function filterByModule(item: Case, module: string, text: string, filters: string, { signal }: ProduceOptions) {
  const { root, fixture, suite } = item;
  try {
    const url = pathToFileURL(resolve(root, module)).href;
    const context = { filters: filters === 'none' ? [] : filters.split(','), fixture };
    const output = await callFilter({ url, text, context }, suite.timeoutSeconds, signal);
    return typeof output === 'string' ? output : JSON.stringify(output, sortedKeys, 2);
  } catch (error) {
    throw new InputError(`the filter failed: ${error instanceof Error ? error.message : error}`, { file: module });
  }
}

function whyEmpty(build: Build | undefined): string {
  if (!build) return 'holds no assembly';
  return `the build gave no assembly${writesOutput(build) ? '' : ': it must print it, or write it to {output}'}`;
}

async function ownFiltering(item: Case, golden: FilteredGolden, assembly: string, options: ProduceOptions) {
  const { module, command } = item.suite.filter!;
  const filter = async (text: string) =>
    storedForm(
      command
        ? await filterByCommand(item, command, text, golden.filters, options)
        : await filterByModule(item, module!, text, golden.filters, options),
    );
  const output = await filter(assembly);
  if (!/\S/.test(output)) throw new InputError(`the filter gave nothing for ${golden.filters}`);
  const differs = (readGolden(golden.file, options) ?? output) !== output;
  const baseline = differs ? readBaseline(baselineFile(item.stem), options) : undefined;
  if (baseline?.form !== 'raw' || baseline.assembly === storedForm(assembly)) return { output };
  // A filter that cannot take what it once took has changed, which is all that this asks.
  const outputOfBaseline = await filter(baseline.assembly).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  });
  return { output, outputOfBaseline };
}

export const scrubbed = (assembly: string, { scrub }: Case['suite']): string =>
  scrub.reduce((text, { pattern, replacement }) => text.replace(new RegExp(pattern, 'gm'), replacement), assembly);

export async function produce(item: Case, options: ProduceOptions): Promise<Produced> {
  const { suite, root, fixture, build, fault } = item;
  if (fault !== undefined) throw new InputError(fault);
  const read = () => codeIn(readBytes(join(root, fixture), options), fixture, options);
  const { text, unseen } = build ? await built(item, build, options) : read();
  const assembly = scrubbed(tidy(text), suite);
  if (!/\S/.test(assembly)) throw new InputError(whyEmpty(build));
  refuseDamage(assembly, outputName(item));
  // The filters take any text, so the source itself would become the golden.
  if (!build && !suite.filter && isSourceFile(fixture) && !detectLanguage(assembly))
    throw new InputError('is source code; its suite needs a "build" that compiles it');

  const byDefault = suite.filters ? undefined : defaultFilters(assembly, item.dialect).join(',');
  const goldens = item.filtered.filter(({ filters }) => byDefault === undefined || filters === byDefault);
  if (!suite.filter) return { assembly, unseen, filtered: goldens };

  const filtered: Produced['filtered'] = [];
  for (const golden of goldens) filtered.push({ ...golden, ...(await ownFiltering(item, golden, assembly, options)) });
  return { assembly, unseen, filtered };
}
