import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseJson, validated } from '@asmgold/base/schema';
import { readText } from '@asmgold/host/files';
import { LANGUAGES } from '@asmgold/languages';
import { type Config, configSchema, type Suite } from './schema.js';

export const CONFIG_NAME = 'asmgold.config.json';

export const ASSEMBLY_EXTENSIONS = LANGUAGES.flatMap(({ extensions }) => extensions.map((each) => each.slice(1)));

export const DEFAULT_CONFIG: Config = { suites: [{ fixtures: [`fixtures/**/*.{${ASSEMBLY_EXTENSIONS.join(',')}}`] }] };

export interface ProjectOptions {
  cwd?: string;
  /** A config, or the path of one. By default the nearest `asmgold.config.json` at or above `cwd`. */
  config?: string | Config;
}

export interface Project {
  root: string;
  suites: Suite[];
  configured: boolean;
}

export function nearestConfig(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, CONFIG_NAME))) return join(folder, CONFIG_NAME);
    if (folder === dirname(folder)) return undefined;
  }
}

const validate = (config: unknown, file: string): Suite[] => validated(configSchema, config, file).suites;

export function loadProject(options: ProjectOptions): Project {
  const cwd = resolve(options.cwd ?? '.');
  const config = options.config ?? nearestConfig(cwd) ?? DEFAULT_CONFIG;
  if (typeof config !== 'string')
    return { root: cwd, suites: validate(config, 'config'), configured: config !== DEFAULT_CONFIG };
  const file = resolve(cwd, config);
  const shown = relative(cwd, file);
  return { root: dirname(file), suites: validate(parseJson(readText(file), shown), shown), configured: true };
}
