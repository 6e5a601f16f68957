// What a project compiles, for a comparison that needs no goldens.
import { resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import { loadProject, type ProjectOptions } from './config/load.js';
import type { Suite } from './config/schema.js';
import { withOutput } from './suite/builds.js';
import { findCases } from './suite/cases.js';

export interface PlannedBuild extends Pick<Suite, 'timeoutSeconds' | 'scrub'> {
  /** That of its case. */
  name: string;
  source: string;
  directory: string;
  /** With no `{output}` among them, it prints the assembly. */
  words: string[];
}

/** The files that `plannedBuilds` reads, which a build system may have yet to write. */
export function compilationDatabases(options: ProjectOptions): string[] {
  const { root, suites } = loadProject(options);
  return [...new Set(suites.flatMap(({ compileCommands }) => (compileCommands ? resolve(root, compileCommands) : [])))];
}

export function plannedBuilds(options: ProjectOptions): PlannedBuild[] {
  const project = loadProject(options);
  const suites = project.suites.filter(({ build, compileCommands }) => build ?? compileCommands);
  return findCases({ ...project, suites }).cases.map(({ name, root, fixture, build, fault, suite }) => {
    if (!build) throw new InputError(fault!, { file: fixture });
    return {
      name,
      source: resolve(root, fixture),
      directory: build.directory,
      words: withOutput(build, '{output}'),
      timeoutSeconds: suite.timeoutSeconds,
      scrub: suite.scrub,
    };
  });
}
