// `asmgold stats` as text: a table for each function, then its findings.

import { counted, groupBy, grouped, InputError, printable } from '@asmgold/base';
import { type Census, type Finding, gistOf, MEASURES, type Measure, type Tally } from '@asmgold/census';
import { PTXAS_MEASURES, type PtxasFigures, type PtxasMeasure } from '@asmgold/census/ptxas';
import type { FileStats, FunctionStats, StatsResult } from '@asmgold/diff/stats';
import { placeOf } from './census.js';
import { asWritten, demanglerFor, shorten } from './names.js';
import type { RenderOptions } from './options.js';
import { palette } from './palette.js';

export type StatsFormat = 'text' | 'json';
export type StatsRenderOptions = Pick<RenderOptions, 'color' | 'verbose' | 'demangle'>;

type Row = [label: string, count: number, parts?: string[]];

const WIDTH = 120;
const MOST_ALIKE = 3;
const CAVEAT = 'Counts are of instructions as written, not as run. They say nothing about speed.';

const RESOURCE_LABELS: Record<keyof NonNullable<FunctionStats['resources']>, string> = {
  vectorRegisters: 'VGPRs',
  accumulatorRegisters: 'AGPRs',
  scalarRegisters: 'SGPRs',
  ldsBytes: 'LDS bytes',
  scratchBytes: 'scratch bytes',
  vectorSpills: 'VGPR spills',
  scalarSpills: 'SGPR spills',
};

const partsOf = (entries: [string, number][]) => entries.map(([label, count]) => `${grouped(count)} x ${label}`);

function tallyRow(label: string, tally: Tally): Row {
  const entries = Object.entries(tally);
  return [label, entries.reduce((total, [, count]) => total + count, 0), partsOf(entries)];
}

function censusRows({ instructions, classes = {}, operations, forms = {}, ...rest }: Census): Row[] {
  const rows: Row[] = [[MEASURES.instructions, instructions, partsOf(Object.entries(classes))]];
  for (const [measure, words] of Object.entries(MEASURES)) {
    const value = (rest as Census)[measure as Measure];
    if (value !== undefined) rows.push(typeof value === 'number' ? [words, value] : tallyRow(words, value));
  }
  // A form starts with its operation's name, but for a CPU instruction's prefix.
  const names = new Map(Object.entries(operations ?? {}));
  const nameOf = (form: string) => form.split(' ').find((word) => names.has(word)) ?? form.split('.')[0]!;
  const byName = groupBy(Object.entries(forms), ([form]) => nameOf(form));
  for (const [name, count] of names) {
    const own = byName.get(name) ?? [];
    rows.push([`  ${name}`, count, own.every(([form]) => form === name) ? [] : partsOf(own)]);
  }
  return rows;
}

function ptxasRows(figures: PtxasFigures = {}): Row[] {
  const remarks: Partial<Record<PtxasMeasure, string[]>> = {
    registers: [`for ${figures.architecture}`],
    occupancy: [`percent, at ${figures.threads} threads`],
  };
  return (Object.keys(PTXAS_MEASURES) as PtxasMeasure[]).flatMap((measure): Row[] => {
    const count = figures[measure];
    return count === undefined ? [] : [[`ptxas ${PTXAS_MEASURES[measure]}`, count, remarks[measure]]];
  });
}

function resourceRows(resources: Record<string, number | undefined>): Row[] {
  return Object.entries(RESOURCE_LABELS).flatMap(([key, label]): Row[] =>
    resources[key] === undefined ? [] : [[label, resources[key]]],
  );
}

