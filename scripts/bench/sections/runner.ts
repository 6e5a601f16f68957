// The approval runner: against vitest's file snapshots on a folder in Compiler Explorer's style, against `diff` on churn, and
// against itself on a tenth of the cases. `--input` names such a folder.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { asmgold, type Bench, library, vitest } from '../bench.js';
import { emptyFolder, fromRoot, written } from '../inputs.js';

const EXPLORER_FOLDER = fromRoot('../shared/corpus/filters/compiler-explorer');

// The goldens made here are scratch files, also in CI.
process.env.CI = 'false';

/** A copy, so that neither runner can write in the original. */
async function goldenFolder(source: string | undefined): Promise<string> {
  const cwd = emptyFolder('in-place');
  cpSync(source ?? fromRoot('fixtures'), join(cwd, 'cases'), { recursive: true });
  if (source === undefined) {
    const filters = ['none', 'directives', 'directives,labels', 'directives,labels,comments', 'directives,library'];
    const suite = { fixtures: ['cases/**/*.{s,ptx}'], filters, goldenPath: '{fixture}.{filters}.json' };
    await library.approve({ cwd, config: { suites: [suite] } });
  }
  return cwd;
}

async function againstVitest(bench: Bench, source: string | undefined): Promise<void> {
  const cwd = await goldenFolder(source);
  const { suites } = library.init({ cwd }).config;
  const dialects = new Map(suites.flatMap((suite) => Object.entries(suite.dialects ?? {})));
  const hideFunctions = suites.find((suite) => suite.hideFunctions)?.hideFunctions;
  const { cases } = await library.check({ cwd });
  const rows = cases.map(({ fixture, goldens }) => ({
    fixture,
    dialect: dialects.get(fixture),
    goldens: goldens.map(({ path, filters }) => ({ path, filters })),
  }));
  written(
    'in-place/snapshots.test.mjs',
    `import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeText, filterAssembly, goldenJson, parseFilters } from '${pathToFileURL(fromRoot('dist/index.js'))}';
const hideFunctions = ${JSON.stringify(hideFunctions)};
for (const { fixture, dialect, goldens } of ${JSON.stringify(rows)}) {
  const text = decodeText(readFileSync(fixture));
  for (const { path, filters } of goldens) {
    test(path, () =>
      expect(goldenJson(filterAssembly(text, { filters: parseFilters(filters), dialect, hideFunctions }))).toMatchFileSnapshot(path));
  }
}`,
  );
  const count = rows.reduce((sum, { goldens }) => sum + goldens.length, 0);
  await bench.compare(`${count} goldens of ${source ?? 'fixtures/'}, in place, with our filters in both runners`, {
    ours: { ...asmgold('check'), cwd, statuses: [0] },
    baselines: [vitest('vitest toMatchFileSnapshot', cwd, '--update=none')],
    target: 'at most 0.33 ×',
  });
}

function smallCases(count: number) {
  const cwd = emptyFolder(`cases-${count}`);
  for (let index = 0; index < count; index++) {
    const text = `\t.globl f${index}\nf${index}:\n\ttestl %edi, %edi\n\tje .L2\n\taddl $${index}, %edi\n.L2:\n\tret\n`;
    written(`cases-${count}/fixtures/${index}.s`, text);
  }
  const run = (command: string) => ({ ...asmgold(command), name: `${command}, ${count} cases`, cwd, statuses: [0] });
  const prepare = () => rmSync(join(cwd, 'approved'), { recursive: true, force: true });
  return { approve: { ...run('approve'), prepare }, check: run('check') };
}

/** Copies of the fixtures that a switch from clang 19 to 23 only churns. */
async function againstDiff(bench: Bench): Promise<void> {
  const cwd = emptyFolder('churned');
  const source = (file: string) => ({ file, text: readFileSync(file, 'utf8') });
  const pairs = readdirSync(fromRoot('fixtures/ptx/clang-19'))
    .map((name) => ['clang-19', 'clang-23'].map((compiler) => fromRoot(`fixtures/ptx/${compiler}/${name}`)))
    .filter(([old, now]) =>
      library.isAccepted(library.diffTexts(source(old!), source(now!), { review: false }), 'equivalent'),
    );
  for (let index = 0; index < 100; index++) {
    const [old, now] = pairs[index % pairs.length]!;
    for (const folder of ['old', 'fixtures']) cpSync(old!, join(cwd, folder, `${index}.ptx`));
    cpSync(now!, join(cwd, 'new', `${index}.ptx`));
  }
  await library.approve({ cwd });
  renameSync(join(cwd, 'approved'), join(cwd, 'as-approved'));
  cpSync(join(cwd, 'new'), join(cwd, 'fixtures'), { recursive: true });
  function prepare(): void {
    rmSync(join(cwd, 'approved'), { recursive: true, force: true });
    cpSync(join(cwd, 'as-approved'), join(cwd, 'approved'), { recursive: true });
  }
  const baselines = [{ ...asmgold('diff', 'old', 'new'), name: 'diff', cwd, statuses: [0] }];
  for (const [args, status] of [
    [['check'], 1],
    [['approve', '--churn'], 0],
  ] as const) {
    const ours = { ...asmgold(...args), cwd, prepare, statuses: [status] };
    await bench.compare(`${args.join(' ')} on 100 churned files`, { ours, baselines, target: 'at most 1 ×' });
  }
}

/** A golden of results, beside running its launch alone. */
async function results(bench: Bench, length: number): Promise<void> {
  const cwd = emptyFolder('results');
  cpSync(fromRoot('fixtures/ptx/clang-19/showcase.ptx'), join(cwd, 'k.ptx'));
  const buffer = { type: 'f32', length, repeat: [0.5, -1, 3] };
  const args = [{ f32: 2 }, { buffer: 'x' }, { buffer: 'y' }, { s32: length }];
  const launch = { kernel: 'saxpy', grid: [length / 256], block: [256], args, buffers: { x: buffer, y: buffer } };
  written('results/launch.json', JSON.stringify(launch));
  const suite = { fixtures: ['k.ptx'], launches: [{ file: 'launch.json', golden: 'saxpy' }] };
  written('results/asmgold.config.json', JSON.stringify({ suites: [suite] }));
  await library.approve({ cwd });
  await bench.compare(`check with a golden of results of ${length} elements`, {
    ours: { ...asmgold('check'), cwd, statuses: [0] },
    baselines: [{ ...asmgold('run', 'k.ptx', '--launch', 'launch.json'), cwd, statuses: [0] }],
    maxRuns: 3,
  });
}

export async function run(bench: Bench): Promise<void> {
  const [input] = bench.inputs;
  await againstVitest(bench, input === undefined ? [EXPLORER_FOLDER].find(existsSync) : resolve(input));
  await againstDiff(bench);
  for (const length of [256, 1 << 22]) await results(bench, length);

  const [many, few] = [smallCases(10_000), smallCases(1_000)];
  const target = 'at most 12 ×';
  await bench.compare('approving new cases', { ours: many.approve, baselines: [few.approve], target, maxRuns: 1 });
  await bench.compare('checking them', { ours: many.check, baselines: [few.check], target });
}
