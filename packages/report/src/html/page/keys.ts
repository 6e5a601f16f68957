import { element, span } from './dom.js';
import type { FunctionList } from './list.js';

export interface Actions {
  stepFunction(step: 1 | -1): void;
  stepHunk(step: 1 | -1): void;
  switchView(): void;
  switchTheme(): void;
  /** Opens what the search found. */
  openFound(): void;
}

const PAGING = new Set(['PageDown', 'PageUp', 'Home', 'End']);

/** Listens for the keys, and gives the footer that names them. */
export function bindKeys(actions: Actions, list: FunctionList, pane: HTMLElement): HTMLElement {
  const toCode = () => pane.focus({ preventScroll: true });
  const find = () => {
    list.unfold(true);
    list.search.focus();
    list.search.select();
  };
  const openFound = () => {
    actions.openFound();
    toCode();
  };
  const anywhere = new Map<string, () => void>([
    ['j', () => actions.stepFunction(1)],
    ['k', () => actions.stepFunction(-1)],
    ['n', () => actions.stepHunk(1)],
    ['p', () => actions.stepHunk(-1)],
    ['r', actions.switchView],
    ['t', actions.switchTheme],
    ['/', find],
    ...list.filters.map((filter, index) => [String((index + 1) % 10), () => filter.click()] as const).slice(0, 10),
  ]);
  const inList = new Map([
    ['ArrowDown', () => actions.stepFunction(1)],
    ['ArrowUp', () => actions.stepFunction(-1)],
    ['Escape', toCode],
  ]);
  const whileTyping = new Map([...inList, ['Enter', openFound]]);

  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isTyping = target === list.search;
    // The browser then scrolls the code, wherever the last click left the focus.
    if (PAGING.has(key) && !isTyping) toCode();
    const action = isTyping
      ? whileTyping.get(key)
      : (anywhere.get(key) ?? (list.element.contains(target as Node) ? inList.get(key) : undefined));
    if (!action) return;
    event.preventDefault();
    action();
  });

  const hints = [
    ['j k', 'function'],
    ['n p', 'hunk'],
    ['r', 'raw'],
    ['/', 'find'],
    ['1 2 …', 'filters'],
    ['t', 'theme'],
  ].flatMap(([keys, meaning]) => [element('kbd', {}, [keys]), span('', meaning)]);
  return element('footer', {}, hints);
}
