// The list of functions, with its filters.

import { groupBy, grouped } from '@asmgold/base';
import type { ItemVerdict } from '@asmgold/diff';
import type { Page, PageEntry } from '../model.js';
import { element, setPressed, span } from './dom.js';

const VERDICTS: ItemVerdict[] = ['changed', 'removed', 'added', 'equivalent', 'renamed', 'identical'];

export interface FunctionList {
  element: HTMLElement;
  search: HTMLInputElement;
  /** The verdict filters, in the order of their number keys. */
  filters: HTMLButtonElement[];
  /** The entries that pass the filters. */
  visible(): PageEntry[];
  select(entry: PageEntry): void;
}

export function functionList({ entries, files }: Page, onFilter: () => void): FunctionList {
  const byVerdict = groupBy(entries, ({ verdict }) => verdict);
  const byGroup = groupBy(entries, ({ group }) => group);
  const byFile = groupBy(entries, ({ file }) => file);
  const hidden = new Set<ItemVerdict | undefined>(byVerdict.size > 1 ? ['identical'] : []);

  const links = entries.map(({ id, name, shortName, verdict, stat, group }) =>
    element('a', { href: `#${id}`, className: verdict ?? 'outside', title: name, tabIndex: -1 }, [
      span('title', shortName),
      group === id && span('count', `×${byGroup.get(id)!.length}`),
      span('stat', stat || verdict),
    ]),
  );
  const sections = files.map(({ title, notes }, index) =>
    element('section', {}, [
      element('h2', {}, [title]),
      ...notes.map((note) => element('p', {}, [note])),
      element(
        'div',
        {},
        byFile.get(index)?.map(({ id }) => links[id]),
      ),
    ]),
  );

  const search = element('input', { type: 'search', placeholder: 'Find a function', ariaLabel: 'Find a function' });
  const visible = () => {
    const wanted = search.value.trim().toLowerCase();
    const matches = ({ id, group = id, name, symbol, file }: PageEntry) =>
      wanted === '' ? group === id : `${name} ${symbol} ${files[file]!.title}`.toLowerCase().includes(wanted);
    return entries.filter((entry) => !hidden.has(entry.verdict) && matches(entry));
  };
  const applyFilters = () => {
    const shown = new Set(visible());
    for (const entry of entries) links[entry.id]!.hidden = !shown.has(entry);
    sections.forEach((section, index) => {
      section.hidden = files.length > 1 && byFile.get(index)?.some((entry) => shown.has(entry)) === false;
    });
  };
  const refilter = () => {
    applyFilters();
    onFilter();
  };
  search.oninput = refilter;

  const filters = VERDICTS.filter((verdict) => byVerdict.has(verdict)).map((verdict) => {
    const count = span('count', grouped(byVerdict.get(verdict)!.length));
    const button = element('button', { className: verdict }, [`${verdict} `, count]);
    setPressed(button, !hidden.has(verdict));
    button.onclick = () => {
      if (!hidden.delete(verdict)) hidden.add(verdict);
      setPressed(button, !hidden.has(verdict));
      refilter();
    };
    return button;
  });
  applyFilters();

  let selected: HTMLElement | undefined;
  const select = ({ id, group = id }: PageEntry) => {
    // Only the selected link is a tab stop; the arrow keys reach the others.
    if (selected) Object.assign(selected, { ariaCurrent: null, tabIndex: -1 });
    const hadFocus = document.activeElement === selected;
    selected = Object.assign(links[links[id]!.hidden ? group : id]!, { ariaCurrent: 'true', tabIndex: 0 });
    selected.scrollIntoView({ block: 'nearest' });
    if (hadFocus) selected.focus();
  };

  const parts = [
    search,
    element('div', { className: 'filters', role: 'group', ariaLabel: 'Verdicts to list' }, filters),
    element('div', { className: 'list' }, sections),
  ];
  return { element: element('nav', { ariaLabel: 'Functions' }, parts), search, filters, visible, select };
}
