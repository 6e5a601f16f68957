// Builds two states of a git repository, each as its own files say, in copies of them.
import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { type Both, both, groupBy, InputError, SIDES, type Side } from '@asmgold/base';
import { type Plan, planComparison } from '../compare/plan.js';
import { changedPairs, type GitOptions, rangeOf } from '../compare/revisions.js';
import type { ShardResult } from '../compare/shards.js';
import { foldersAbove } from '../files.js';
import { listFiles } from '../git/changes.js';
import { exportRevision, exportStaged, exportWorkTree } from '../git/export.js';
import { git, workTreeRoot } from '../git/run.js';
import { compileSides, type ScrubbedBuild } from './compare-builds.js';
import type { BuildOptions } from './compile.js';
import { COMPILE_COMMANDS, findCompileCommands } from './compile-commands.js';
import { configure } from './configure.js';
import { Stage } from './stage.js';

export interface GitBuildOptions extends GitOptions, Omit<BuildOptions, 'onStatus'> {}

/** A folder of sources, and what says how to build them. */
export interface Project {
  folder: string;
  /** Its config file. With none, the builds are guessed from its files and from `database`. */
  config?: string;
  database?: string;
}

/** Reads configs, which are the runner's to know. */
export interface Planner {
  configName: string;
  nearestConfig(folder: string): string | undefined;
  /** The paths of the compile_commands.json files that a config needs. */
  databases(project: Project): string[];
  builds(project: Project): ScrubbedBuild[];
}

const CMAKE_INPUT = /^CMakeLists\.txt$|\.cmake$/;

/** The folder, from `root`, of the nearest config at or above `cwd`. With none, that of the outermost CMake project. */
function projectFolder(root: string, cwd: string, configName: string): string {
  const folders = foldersAbove(cwd).filter((folder) => !relative(root, folder).startsWith('..'));
  const holds = (name: string) => (folder: string) => existsSync(join(folder, name));
  return relative(root, folders.find(holds(configName)) ?? folders.findLast(holds('CMakeLists.txt')) ?? root);
}

/** A revision from before the config was committed takes that of the working tree. */
function projectOnStage(stage: Stage, root: string, folder: string, configName: string): Project {
  const [staged, working] = [join(stage.sources, folder), join(root, folder)];
  const config = [staged, working].map((each) => join(each, configName)).find(existsSync);
  if (config) return { folder: staged, config };
  const found = existsSync(working) ? findCompileCommands(working) : undefined;
  const byDefault = existsSync(join(staged, 'CMakeLists.txt')) ? join('build', COMPILE_COMMANDS) : undefined;
  const database = found ? relative(working, found) : byDefault;
  return { folder: staged, database: database && join(staged, database) };
}

/** Compiles, and gives a function that compares. */
export async function compileRevisions(options: GitBuildOptions, planner: Planner): Promise<() => ShardResult> {
  const range = rangeOf(options);
  const root = workTreeRoot(options.cwd);
  const folder = projectFolder(
    root,
    resolve(root, git(['rev-parse', '--show-prefix'], { cwd: options.cwd })),
    planner.configName,
  );
  const ids = { old: range.base, new: range.tip };
  const labels = both((side) =>
    ids[side] ? `at ${ids[side].slice(0, 10)}` : `in the ${options.staged ? 'index' : 'working tree'}`,
  );

  return Stage.with(options.cache, async (stage) => {
    const onEachSide = <T>(work: (side: Side) => T): Both<T> =>
      both((side) => {
        stage.show(side);
        return work(side);
      });
    const projects = onEachSide((side) => {
      options.onStatus?.(`copying the files ${labels[side]}`);
      if (ids[side]) exportRevision(root, ids[side], stage.sources);
      else (options.staged ? exportStaged : exportWorkTree)(root, stage.sources);
      return projectOnStage(stage, root, folder, planner.configName);
    });

    const wanted = onEachSide((side) =>
      projects[side].config ? planner.databases(projects[side]) : (projects[side].database ?? []),
    );
    const needs = SIDES.flatMap((side) =>
      [wanted[side]].flat().map((file) => ({ side, path: relative(stage.sources, file) })),
    );
    let hasOwnFlags = true;
    for (const [path, group] of groupBy(needs, ({ path }) => path)) {
      if (path.startsWith('..') || resolve(path) === path) {
        throw new InputError(`--build needs "compileCommands" to be inside the repository, where a link to it will do`);
      }
      const sides = group.map(({ side }) => side);
      if (!(await configure({ root, path, project: folder }, stage, { sides, labels }, options))) hasOwnFlags = false;
    }

    const builds = onEachSide((side) => {
      const all = existsSync(projects[side].folder) ? planner.builds(projects[side]) : [];
      if (!options.paths?.length) return all;
      const chosen = new Set(listFiles(range, side, options).map(({ path }) => join(stage.sources, path)));
      return all.filter(({ source }) => chosen.has(source));
    });
    if (builds.old.length + builds.new.length === 0) {
      const place = options.paths?.length ? ` under ${options.paths.join(', ')}` : '';
      throw new InputError(`there is nothing to build${place}: a suite needs "build" or "compileCommands"`);
    }

    function rest(read: Set<string>): Plan {
      const { pairs, skipped } = planComparison(changedPairs(range, options), options);
      const wasRead = (file: string) =>
        read.has(join(stage.sources, file)) ||
        basename(file) === planner.configName ||
        (needs.length > 0 && hasOwnFlags && CMAKE_INPUT.test(basename(file)));
      return { pairs, skipped: skipped.filter(({ file }) => !wasRead(file)) };
    }
    return compileSides({ builds, labels, show: (side) => stage.show(side), rest }, options);
  });
}
