// The script of the html report: what is open, and the ways of moving on.
import { counted, grouped } from '@asmgold/base';
import type { Page, PageEntry } from '../model.js';
import { addressOf, entryAt, hashOf, parseHash } from './address.js';
import { detail, hunksIn, notFound } from './detail.js';
import { element, setPressed, span } from './dom.js';
import { header } from './header.js';
import { highlightNames } from './hunks.js';
import { bindKeys } from './keys.js';
import { FunctionList } from './list.js';
import { NARROW, type Place, Viewport } from './viewport.js';

/** How far below the heading a linked statement is shown, so that what leads up to it is seen. */
const LINKED_OFFSET = 84;

const page: Page = JSON.parse(document.getElementById('page')!.textContent);
const hasRaw = page.entries.some((entry) => entry.raw);
let raw = false;
let current: PageEntry | undefined;

const pane = element('main', { tabIndex: 0 });
const viewport = new Viewport(pane);
const denoisedButton = element('button', { onclick: () => setRaw(false) }, ['De-noised']);
const rawButton = element('button', { onclick: () => setRaw(true), disabled: !hasRaw }, ['Raw']);
const position = span('position');
const controls = element('div', { className: 'steps' }, [
  position,
  element('button', { onclick: () => stepHunk(-1), ariaLabel: 'Previous hunk' }, ['↑']),
  element('button', { onclick: () => stepHunk(1), ariaLabel: 'Next hunk' }, ['↓']),
]);
const list = new FunctionList(page, { open, filter: openListed, search: showPosition });

function showPosition(): void {
  const { hunk, hunks } = viewport;
  const nth = (noun: string, index: number, count: number) => `${noun} ${grouped(index + 1)} of ${grouped(count)}`;
  const index = current ? list.listed.indexOf(list.standIn(current)) : -1;
  const parts = [
    index !== -1 && nth('function', index, list.listed.length),
    hunks.length > 0 && (hunk === -1 ? counted(hunks.length, 'hunk') : nth('hunk', hunk, hunks.length)),
  ];
  position.textContent = parts.filter(Boolean).join(', ');
  pane.querySelector('.hunk.current')?.classList.remove('current');
  hunks[hunk]?.classList.add('current');
}

/** Gives the line at which it shows `place`. */
function show(entry: PageEntry | undefined, place?: Place): HTMLElement | undefined {
  current = entry;
  setPressed(denoisedButton, !raw);
  setPressed(rawButton, raw);
  const view = { raw, narrow: NARROW.matches, controls, showRaw: () => setRaw(true) };
  pane.replaceChildren(entry ? detail(page, entry, view) : notFound(page, parseHash(location.hash)));
  list.select(entry);
  viewport.toTop();
  const line = place && viewport.toPlace(place);
  showPosition();
  return line;
}

const hashFor = (entry: PageEntry) => hashOf({ ...addressOf(page, entry), raw });

/** Keeps the reader's place in the history, for the way back. */
const rememberPlace = () => history.replaceState(viewport.place, '');

/** Each function that is opened is one step in the history. */
function open(entry: PageEntry): void {
  if (entry !== current) {
    rememberPlace();
    history.pushState(undefined, '', hashFor(entry));
  }
  show(entry);
}

/** Opens the first of the list, unless the list has the open one. */
function openListed(): void {
  const [first] = list.listed;
  if (first && !(current && list.listed.includes(current))) open(first);
  else list.select(current);
  showPosition();
}

function showAddressed(): void {
  if (location.hash === '') {
    show(list.listed[0]);
    if (current) history.replaceState(undefined, '', hashFor(current));
    return;
  }
  const address = parseHash(location.hash);
  const linked = address.at && { at: address.at, offset: LINKED_OFFSET };
  const remembered: Place | undefined = history.state ?? undefined;
  raw = address.raw === true && hasRaw;
  const line = show(entryAt(page, address), remembered ?? linked);
  if (!remembered) line?.classList.add('target');
}

function setRaw(wanted: boolean): void {
  if (!current) return;
  const { place } = viewport;
  raw = wanted && hasRaw;
  history.replaceState(place, '', hashFor(current));
  show(current, place);
}

function neighbour(step: 1 | -1, isWanted: (entry: PageEntry) => boolean): PageEntry | undefined {
  const from = current ? list.standIn(current).id : -1;
  return step > 0
    ? list.listed.find((entry) => entry.id > from && isWanted(entry))
    : list.listed.findLast((entry) => entry.id < from && isWanted(entry));
}

function stepFunction(step: 1 | -1): void {
  const next = neighbour(step, () => true);
  if (next) open(next);
}

/** Visits every hunk of the listed functions, in either direction. */
function stepHunk(step: 1 | -1): void {
  const index = viewport.hunk + (step < 0 && viewport.isInsideHunk ? 0 : step);
  if (viewport.hunks[index]) viewport.toHunk(index);
  else {
    const next = neighbour(step, (entry) => hunksIn(entry, raw).length > 0);
    if (!next) return;
    open(next);
    viewport.toHunk(step > 0 ? 0 : viewport.hunks.length - 1);
  }
  showPosition();
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

function openFound(): void {
  list.unfold(false);
  openListed();
}

history.scrollRestoration = 'manual';
addEventListener('popstate', showAddressed);
addEventListener('scroll', showPosition, { capture: true, passive: true });
pane.addEventListener('click', ({ target }) => (target as Element).closest('a') && rememberPlace());
NARROW.addEventListener('change', () => show(current));
highlightNames(pane);

document.title = `asmgold: ${page.summary}`;
document.body.append(
  header(page, [
    element('div', { className: 'switch', role: 'group', ariaLabel: 'View' }, [denoisedButton, rawButton]),
    element('button', { onclick: switchTheme }, ['Theme']),
  ]),
  list.element,
  pane,
  bindKeys({ stepFunction, stepHunk, switchView: () => setRaw(!raw), switchTheme, openFound }, list, pane),
);
showAddressed();
pane.focus({ preventScroll: true });