/** A comma list that goes on below its own start. */
function wrapped(start: string, parts: string[]): string[] {
  const lines = [start];
  for (const [index, part] of parts.entries()) {
    const word = ` ${printable(part)}${index < parts.length - 1 ? ',' : ''}`;
    if (index > 0 && lines.at(-1)!.length + word.length > WIDTH) lines.push(' '.repeat(start.length));
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}

function tableLines({ census, uncounted, ptxas, resources }: FunctionStats, options: StatsRenderOptions): string[] {
  const all = uncounted ? [] : censusRows(census);
  const zeros = all.filter(([, count]) => count === 0);
  const rows = [...all.filter(([, count]) => count > 0), ...ptxasRows(ptxas), ...resourceRows({ ...resources })];
  const labelWidth = rows.reduce((most, [label]) => Math.max(most, label.length), MEASURES.tensorCore.length);
  const none =
    zeros.length > 0
      ? wrapped(
          '  no',
          zeros.map(([label]) => label),
        )
      : [];
  return rows
    .flatMap(([label, count, parts = []]) =>
      wrapped(`  ${printable(label).padEnd(labelWidth)} ${grouped(count).padStart(7)} `, parts),
    )
    .concat(none.map(palette(options).dim));
}

/** Findings that read alike are shown once, with the place of each. */
function findingLines(findings: Finding[], options: StatsRenderOptions): string[] {
  const { dim, yellow } = palette(options);
  const alike = groupBy(findings, (finding) => gistOf(finding) + finding.hypothesis);
  return [...alike.values()].flatMap((group) => {
    const [first, ...others] = group as [Finding, ...Finding[]];
    const shown = options.verbose ? others : others.slice(0, MOST_ALIKE);
    const hidden = others.length > shown.length ? [`${grouped(others.length - shown.length)} more places`] : [];
    const field = (label: string, text: string) => `    ${dim(label.padEnd(13))} ${printable(text)}`;
    return [
      '',
      `  ${yellow(first.kind)} at ${printable(placeOf(first))}`,
      field('observed', first.observed),
      field('hypothesis', first.hypothesis),
      field('not verified', first.notVerified),
      field('to try', first.step),
      ...[...shown.map(placeOf), ...hidden].map((place, index) => field(index === 0 ? 'also at' : '', place)),
    ];
  });
}

function functionLines(fn: FunctionStats, options: StatsRenderOptions): string[] {
  const { verbose, demangle = asWritten } = options;
  const { bold, dim } = palette(options);
  const name = shorten(demangle(fn.name), verbose ? Infinity : 100) + (fn.module ? ` [${fn.module}]` : '');
  return [
    `${fn.kind} ${bold(printable(name))}  ${dim(`lines ${fn.lines.join('-')}`)}`,
    ...(verbose && demangle(fn.name) !== fn.name ? [`  symbol ${printable(fn.name)}`] : []),
    ...tableLines(fn, options),
    ...fn.notes.map((note) => `  note: ${printable(note)}`),
    ...findingLines(fn.findings, options),
  ];
}

/** It is asynchronous so that the demangler costs nothing until it is used. */
export async function renderStats(
  result: FileStats | StatsResult,
  format: StatsFormat = 'text',
  options: StatsRenderOptions = {},
): Promise<string> {
  if (format === 'json') return `${JSON.stringify(result, null, 2)}\n`;
  if (format !== 'text') throw new InputError(`unknown format '${format}'; valid formats: text, json`);
  const files = 'files' in result ? result.files : [result];
  const functions = files.flatMap((file) => file.functions);
  const demangle = options.demangle ?? (await demanglerFor(functions.map(({ name }) => name)));
  const { red, underline } = palette(options);
  const paragraphs = files.flatMap(({ file = '', error, functions }) => [
    ...('files' in result ? [underline(`=== ${printable(file)}`)] : []),
    ...(error === undefined ? [] : [red(`could not be read: ${printable(error)}`)]),
    ...functions.map((fn) => functionLines(fn, { ...options, demangle }).join('\n')),
  ]);
  const findings = functions.reduce((total, fn) => total + fn.findings.length, 0);
  const summary = [
    counted(functions.length, 'function') + (files.length > 1 ? ` in ${counted(files.length, 'listing')}` : ''),
    ...(files.some(({ language }) => language === 'ptx') ? [counted(findings, 'finding')] : []),
  ];
  return `${[...paragraphs, `${summary.join(', ')}. ${CAVEAT}`].join('\n\n')}\n`;
}
