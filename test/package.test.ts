// Installs the package as users do. It is built in a copy, so other tests keep their dist/.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { COMMIT_ALL, copyCheckout, run, shell, typeCheck } from './support/checkout.js';
import { ROOT, scratchFolder } from './support/cli.js';
import { BASE, CHURNED, EDITED } from './support/kernel.js';

const INSTALL_TIMEOUT = 900_000;
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const CONSUMER = {
  'package.json': '{ "private": true }',
  'fixtures/base.ptx': BASE,
  'fixtures/churned.ptx': CHURNED,
  'edited.ptx': EDITED,
  'library.mjs': `
    import { diffPaths, renderDiff } from 'asmgold';
    const result = await diffPaths('fixtures/base.ptx', 'edited.ptx');
    console.log(result.verdict, (await renderDiff(result, 'html')).slice(0, 15).toLowerCase());`,
  'golden.cjs': `require('asmgold/verify').verify('ret', 'ret.approved.txt');`,
  'inline.cjs': "require('asmgold/verify').verifyInline('ret', ``);",
  'types.mts': `
    import { check, diffTexts, filterAssembly, type Verdict } from 'asmgold';
    export const verdict: Verdict = diffTexts(null, { file: 'a.ptx', text: '' }).verdict;
    // @ts-expect-error
    filterAssembly('', { filters: ['lables'] });
    // @ts-expect-error
    check({ config: { suites: [{ fixtures: 'one' }] } });`,
  'types.cts': `
    import { verify } from 'asmgold/verify';
    verify('', 'a.approved.ptx', { accept: 'equivalent' });
    // @ts-expect-error
    verify('', 'a.approved.ptx', { accept: 'similar' });`,
};

async function installAndUse(source) {
  const folder = scratchFolder(CONSUMER);
  await run(folder, `npm install '${source}'`);
  const asmgold = (args) => shell(folder, `node_modules/.bin/asmgold ${args}`);
  const status = async (command) => (await shell(folder, command)).status;

  expect(await asmgold('--version')).toEqual({ status: 0, output: `${version}\n` });
  expect((await asmgold('filter edited.ptx --format json')).output).toContain('"labelDefinitions"');
  expect((await asmgold('diff fixtures/base.ptx fixtures/churned.ptx')).status).toBe(0);
  expect((await asmgold('diff fixtures/base.ptx edited.ptx')).status).toBe(1);
  expect(await run(folder, 'node library.mjs')).toBe('changed <!doctype html>\n');

  expect([await status('node golden.cjs'), await status('node inline.cjs')]).toEqual([1, 1]);
  expect((await asmgold('approve')).status).toBe(0);
  expect([await status('node golden.cjs'), await status('node inline.cjs')]).toEqual([0, 0]);
  expect(await asmgold('check')).toEqual({ status: 0, output: '2 cases: 2 passed\n' });

  expect(await shell(folder, typeCheck('types.mts types.cts'))).toEqual({ status: 0, output: '' });
  return join(folder, 'node_modules/asmgold');
}

test('the tarball of a fresh clone works in an empty folder', { timeout: INSTALL_TIMEOUT }, async () => {
  const checkout = copyCheckout();
  await run(checkout, 'npm pack');
  const tarball = join(checkout, `asmgold-${version}.tgz`);
  await run(checkout, `node_modules/.bin/publint --strict '${tarball}'`);
  const installed = await installAndUse(tarball);

  const read = (file) => readFileSync(join(installed, 'dist', file), 'utf8');
  const notices = read('THIRD-PARTY-NOTICES.txt');
  const bundles = readdirSync(join(installed, 'dist')).filter((file) => /\.c?js$/.test(file));
  const code = bundles.map(read).join('\n');
  // esbuild heads each module that it bundles with its path.
  const bundled = new Set(code.match(/(?<=^\/\/ \S*node_modules\/)(@[^/]+\/)?[^/]+/gm));
  expect(bundled).toContain('commander');
  expect([...bundled].filter((name) => !notices.includes(`\n${name} `))).toEqual([]);
  expect(notices).toContain('Copyright (c) 2011 TJ Holowaychuk');
  expect(notices).toMatch(/^cpp_demangle \(MIT\).*\n=+\n\nCopyright .*\n\nPermission is hereby granted/m);
  expect(code.includes(checkout)).toBe(false);
});

test('the Action builds itself without the tools for development', { timeout: INSTALL_TIMEOUT }, async () => {
  const checkout = copyCheckout();
  const script = /name: Build asmgold\n.*?run: \|\n(.*?)\n {4}- /s.exec(
    readFileSync(join(ROOT, 'action.yml'), 'utf8'),
  )[1];
  await run(checkout, `set -e; GITHUB_ACTION_PATH=.\n${script}`);
  const installed = readdirSync(join(checkout, 'node_modules'));
  expect(installed.filter((name) => /^(typescript|turbo|vitest|ts-morph|approvals)$/.test(name))).toEqual([]);
  expect((await shell(checkout, 'node dist/action.js')).output).toMatch(/^::error title=asmgold::the "accept" input/);
});

test('the git URL works in an empty folder', { timeout: INSTALL_TIMEOUT }, async () => {
  const checkout = copyCheckout();
  await run(checkout, COMMIT_ALL);
  await installAndUse(`git+${pathToFileURL(checkout)}`);
});
