import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from 'ts-morph';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli.js';
import { importFaults } from './support/imports.js';

function projectOf(files) {
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  for (const [path, text] of Object.entries(files)) {
    if (path.endsWith('.ts')) project.createSourceFile(`/packages/${path}`, text);
    else project.getFileSystem().writeFileSync(`/packages/${path}`, text);
  }
  return project;
}

test('imports point one way, with no cycles, and only host, approve and cli use Node', () => {
  const packages = join(ROOT, 'packages');
  const paths = readdirSync(packages).flatMap((name) => [
    `${name}/package.json`,
    ...readdirSync(join(packages, name, 'src'), { recursive: true })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => `${name}/src/${path}`),
  ]);
  const project = projectOf(
    Object.fromEntries(paths.map((path) => [path, readFileSync(join(packages, path), 'utf8')])),
  );
  expect(project.getSourceFile('/packages/cli/src/main.ts')).toBeDefined();
  expect(importFaults(project)).toEqual([]);
});

const manifest = JSON.stringify({ exports: { '.': './src/index.ts' }, dependencies: { '@asmgold/base': '*' } });
const MANIFESTS = Object.fromEntries(
  ['base', 'ptx', 'ir', 'prove', 'census', 'filters', 'cli'].map((name) => [`${name}/package.json`, manifest]),
);

test.each([
  ['ptx', "import { x } from '@asmgold/ir';", 'against the order'],
  ['ptx', "import type { X } from '@asmgold/ir';", 'against the order'],
  ['ptx', "export * from '@asmgold/ir';", 'against the order'],
  ['ptx', "export const load = () => import('@asmgold/ir');", 'against the order'],
  ['filters', "import '@asmgold/ptx';", 'against the order'],
  ['prove', "import '@asmgold/census';", 'against the order'],
  ['ir', "import '@asmgold/ptx';", 'undeclared'],
  ['ptx', "import '../../ir/src/index.js';", 'another package'],
  ['ptx', "import { readFileSync } from 'node:fs';", "Node's node:fs"],
  ['ptx', "import { join } from 'path';", "Node's path"],
  ['ptx', 'export const debug = process.env.DEBUG;', "Node's process"],
  ['ptx', 'export const debug = globalThis.process.env.DEBUG;', "Node's process"],
  ['cli', "import type { B } from './b.js';", 'cycle: /packages/cli/src/a.ts > /packages/cli/src/b.ts > '],
])('in %s, `%s` is caught', (name, text, fault) => {
  const files = { ...MANIFESTS, [`${name}/src/a.ts`]: text, [`${name}/src/b.ts`]: "import './a.js';" };
  expect(importFaults(projectOf(files))).toEqual([expect.stringContaining(fault)]);
});

test.each([
  ['ptx', "import '@asmgold/base';"],
  ['ptx', 'export const run = (process, job) => process(job.process);'],
  ['cli', "import 'node:fs'; process.exit();"],
])('in %s, `%s` is allowed', (name, text) => {
  expect(importFaults(projectOf({ ...MANIFESTS, [`${name}/src/a.ts`]: text }))).toEqual([]);
});
