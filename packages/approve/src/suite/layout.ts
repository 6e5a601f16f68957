// Where goldens go, and which files are therefore the runner's own.
import { dirname, join, relative, resolve, sep } from 'node:path';
import { FILTER_NAMES } from '@asmgold/filters';
import { LANGUAGES } from '@asmgold/languages';
import type { Suite } from '../config/schema.js';

export const GOLDEN_FOLDER = 'approved';

const EXTENSIONS = new Map(LANGUAGES.map(({ name, extensions }) => [name, extensions[0]!.slice(1)]));
const FILTER = `(?:${FILTER_NAMES.join('|')})`;
export const FILTER_SET = `(?:none|${FILTER}(?:\\.${FILTER})*)`;
const LANGUAGE = `(?:${[...EXTENSIONS.values()].join('|')})`;
const MARK = '\\.(?:approved|received)';

/** Matches the name of anything that the runner keeps under `approved/`. */
export const KEPT_FILE = new RegExp(
  `(?:\\.(?:${FILTER_SET}|[^./]+\\.[^./]+\\.results)${MARK}\\.txt|\\.[^./]+${MARK}\\.${LANGUAGE}|\\.baseline(?:\\.received)?\\.txt)$`,
);

const NORMALIZED_SUFFIX = new RegExp(`${MARK}\\.${LANGUAGE}$`);

export function pathFrom(root: string, file: string): string {
  return relative(root, file).replaceAll(sep, '/');
}

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/(?<!\$)\{([a-z]+)\}/g, (whole, key) => (Object.hasOwn(values, key) ? values[key]! : whole));
}

/** A fixture's path below its suite's folder. It depends on no other fixture, so adding one moves no golden. */
export function shortName(fixture: string): string {
  return fixture.replace(/^(?:\.\.\/)*(?:fixtures\/)?/, '');
}

export function suiteFolder(root: string, suite: Suite): string {
  return join(root, GOLDEN_FOLDER, suite.name ?? '');
}

export function isInPlace(suite: Suite): boolean {
  return suite.goldenPath?.startsWith('{fixture}') ?? false;
}

export function filteredFile(root: string, suite: Suite, fixture: string, filterSet: string): string {
  const name = shortName(fixture);
  const filters = filterSet.replaceAll(',', '.');
  if (suite.goldenPath === undefined) return join(suiteFolder(root, suite), `${name}.${filters}.approved.txt`);
  return join(root, fill(suite.goldenPath, { fixture, name, filters, suite: suite.name ?? '' }));
}

export const normalizedFile = (stem: string, language: string) => `${stem}.approved.${EXTENSIONS.get(language)}`;
export const resultsFile = (stem: string, launch: string) => `${stem}.${launch}.results.approved.txt`;
export const baselineFile = (stem: string) => `${stem}.baseline.txt`;

/** The same for a golden and its twin, and for a normalized golden in any language, which only a build can tell. */
export function claimOf(file: string): string {
  return file.replace(NORMALIZED_SUFFIX, '.normalized').replace(/\.(?:approved|received)(?=\.\w+$)/, '');
}

/** The fixed folder that a golden path template starts with. */
export function templateFolder(root: string, suite: Suite, template: string): string {
  return resolve(root, dirname(`${fill(template, { suite: suite.name ?? '' }).split('{')[0]}x`));
}

/** Matches the paths that a template gives, and their twins. The group `fixture` is there if the template has it. */
export function templateMatcher(suite: Suite, template: string): RegExp {
  const fixed = fill(template, { suite: suite.name ?? '' }).replace(/^\/|\/(?=\/)/g, '');
  const source = fixed
    .replace(/[$()*+.?[\\\]^|]/g, '\\$&')
    .replace(/(\\\.approved)?(\\\.\w+)$/, '(?:$1|\\.received)$2');
  return new RegExp(`^${fill(source, { fixture: '(?<fixture>.+?)', name: '.+?', filters: FILTER_SET })}$`);
}
