// What a project compiles, for a comparison that needs no goldens.
import { dirname, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import type { Planner, Project } from '@asmgold/host/build';
import { findSuites } from './config/init.js';
import { CONFIG_NAME, loadProject, nearestConfig } from './config/load.js';
import type { Suite } from './config/schema.js';
import { withOutput } from './suite/builds.js';
import { findCases } from './suite/cases.js';
import { findFixtures, NoFixturesError } from './suite/fixtures.js';
import { scrubbed } from './suite/produce.js';

function buildingSuites({ folder, config, database }: Project): Suite[] {
  const guessed = config ? undefined : findSuites(folder, database).suites;
  if (guessed?.length === 0) return [];
  const { suites } = loadProject({ cwd: folder, config: config ?? { suites: guessed! } });
  return suites.flatMap((suite) =>
    suite.build || suite.compileCommands ? { ...suite, expect: [], launches: [] } : [],
  );
}

/** The suite without the patterns that match nothing in `root`. */
function narrowed(suite: Suite, root: string): Suite {
  const exclusions = suite.fixtures.filter((pattern) => pattern.startsWith('!'));
  function matches(pattern: string): boolean {
    try {
      findFixtures(root, { ...suite, fixtures: [pattern, ...exclusions] }, new Map());
      return true;
    } catch (error) {
      if (error instanceof NoFixturesError) return false;
      throw error;
    }
  }
  return { ...suite, fixtures: suite.fixtures.filter(matches) };
}

export const planner: Planner = {
  configName: CONFIG_NAME,
  nearestConfig,
  databases: (project) => [
    ...new Set(
      buildingSuites(project).flatMap(({ compileCommands }) =>
        compileCommands ? resolve(project.folder, compileCommands) : [],
      ),
    ),
  ],
  builds(project) {
    const root = project.folder;
    // A config from another revision may name sources that this one lacks or does not compile.
    const isBorrowed = project.config !== undefined && dirname(project.config) !== root;
    const suites = buildingSuites(project).map((suite) => (isBorrowed ? narrowed(suite, root) : suite));
    return findCases({ root, suites, configured: true }).cases.flatMap(({ name, fixture, build, fault, suite }) => {
      if (!build && isBorrowed) return [];
      if (!build) throw new InputError(fault!, { file: fixture });
      return {
        name,
        source: resolve(root, fixture),
        directory: build.directory,
        words: withOutput(build, '{output}'),
        timeoutSeconds: suite.timeoutSeconds,
        edit: suite.scrub.length > 0 ? (assembly: string) => scrubbed(assembly, suite) : undefined,
      };
    });
  },
};
