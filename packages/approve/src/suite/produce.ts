// Runs the user's programs for a case: its build and its own filter.
import { existsSync, writeFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeText, InputError, tidy } from '@asmgold/base';
import { defaultFilters } from '@asmgold/filters';
import { CommandError, runCommand } from '@asmgold/host/command';
import { type ReadOptions, readBytes } from '@asmgold/host/files';
import { inScratchFolder } from '@asmgold/host/scratch';
import { detectLanguage, isSourceFile } from '@asmgold/languages';
import { folderPattern, PROJECT_FOLDER, SCRATCH_FOLDER } from '../compare/checkout.js';
import { refuseDamage } from '../compare/damage.js';
import { readBaseline } from '../store/baseline.js';
import { readGolden, storedForm } from '../store/golden-file.js';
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
  /** The goldens that apply to it. */
  filtered: (FilteredGolden & OwnFiltering)[];
}

/** The default export of a suite's `filter.module`. An object is stored as JSON with sorted keys. */
export type FilterModule = (
  text: string,
  context: { filters: string[]; fixture: string },
) => string | object | Promise<string | object>;

const uses = (command: string[], placeholder: string) => command.some((word) => word.includes(placeholder));

async function run(item: Case, command: string[], values: object, options: ProduceOptions & { input?: string }) {
  // A name that starts with a dash would be taken for an option.
  const fixture = item.fixture.replace(/^-/, './-');
  const words = command.map((word) => fill(word, { ...values, fixture }));
  return runCommand(words, { ...options, cwd: item.root, timeoutSeconds: item.suite.timeoutSeconds });
}

function build(item: Case, command: string[], options: ProduceOptions): Promise<string> {
  return inScratchFolder(async (folder) => {
    const output = join(folder, `${parse(item.fixture).name}.out`);
    const printed = await run(item, command, { output }, options);
    const isWritten = uses(command, '{output}');
    if (isWritten && !existsSync(output))
      throw new CommandError(`${command[0]} wrote nothing to {output}`, printed.toString());
    return decodeText(isWritten ? readBytes(output, options) : printed, `the output of ${command[0]}`)
      .replace(folderPattern(folder), SCRATCH_FOLDER)
      .replace(folderPattern(checkoutOf(item)), PROJECT_FOLDER);
  });
}

function filterByCommand(item: Case, command: string[], text: string, filters: string, options: ProduceOptions) {
  return inScratchFolder(async (folder) => {
    const input = join(folder, parse(item.fixture).base);
    if (uses(command, '{input}')) writeFileSync(input, text);
    const printed = await run(item, command, { input, filters }, { ...options, input: text });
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

function whyEmpty(build: string[] | undefined): string {
  if (!build) return 'holds no assembly';
  return `the build gave no assembly${uses(build, '{output}') ? '' : ': it must print it, or write it to {output}'}`;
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

export async function produce(item: Case, options: ProduceOptions): Promise<Produced> {
  const { suite, root, fixture } = item;
  const read = () => decodeText(readBytes(join(root, fixture), options), fixture);
  let assembly = tidy(suite.build ? await build(item, suite.build, options) : read());
  for (const { pattern, replacement } of suite.scrub)
    assembly = assembly.replace(new RegExp(pattern, 'gm'), replacement);
  if (!/\S/.test(assembly)) throw new InputError(whyEmpty(suite.build));
  refuseDamage(assembly, outputName(item));
  // The filters take any text, so the source itself would become the golden.
  if (!suite.build && !suite.filter && isSourceFile(fixture) && !detectLanguage(assembly))
    throw new InputError('is source code; its suite needs a "build" that compiles it');

  const byDefault = suite.filters ? undefined : defaultFilters(assembly, item.dialect).join(',');
  const goldens = item.filtered.filter(({ filters }) => byDefault === undefined || filters === byDefault);
  if (!suite.filter) return { assembly, filtered: goldens };

  const filtered: Produced['filtered'] = [];
  for (const golden of goldens) filtered.push({ ...golden, ...(await ownFiltering(item, golden, assembly, options)) });
  return { assembly, filtered };
}
