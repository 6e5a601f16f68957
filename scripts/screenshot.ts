// Makes docs/images/report.png: the html report on the showcase fixtures.
import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { CHROMIUM } from './chromium.js';

const PAIR = ['clang-19/showcase.ptx', 'edited/showcase.ptx'];

if (!CHROMIUM) throw new Error('no chromium on the PATH');
const diff = spawnSync(process.execPath, ['../../dist/cli.js', 'diff', ...PAIR, '--format', 'html'], {
  cwd: 'fixtures/ptx',
  encoding: 'utf8',
});
if (diff.status !== 1) throw new Error(`the diff found no change: ${diff.stderr}`);

const browser = await chromium.launch({ executablePath: CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1200, height: 560 }, deviceScaleFactor: 1.25 });
await page.setContent(diff.stdout);
await page.locator('.plus .register').first().hover();
await page.screenshot({ path: 'docs/images/report.png' });
await browser.close();
