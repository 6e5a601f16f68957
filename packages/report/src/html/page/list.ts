// The list of functions, with its search and filters.

import { groupBy, grouped, runsOf } from '@asmgold/base';
import type { Page, PageEntry, Status } from '../model.js';
import { addressOf, hashOf } from './address.js';
import { element, setPressed, span } from './dom.js';

const STATUSES: Status[] = [
  'differs',
  'unknown',
  'changed',
  'removed',
  'added',
  'rounding',
  'tested',
  'proved',
  'equivalent',
  'renamed',
  'identical',
  'outside',
];
const HIDDEN_AT_FIRST: Status[] = ['identical', 'outside'];

const OUTSIDE_LABEL = 'outside functions';

export class FunctionList {
  readonly element: HTMLElement;
  readonly search = element('input', { type: 'search', placeholder: 'Find a function', ariaLabel: 'Find a function' });
  /** In the order of their number keys. */
  readonly filters: HTMLButtonElement[];
  /** The entries that the search finds, or else those that pass the filters. */
  listed: PageEntry[] = [];

  private readonly filterGroup: HTMLElement;
  /** On a narrow screen the list is folded behind this. */
  private readonly opener = element('button', { className: 'opener', ariaExpanded: 'false' }, ['Functions']);
  private readonly hidden: Set<Status>;
  private readonly links: HTMLAnchorElement[];
  private readonly sections: { section: HTMLElement; run: PageEntry[] }[];
  private selected: HTMLElement | undefined;

  constructor(
    private readonly page: Page,
    private readonly on: { open(entry: PageEntry): void; filter(): void; search(): void },
  ) {
    const { entries } = page;
    const byStatus = groupBy(entries, ({ status }) => status);
    const byGroup = groupBy(entries, ({ group }) => group);
    const present = STATUSES.filter((status) => byStatus.has(status));
    const hasMore = present.some((status) => !HIDDEN_AT_FIRST.includes(status));
    this.hidden = new Set(hasMore ? HIDDEN_AT_FIRST : byStatus.has('outside') ? ['identical'] : []);

    this.links = entries.map((entry) => this.link(entry, byGroup.get(entry.id)?.length));
    this.sections = this.sectionsByFile();
    this.filters = present.map((status) => this.filter(status, byStatus.get(status)!.length));
    this.filterGroup = element('div', { className: 'filters', role: 'group', ariaLabel: 'What to list' }, this.filters);
    this.opener.onclick = () => this.unfold(this.opener.ariaExpanded === 'false');
    this.search.oninput = () => {
      this.refresh();
      on.search();
    };
    const list = element(
      'div',
      { className: 'list' },
      this.sections.map(({ section }) => section),
    );
    this.element = element('nav', { ariaLabel: 'Functions' }, [this.opener, this.search, this.filterGroup, list]);
    this.refresh();
  }

  unfold(open: boolean): void {
    this.opener.ariaExpanded = String(open);
  }

  /** The listed entry that stands for this one. */
  standIn(entry: PageEntry): PageEntry {
    return this.links[entry.id]!.hidden ? this.page.entries[entry.group ?? entry.id]! : entry;
  }

  select(entry: PageEntry | undefined): void {
    // Only the selected link is a tab stop; the arrow keys reach the others.
    const hadFocus = document.activeElement === this.selected;
    if (this.selected) Object.assign(this.selected, { ariaCurrent: null, tabIndex: -1 });
    this.selected = entry && Object.assign(this.links[this.standIn(entry).id]!, { ariaCurrent: 'true', tabIndex: 0 });
    this.selected?.scrollIntoView({ block: 'nearest' });
    if (hadFocus) this.selected?.focus();
  }

  /** A file is named again wherever the order comes back to it, and has its notes the first time. */
  private sectionsByFile(): FunctionList['sections'] {
    const noted = new Set<number>();
    return runsOf(this.page.entries, ({ file }) => file).map((run) => {
      const { file } = run[0]!;
      const { name, title, notes } = this.page.files[file]!;
      const remarks = noted.has(file) ? [] : notes.map((note) => element('p', {}, [note]));
      noted.add(file);
      const links = element(
        'div',
        {},
        run.map(({ id }) => this.links[id]),
      );
      return { run, section: element('section', {}, [element('h2', { title }, [name]), ...remarks, links]) };
    });
  }

  private link(entry: PageEntry, groupSize: number | undefined): HTMLAnchorElement {
    const { name, shortName, status, stat } = entry;
    const href = hashOf(addressOf(this.page, entry));
    const link = element('a', { href, className: status, title: name, tabIndex: -1 }, [
      span('title', shortName),
      groupSize !== undefined && span('count', `×${groupSize}`),
      span('stat', stat && entry.verdict && status !== entry.verdict ? `${status} ${stat}` : stat || status),
    ]);
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.unfold(false);
      this.on.open(entry);
    };
    return link;
  }

  private filter(status: Status, count: number): HTMLButtonElement {
    const label = status === 'outside' ? [OUTSIDE_LABEL] : [`${status} `, span('count', grouped(count))];
    const button = element('button', { className: status }, label);
    setPressed(button, !this.hidden.has(status));
    button.onclick = () => {
      if (!this.hidden.delete(status)) this.hidden.add(status);
      setPressed(button, !this.hidden.has(status));
      this.search.value = '';
      this.refresh();
      this.on.filter();
    };
    return button;
  }

  private refresh(): void {
    const { entries } = this.page;
    const wanted = this.search.value.trim().toLowerCase();
    this.listed = entries.filter(({ id, group = id, name, symbol, status }) =>
      wanted === '' ? group === id && !this.hidden.has(status) : `${name} ${symbol}`.toLowerCase().includes(wanted),
    );
    const shown = new Set(this.listed);
    for (const entry of entries) this.links[entry.id]!.hidden = !shown.has(entry);
    for (const { section, run } of this.sections) section.hidden = !run.some((entry) => shown.has(entry));
    this.filterGroup.classList.toggle('overruled', wanted !== '');
  }
}
