// What `check`, `approve` and `review` share: choosing the cases, and summing up.
import { join, sep } from 'node:path';
import { counted } from '@asmgold/base';
import { loadProject, type Project, type ProjectOptions } from './config/load.js';
import { type CaseResult, type RunResult, runStatus } from './result.js';
import { type Case, resultsFiles } from './suite/cases.js';
import { NoFixturesError } from './suite/fixtures.js';
import { pathFrom } from './suite/layout.js';
import { makePlan, type Plan } from './suite/plan.js';
import type { RunOptions } from './suite/run.js';
import { type Shard, selectByPatterns, selectShard } from './suite/select.js';
import type { WriteOptions } from './suite/settle.js';
import type { PendingCase } from './test-code/settle.js';

export interface SessionOptions extends ProjectOptions, RunOptions {
  /** Paths, parts of case names, or globs. By default, every case. */
  patterns?: string[];
}

export interface Session {
  project: Project;
  cases: Case[];
  pending: PendingCase[];
  writing: WriteOptions;
  finish: (cases: CaseResult[], pruned?: string[]) => RunResult;
}

const UPGRADE = '`asmgold approve` brings them up to date';

function planFor(project: Project, hasPending: boolean): Plan {
  try {
    return makePlan(project);
  } catch (error) {
    if (!(error instanceof NoFixturesError) || project.configured) throw error;
    // A project may keep goldens from test code alone.
    if (hasPending) return { cases: [], orphans: [], warnings: [] };
    throw new NoFixturesError(`${error.message}; \`asmgold init\` writes a config for files kept elsewhere`);
  }
}

export function openSession(
  options: SessionOptions & { shard?: Shard; dryRun?: boolean },
  findPending?: (root: string) => PendingCase[],
): Session {
  const { patterns = [], shard, cwd, dryRun = false } = options;
  const project = loadProject(options);
  const { root } = project;
  const pending = findPending?.(root) ?? [];
  const plan = planFor(project, pending.length > 0);
  const chosen = selectShard(selectByPatterns([...plan.cases, ...pending], patterns, root, cwd), shard);
  const orphans = patterns.length > 0 || shard ? [] : plan.orphans.map(({ file }) => pathFrom(root, file));
  const { warnings } = plan;
  const cases = chosen.filter((item): item is Case => !('pending' in item));
  const unrun = options.run === false ? cases.flatMap(resultsFiles).length : 0;
  if (unrun > 0) warnings.push(`${counted(unrun, 'golden')} of results went unchecked, since nothing was run`);
  // The store works with absolute paths, which would only make messages longer.
  const shorten = (message: string) => message.replaceAll(join(root, sep), '');
  return {
    project,
    cases,
    pending: chosen.filter((item) => 'pending' in item),
    writing: { ...options, warn: (message) => warnings.push(shorten(message)) },
    finish(results, pruned = []) {
      const cases = results.map((each) => ({ ...each, error: each.error && shorten(each.error) }));
      const due = cases.filter(({ upgrade }) => upgrade === 'due').length;
      if (due > 0) warnings.push(`${counted(due, 'case')} passed on older goldens, which hold less; ${UPGRADE}`);
      return { schema: 1, status: runStatus(cases), root, cases, orphans, pruned, warnings, dryRun };
    },
  };
}
