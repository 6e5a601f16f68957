// The pane that shows one function.

import { grouped } from '@asmgold/base';
import type { Fact } from '../../fact.js';
import type { Lines, Page, PageEntry, PageHunk, Status } from '../model.js';
import { type Address, addressOf, hashOf, linkTo } from './address.js';
import { type Child, element, span } from './dom.js';
import { hunksView } from './hunks.js';
import { outputsView } from './outputs.js';

const WHY_NO_LINES: Partial<Record<Status, string>> = {
  identical: 'The text is the same on both sides.',
  renamed: 'Only names, spelling or comments differ.',
  equivalent: 'Proved to have the same effects. This says nothing about speed.',
};

export interface View {
  raw: boolean;
  narrow: boolean;
  /** What stands at the end of the heading. */
  controls: HTMLElement;
  showRaw(): void;
}

const showsRaw = (entry: PageEntry, raw: boolean) => (raw || entry.status === 'outside') && entry.raw !== undefined;

export const hunksIn = (entry: PageEntry, raw: boolean): PageHunk[] =>
  showsRaw(entry, raw) ? entry.raw! : entry.hunks;

function holds(hunks: PageHunk[], at: Lines): boolean {
  const has = (side: keyof Lines) => !at[side] || hunks.some(({ rows }) => rows.some((row) => row[side] === at[side]));
  return has('oldLine') && has('newLine');
}

/** A statement that only uses a changed result is in no de-noised hunk, so its link leads to the raw view. */
function fact(page: Page, entry: PageEntry, { text, code, at, leads }: Fact, view: View): HTMLElement {
  const raw = at && [view.raw, !view.raw].find((raw) => holds(hunksIn(entry, raw), at));
  const href = hashOf({ ...addressOf(page, entry), raw, at });
  const words = raw === undefined ? text : element('a', { href }, [text]);
  const className = leads ? `leads ${entry.status}` : '';
  return element('li', { className }, [words, code && ' ', code && element('code', {}, [code])]);
}

function rules({ rules }: PageEntry): Child {
  const terms = rules.flatMap(([name, meaning]) => [element('dt', {}, [name]), element('dd', {}, [meaning])]);
  return rules.length > 0 && element('div', {}, ['The proof saw through:', element('dl', {}, terms)]);
}

function repeats(page: Page, entry: PageEntry): Child {
  const others = page.entries.filter((it) => it.group !== undefined && it.group === entry.group && it !== entry);
  const links = others.map((other) =>
    linkTo(page, other, other.shortName + (other.file === entry.file ? '' : ` in ${page.files[other.file]!.name}`)),
  );
  const summary = element('summary', {}, [`The same change in ${grouped(others.length)} more`]);
  const list = element('p', { className: 'links' }, links);
  return others.length > 0 && element('details', { open: others.length <= 6 }, [summary, list]);
}

function whyNoLines(page: Page, { status, file, causes }: PageEntry): Child[] {
  const found = page.entries.filter((other) => other.file === file && causes.includes(other.symbol));
  const links = found.map((cause) => linkTo(page, cause));
  return links.length > 0 ? ['The lines are shown at the cause:', ...links] : [WHY_NO_LINES[status]];
}

function lines(page: Page, entry: PageEntry, view: View): Child[] {
  const hunks = hunksIn(entry, view.raw);
  if (hunks.length === 0) {
    const offer = Boolean(entry.raw?.length) && element('button', { onclick: view.showRaw }, ['Show the raw diff']);
    return [element('div', { className: 'empty' }, [element('p', {}, whyNoLines(page, entry)), offer])];
  }
  const raw = showsRaw(entry, view.raw);
  const split = !view.narrow && entry.status !== 'added' && entry.status !== 'removed';
  const sides = [span('', 'Old'), span('', raw ? 'New' : 'New, in the old names')];
  return [split && element('div', { className: 'sides' }, sides), hunksView(hunks, { raw, split })];
}

export function detail(page: Page, entry: PageEntry, view: View): HTMLElement {
  const { name, shortName, symbol, verdict, status, kind } = entry;
  const badge = verdict && span(`badge ${status}`, `${verdict} ${kind}${status === verdict ? '' : `: ${status}`}`);
  const title = element('h2', { title: name }, [badge, ' ', element('code', {}, [shortName])]);
  const facts = entry.facts.map((each) => fact(page, entry, each, view));
  const fullNames = [...new Set([name, symbol])].filter((each) => each !== shortName);
  const about = element('div', { className: 'about' }, [
    ...fullNames.map((each) => element('p', { className: 'symbol' }, [each])),
    facts.length > 0 && element('ul', {}, facts),
    entry.outputs && outputsView(entry.outputs),
    rules(entry),
    repeats(page, entry),
  ]);
  const heading = element('div', { className: 'heading' }, [title, view.controls]);
  return element('article', {}, [heading, about, ...lines(page, entry, view)]);
}

/** For an address that this report lacks. */
export function notFound(page: Page, { file, name }: Address): HTMLElement {
  if (name === '') return element('p', { className: 'empty' }, ['No function to show.']);
  const namesakes = page.entries.filter(({ symbol }) => symbol === name);
  const links = namesakes.map((entry) => linkTo(page, entry, page.files[entry.file]!.path));
  return element('div', { className: 'empty', role: 'alert' }, [
    element('p', {}, ['This report has no ', element('code', {}, [name]), file && ` in ${file}`, '.']),
    links.length > 0 && element('p', {}, ['It has one in', ...links]),
  ]);
}
