// A function's hunks, side by side or in one column.
import { SIDES, type Side } from '@asmgold/base';
import type { PageHunk, PageRow } from '../model.js';
import { type Child, element, span } from './dom.js';
import { type Pair, sideBySide, withTokenEdits } from './sides.js';
import { tokenize } from './tokens.js';

// Every line is in the document from the start, so that the browser's own search finds it. In a long function, a batch
// of lines is laid out and coloured only when it comes near the screen.
const LONG_FUNCTION = 1000;
const BATCH = 100;

const MARK_CLASSES = { ' ': 'same', '-': 'minus', '+': 'plus' };

interface Layout {
  raw: boolean;
  split: boolean;
}

function coloured({ text, edits = [] }: PageRow, namespace: string): Child[] {
  let end = 0;
  return tokenize(text).map((token) => {
    end += token.text.length;
    const edited = edits.some(([from, to]) => from < end && to > end - token.text.length);
    if (token.kind === 'plain' && !edited) return token.text;
    const made = element(edited ? 'mark' : 'span', { className: token.kind }, [token.text]);
    if (token.kind === 'register' || token.kind === 'name') made.dataset.name = namespace + token.text;
    return made;
  });
}

function cell(row: PageRow | undefined, side: Side, { raw }: Layout, inColour: boolean): HTMLElement {
  if (!row) return element('div', { className: `side ${side} absent` });
  // The de-noised view prints both sides in the old names; in the raw view one name may mean two registers.
  const tokens = inColour ? coloured(row, raw ? `${side} ` : '') : [row.text];
  const code = element('code', {}, [...tokens, row.note !== undefined && span('note', row.note)]);
  const made = element('div', { className: `side ${side} ${MARK_CLASSES[row.mark]}` }, [code]);
  made.dataset.line = String(row[`${side}Line`] ?? '');
  return made;
}

function line(pair: Pair, layout: Layout, inColour: boolean): HTMLElement {
  const shown = layout.raw && inColour ? withTokenEdits(pair) : pair;
  const sides = layout.split ? SIDES : ([pair.old ? 'old' : 'new'] as const);
  const cells = sides.map((side) => cell(shown[side], side, layout, inColour));
  const made = element('div', { className: 'line' }, cells);
  for (const side of SIDES) {
    const number = pair[side]?.[`${side}Line`];
    if (number !== undefined) made.dataset[side] = String(number);
  }
  return made;
}

const inOneColumn = (rows: PageRow[]): Pair[] =>
  rows.map((row) => ({ old: row.mark === '+' ? undefined : row, new: row.mark === '-' ? undefined : row }));

function batch(pairs: Pair[], layout: Layout, isLazy: boolean): HTMLElement {
  const lines = (inColour: boolean) => pairs.map((pair) => line(pair, layout, inColour));
  const made = element('div', { className: isLazy ? 'lazy' : '' }, lines(!isLazy));
  made.style.setProperty('--lines', String(pairs.length));
  let isColoured = !isLazy;
  made.addEventListener('contentvisibilityautostatechange', (event) => {
    if (isColoured || (event as ContentVisibilityAutoStateChangeEvent).skipped) return;
    isColoured = true;
    // The lines themselves stay, since the reader's place is one of them.
    lines(true).forEach((fresh, index) => void made.children[index]!.replaceChildren(...fresh.children));
  });
  return made;
}

export function hunksView(hunks: PageHunk[], layout: Layout): HTMLElement {
  let linesAbove = 0;
  const sections = hunks.map(({ title, rows, feeds }) => {
    const pairs = layout.split ? sideBySide(rows) : inOneColumn(rows);
    const section = element('section', { className: 'hunk' }, [
      element('h3', {}, [feeds && span('feeds', 'leads to the difference'), title]),
    ]);
    for (let start = 0; start < pairs.length; start += BATCH) {
      section.append(batch(pairs.slice(start, start + BATCH), layout, linesAbove + start >= LONG_FUNCTION));
    }
    linesAbove += pairs.length;
    return section;
  });
  const view = element('div', { className: layout.split ? 'hunks split' : 'hunks' }, sections);
  // A selection keeps to the side on which it starts.
  view.onmousedown = ({ target }) => {
    view.dataset.selecting = SIDES.find((side) => (target as Element).closest(`.side.${side}`)) ?? '';
  };
  return view;
}

/** Lights up every use of the register or name under the pointer. A click keeps it lit. */
export function highlightNames(container: HTMLElement): void {
  const nameAt = ({ target }: Event) => (target as HTMLElement).dataset.name;
  const light = (className: string, name: string | undefined) => {
    for (const each of container.querySelectorAll(`.${className}`)) each.classList.remove(className);
    if (name === undefined) return;
    for (const each of container.querySelectorAll(`[data-name="${CSS.escape(name)}"]`)) each.classList.add(className);
  };
  container.addEventListener('mouseover', (event) => light('hovered', nameAt(event)));
  container.addEventListener('click', (event) => light('pinned', nameAt(event)));
}
