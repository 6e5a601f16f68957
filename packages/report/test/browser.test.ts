import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM } from '../../../scripts/chromium.js';
import { scratchFolder } from '../../../test/support/cli.js';
import { renderDiff } from '../src/index.js';
import { added, behaving, changed, file, hunk, item, result, rounding, unreadable } from './results.js';

const renumbered = [hunk(['-add.rn.f32 %f2, %f1, %f1;', '-ret;', '+add.rz.f32 %f1, %f7, %f7;', '+ret;'])];
const sample = result(
  file([
    item('copy', 'renamed', { raw: renumbered }),
    item('untouched', 'identical', { raw: [] }),
    { ...rounding('_Z5scaleIfEvPT_'), raw: renumbered },
    { ...rounding('_Z5scaleIdEvPT_', 'f64'), raw: renumbered },
  ]),
);

const moves = (from, count) => Array.from({ length: count }, (_, index) => ` mov.u32 %r${from + index}, 0;`);
/** A hunk at every hundredth line, in a function whose raw diff shows all its lines. */
const edited = (name, count) =>
  item(name, 'changed', {
    reasons: [{ kind: 'code', detail: 'a value differs', oldLine: 650, newLine: 650 }],
    hunks: Array.from({ length: count }, (_, nth) => 100 * (nth + 1)).map((start) =>
      hunk(
        [...moves(start, 3), `-add.s32 %r1, %r1, «${count}»;`, '+add.s32 %r1, %r1, «0»;', ...moves(start + 4, 9)],
        [],
        start,
      ),
    ),
    raw: [hunk(moves(1, 100 * count + 20), [], 1)],
  });
const long = result(file([edited('first', 12), edited('second', 3), edited('third', 2)]));

/** The page and the driver each hear of a new address some time after it is set. */
const soon = (read) => expect.poll(read, { timeout: 60_000 });

