// Holds the manual to what it shows. CONTRIBUTING.md gives the conventions.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { COMMIT_ALL, copyCheckout, run, shell, typeCheck } from './support/checkout.js';
import { ROOT, scratchFolder, writeFiles } from './support/cli.js';
import { anchors, codeBlocks, commands, outputPattern, relativeLinks } from './support/markdown.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const list = (folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name));
const blocks = (page, info) => codeBlocks(read(page)).filter((block) => block.info === info);

const PAGES = ['.', 'docs', 'fixtures', ...list('packages')].flatMap(list).filter((path) => path.endsWith('.md'));

// The real npx would build the checkout again before each command.
const npx = (cli) => `npx() { if [ "$1" = asmgold ]; then shift; node '${cli}' "$@"; else command npx --no "$@"; fi; }`;
const GUIDE = /^<!-- example: (\S+); needs: (.*) -->$/m;

test.for(PAGES.filter((page) => blocks(page, 'sh').length > 0))(
  'the commands in %s work as shown',
  async (page, { skip }) => {
    const [, example, needs] = GUIDE.exec(read(page)) ?? [];
    if (needs && (await shell(ROOT, needs)).status !== 0) skip(`needs ${needs}`);
    const folder = example ? scratchFolder() : copyCheckout({ installed: true, built: true });
    if (example) cpSync(join(ROOT, example), folder, { recursive: true });
    const preamble = `export ASMGOLD_CACHE='${scratchFolder()}'; ${npx(join(example ? ROOT : folder, 'dist/cli.js'))}`;
    await run(folder, COMMIT_ALL);
    for (const { code, line, output } of blocks(page, 'sh')) {
      let printed = '';
      for (const { command, status } of commands(code)) {
        const result = await shell(folder, `${preamble}\n${command}`);
        expect.soft(result.status, `${page}:${line}: ${command}\n${result.output.slice(0, 2000)}`).toBe(status);
        printed += result.output;
      }
      if (output !== undefined && !outputPattern(output).test(printed))
        expect.soft(printed, `the output shown after ${page}:${line}`).toBe(output);
    }
  },
);

test('the npm scripts that the pages name exist', () => {
  const named = PAGES.flatMap((page) => read(page).match(/(?<=npm run (?:-\S+ )*)\w[\w:-]*\w/g) ?? []);
  expect(named).toContain('fixtures');
  expect(Object.keys(JSON.parse(read('package.json')).scripts)).toEqual(expect.arrayContaining(named));
});

test('relative links lead to a file, and to a heading in it', () => {
  const links = PAGES.flatMap((page) => relativeLinks(read(page)).map((link) => ({ page, link })));
  const broken = links.filter(({ page, link }) => {
    const [file, anchor] = decodeURI(link).split('#');
    const target = file === '' ? page : join(dirname(page), file);
    return !existsSync(join(ROOT, target)) || (anchor && !anchors(read(target)).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(0);
  expect(broken).toEqual([]);
});

test('the TypeScript examples pass a strict check against the built package', async () => {
  const folder = copyCheckout({ installed: true, built: true });
  const examples = PAGES.flatMap((page) =>
    blocks(page, 'ts').map(({ code, line }) => [`examples/${page.replaceAll('/', '-')}-${line}.mts`, code]),
  );
  writeFiles(folder, Object.fromEntries(examples));
  const result = await shell(folder, typeCheck('examples/*.*ts', '--types node --skipLibCheck'));
  expect(result).toEqual({ status: 0, output: '' });
});

test('the examples of the library page run, and print what it shows', async () => {
  const folder = copyCheckout({ built: true });
  for (const { code, line, output = '…' } of blocks('docs/library.md', 'ts')) {
    writeFiles(folder, { 'example.mjs': transformSync(code, { loader: 'ts' }).code });
    expect.soft(await run(folder, 'node example.mjs'), `docs/library.md:${line}`).toMatch(outputPattern(output));
  }
});

test('the library page names everything that the library exports', async () => {
  const exported = Object.keys(await import(pathToFileURL(join(ROOT, 'dist/index.js')).href));
  const page = read('docs/library.md');
  expect(exported).toContain('diffTexts');
  expect(exported.filter((name) => !new RegExp(`\`(await )?${name}[\`(]`).test(page))).toEqual([]);
});

test('shown output must match line for line, except at an ellipsis', () => {
  const pattern = outputPattern('one (1)\n…\nfour\n');
  expect('one (1)\ntwo\nthree\nfour\n').toMatch(pattern);
  for (const wrong of ['one (2)\nfour\n', 'zero\none (1)\nfour\n', 'one (1)\nfour\nfive\n'])
    expect(wrong).not.toMatch(pattern);
});
