// The pane that shows one function.

import { grouped } from '@asmgold/base';
import type { ItemVerdict } from '@asmgold/diff';
import type { Page, PageEntry } from '../model.js';
import { type Child, element, span } from './dom.js';
import { hunksView } from './hunks.js';

const WHY_NO_LINES: Partial<Record<ItemVerdict, string>> = {
  identical: 'The text is the same on both sides.',
  renamed: 'Only names, spelling or comments differ.',
  equivalent: 'Proved to have the same effects. This says nothing about speed.',
};

export interface View {
  raw: boolean;
  scroller: HTMLElement;
  showRaw(): void;
}

const linkTo = ({ id, shortName }: PageEntry) => element('a', { href: `#${id}` }, [shortName]);

function repeats({ entries }: Page, entry: PageEntry): Child {
  const others = entries.filter((other) => other.group !== undefined && other.group === entry.group && other !== entry);
  const links = others.map(linkTo);
  const summary = element('summary', {}, [`The same change in ${grouped(others.length)} more`]);
  return others.length > 0 && element('details', { open: others.length <= 6 }, [summary, element('p', {}, links)]);
}

function whyNoLines({ entries }: Page, { verdict = 'identical', file, causes }: PageEntry): Child[] {
  const links = entries.filter((other) => other.file === file && causes.includes(other.symbol)).map(linkTo);
  return links.length > 0 ? ['The lines are shown at the cause:', ...links] : [WHY_NO_LINES[verdict]];
}

function lines(page: Page, entry: PageEntry, view: View): Child[] {
  const raw = (view.raw || entry.verdict === undefined) && entry.raw !== undefined;
  const hunks = raw ? entry.raw! : entry.hunks;
  if (hunks.length > 0) {
    const sides = [span('', 'Old'), span('', raw ? 'New' : 'New, in the old names')];
    return [element('div', { className: 'sides' }, sides), hunksView(hunks, { ...view, raw })];
  }
  const offer = Boolean(entry.raw?.length) && element('button', { onclick: view.showRaw }, ['Show the raw diff']);
  return [element('div', { className: 'empty' }, [element('p', {}, whyNoLines(page, entry)), offer])];
}

export function detail(page: Page, entry: PageEntry, view: View): HTMLElement {
  const { name, symbol, verdict, kind, facts } = entry;
  const about = element('div', { className: 'about' }, [
    element('h2', {}, [verdict && span(`badge ${verdict}`, `${verdict} ${kind}`), ' ', element('code', {}, [name])]),
    symbol !== name && element('p', { className: 'symbol' }, [symbol]),
    facts.length > 0 &&
      element(
        'ul',
        {},
        facts.map((fact) => element('li', {}, [fact])),
      ),
    repeats(page, entry),
  ]);
  return element('article', {}, [about, ...lines(page, entry, view)]);
}