describe.skipIf(!CHROMIUM)('the html report in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    // An animated scroll colours whichever lines its frames happen to pass.
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-smooth-scrolling'] });
  });
  afterAll(() => browser.close());

  /** Every test also holds that the page loads nothing, throws nothing and keeps to its own security policy. */
  async function open(diff, { hash = '', ...options } = {}) {
    const folder = scratchFolder({ 'report.html': await renderDiff(diff, 'html') });
    const url = pathToFileURL(join(folder, 'report.html')).href;
    const page = await browser.newPage(options);
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => complaints.push(message.text()));
    page.on('request', (request) => request.url().split('#')[0] !== url && complaints.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(url + hash);
    const texts = (selector) => page.locator(`${selector} >> visible=true`).allTextContents();
    /** The old number of the first line that is wholly in sight under the heading. */
    const firstLine = () =>
      page.evaluate(() => {
        const { bottom } = document.querySelector('.heading').getBoundingClientRect();
        const lines = [...document.querySelectorAll('.line')];
        return Number(lines.find((line) => line.getBoundingClientRect().top >= bottom - 2).dataset.old);
      });
    const position = () => page.textContent('.position');
    return { page, texts, firstLine, position, shown: () => page.textContent('article h2') };
  }

  test('opens on the worst change, filters the list and switches to the raw diff', async () => {
    const { page, texts, shown } = await open(sample);
    expect(await shown()).toBe('changed kernel scale<float>');
    expect(await texts('.list .title')).toEqual(['scale<float>', 'copy']);
    expect(await texts('.list .count')).toEqual(['×2']);
    expect(await texts('mark')).toEqual(['.rn', '.rz']);
    expect(await page.textContent('figcaption')).toContain('66.6% churn in a raw diff of 12 lines');
    const [before, after] = [await page.locator('.minus').boundingBox(), await page.locator('.plus').boundingBox()];
    expect([after.y, after.x > before.x]).toEqual([before.y, true]);

    await page.hover('.minus [data-name="%f1"]');
    expect(await texts('.hovered')).toEqual(Array(6).fill('%f1'));
    await page.click('button:text-is("Raw")');
    expect(await texts('.plus mark')).toEqual(['.rz', '%f1', '%f7', '%f7']);
    await page.hover('.minus [data-name="old %f1"]');
    expect(await texts('.hovered')).toEqual(['%f1', '%f1']);

    await page.click('.filters .identical');
    await page.click('.filters .changed');
    expect(await texts('.list .title')).toEqual(['copy', 'untouched']);
    expect(await shown()).toBe('renamed kernel copy');
  });

  test('works from the keyboard, and keeps its place in the address', async () => {
    const { page, texts, shown } = await open(sample, { colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(20, 23, 28)');
    await page.keyboard.press('t');
    expect(await background()).toBe('rgb(255, 255, 255)');

    await page.keyboard.type('j');
    expect(await texts('.empty p')).toEqual(['Only names, spelling or comments differ.']);
    await page.keyboard.type('r');
    expect(await texts('.plus')).toHaveLength(2);
    await page.keyboard.type('k/double\n');
    expect(await shown()).toBe('changed kernel scale<double>');
    await page.reload();
    expect(await shown()).toBe('changed kernel scale<double>');
    await page.keyboard.type('j');
    expect(await shown()).toBe('renamed kernel copy');
  });

  test('stays on its statement when the view changes, and comes back to it exactly', async () => {
    const { page, firstLine } = await open(long);
    await page.keyboard.type('nnnnnn');
    expect(await firstLine()).toBe(600);
    await page.keyboard.type('r');
    expect(await firstLine()).toBe(600);
    // The de-noised view lacks this statement.
    await page.locator('[data-old="790"]').evaluate((line) => {
      line.closest('main').scrollTop +=
        line.getBoundingClientRect().top - document.querySelector('.heading').getBoundingClientRect().bottom;
    });
    await page.click('button:text-is("De-noised")');
    expect(await firstLine()).toBe(800);
    await page.keyboard.type('r');
    expect(await firstLine()).toBe(790);
  });

  test('goes back one function at a time, to where the reader was', async () => {
    const { page, shown, firstLine } = await open(long);
    await page.keyboard.type('nnnj/third\n');
    expect(await shown()).toBe('changed kernel third');
    await page.goBack();
    await soon(shown).toBe('changed kernel second');
    await page.goBack();
    await soon(shown).toBe('changed kernel first');
    expect(await firstLine()).toBe(300);
  });

  test('addresses a function by file and name, and says when it has none such', async () => {
    const { page, shown, texts } = await open(long, { hash: '#file=b.ptx&name=third' });
    expect(await shown()).toBe('changed kernel third');
    await page.keyboard.type('k');
    await soon(() => new URL(page.url()).hash).toBe('#file=b.ptx&name=second');
    const alerts = () => texts('[role=alert] p');
    await page.goto(page.url().replace('b.ptx', 'gone.ptx'));
    await soon(alerts).toEqual(['This report has no second in gone.ptx.', 'It has one inb.ptx']);
    await page.goto(page.url().replace(/#.*/, '#16'));
    await soon(alerts).toEqual(['This report has no 16.']);
  });

  test('visits every hunk in both directions, and says which it is', async () => {
    const { page, position } = await open(long);
    expect(await position()).toBe('function 1 of 3, 12 hunks');
    await page.keyboard.type('n'.repeat(12));
    expect(await position()).toBe('function 1 of 3, hunk 12 of 12');
    await page.keyboard.type('nn');
    expect(await position()).toBe('function 2 of 3, hunk 2 of 3');
    await page.keyboard.type('pp');
    expect(await position()).toBe('function 1 of 3, hunk 12 of 12');
    await page.keyboard.type('p');
    expect(await position()).toBe('function 1 of 3, hunk 11 of 12');
  });

  test('pages the code after a click in the list, under a heading that stays', async () => {
    const { page } = await open(long);
    await page.click('.list a');
    const { y } = await page.locator('.heading').boundingBox();
    await page.keyboard.press('PageDown');
    await page.waitForFunction(() => document.querySelector('main').scrollTop > 300);
    expect((await page.locator('.heading').boundingBox()).y).toBe(y);
  });

  test('links the reason to its statement, in the view that has it', async () => {
    const { page, texts } = await open(long);
    await page.click('.about a');
    await page.waitForSelector('.target');
    expect(await texts('.target code')).toEqual(['mov.u32 %r650, 0;', 'mov.u32 %r650, 0;']);
    expect(await texts('.switch [aria-pressed=true]')).toEqual(['Raw']);
    expect((await page.locator('.target').boundingBox()).y).toBeLessThan(400);
  });

  test('finds a function that a filter hides, by its name alone', async () => {
    const { page, texts, shown } = await open(sample);
    await page.keyboard.type('/b.ptx');
    expect(await texts('.list .title')).toEqual([]);
    await page.keyboard.press('Escape');
    await page.keyboard.type('/untou\n');
    expect(await shown()).toBe('identical kernel untouched');
  });

  test('is one column on a phone, with the list folded away', async () => {
    const { page, shown, firstLine } = await open(long, { viewport: { width: 390, height: 800 } });
    const [minus, plus] = await Promise.all(['.minus', '.plus'].map((it) => page.locator(it).first().boundingBox()));
    expect([minus.width, plus.x, plus.y > minus.y]).toEqual([390, minus.x, true]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    for (const _ of 'four') await page.click('[aria-label="Next hunk"]');
    expect([await firstLine(), (await page.locator('.heading').boundingBox()).y]).toEqual([400, 0]);
    expect(await page.isVisible('.list')).toBe(false);
    await page.click('.opener');
    await page.click('.list a:has-text("third")');
    await soon(shown).toBe('changed kernel third');
    expect(await page.isVisible('.list')).toBe(false);
  });

  test('opens on a witness, with its launch and a picture of where the output differs', async () => {
    const { page, texts, shown } = await open(result(file([behaving('same', 'tested'), behaving('bug', 'differs')])));
    expect(await shown()).toBe('changed kernel: differs bug');
    expect(await texts('.filters button')).toEqual(['differs 1', 'tested 1']);
    expect(await texts('.about li')).toContain('launch: k<<<1, 32>>>(out)');
    expect(await texts('.outputs figcaption')).toEqual(['out: 9 of 32 f32 elements differ, by up to 0.5 of the value']);
    const bars = await page.$$eval('.bars span', (all) =>
      all.map((it) => [it.title, it.style.getPropertyValue('--height')]),
    );
    expect(bars.slice(1)).toEqual([
      ['out[8 to 15]: the same', '0%'],
      ['out[16 to 23]: off by 0.5 of the value', '96%'],
      ['out[24 to 31]: off by 1.0e-4 of the value', '50%'],
    ]);
  });

  test('gives an added kernel the whole pane', async () => {
    const { page } = await open(result(file([added('fresh', 3)])));
    const [pane, side] = [await page.locator('main').boundingBox(), await page.locator('.plus').first().boundingBox()];
    expect(side.width).toBe(pane.width);
  });

  test.each([
    ['old', '.rn'],
    ['new', '.rz'],
  ])('copies only the %s side when a selection starts there', async (side, rounding) => {
    const { page } = await open(sample);
    const [from, to] = await Promise.all([0, 1].map((nth) => page.locator(`.${side} code`).nth(nth).boundingBox()));
    await page.mouse.move(from.x + 1, from.y + 8);
    await page.mouse.down();
    await page.mouse.move(to.x + to.width - 2, to.y + 8, { steps: 3 });
    await page.mouse.up();
    const selected = await page.evaluate(() => getSelection().toString());
    expect(selected.split('\n').filter(Boolean)).toEqual([
      'ld.global.f32 %f1, [%rd1];',
      `add${rounding}.f32 %f2, %f1, %f1;`,
    ]);
  });

  test('explains rules, and hides churn outside functions until asked', async () => {
    const diff = result(
      file([item('k', 'equivalent', { rules: ['bit fields'], raw: renumbered })], { raw: renumbered }),
    );
    const { page, texts } = await open(diff);
    expect(await texts('dl > *')).toEqual(['bit fields', 'Shifts and masks against bfe, bfi and prmt']);
    expect(await texts('.key')).toEqual(['4 lines in equivalent code', '4 lines in renamed code']);
    expect(await texts('.list .title')).toEqual(['k']);
    await page.click('.filters .outside');
    expect(await texts('.list .title')).toEqual(['k', 'Outside functions']);
  });

  test("lets the browser's Find reach any line of a huge function, and colours only what is read", async () => {
    const { page } = await open(result(file([added('huge', 8000)])));
    expect(await page.evaluate(() => window.find('%r7777, 7777'))).toBe(true);
    await page.keyboard.press('End');
    await page.waitForSelector('[data-name="%r7999"]');
    expect(await page.locator('[data-name="%r5000"]').count()).toBe(0);
  });

  test('shows hostile text as text, and an unreadable file at the top', async () => {
    const evil = '</script><img src=x onerror="console.log(1)">';
    const diff = result(file([changed(evil, [`+${evil}`], [evil])], { new: evil, notes: [evil] }), unreadable());
    const { page, texts } = await open(diff);
    expect(await texts('.symbol')).toEqual([evil]);
    expect(await texts('.plus code')).toEqual([evil]);
    expect(await page.locator('img').count()).toBe(0);
    expect(await texts('header .error')).toEqual(['b.ptx:3:1: expected a statement']);
  });
});
