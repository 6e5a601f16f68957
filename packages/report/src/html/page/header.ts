import { counted } from '@asmgold/base';
import type { Churn, Page } from '../model.js';
import { element, span } from './dom.js';

const MEANINGS: [keyof Churn, string][] = [
  ['review', 'to review'],
  ['incidental', 'of churn beside changes'],
  ['equivalent', 'in equivalent code'],
  ['renamed', 'in renamed code'],
];

function churnBar(churn: Churn): HTMLElement | undefined {
  const parts = MEANINGS.filter(([part]) => churn[part] > 0);
  const total = parts.reduce((sum, [part]) => sum + churn[part], 0);
  if (total === 0) return undefined;
  // Rounded down, so that 100% means that nothing is left to review.
  const percent = Math.floor((1000 * (total - churn.review)) / total) / 10;
  const shares = parts.map(([part]) => {
    const share = span(part);
    share.style.flexGrow = String(churn[part]);
    return share;
  });
  return element('figure', { className: 'churn' }, [
    element('div', { className: 'bar', ariaHidden: 'true' }, shares),
    element('figcaption', {}, [
      element('span', {}, [element('b', {}, [`${percent}% churn`]), ` in a raw diff of ${counted(total, 'line')}`]),
      ...parts.map(([part, meaning]) => span(`key ${part}`, `${counted(churn[part], 'line')} ${meaning}`)),
    ]),
  ]);
}

export function header({ summary, churn, files }: Page, controls: HTMLElement[]): HTMLElement {
  const errors = files.map(({ error }) => error && element('p', { className: 'error', role: 'alert' }, [error]));
  return element('header', {}, [
    element('h1', {}, [summary]),
    element('div', { className: 'controls' }, controls),
    churnBar(churn),
    errors.some(Boolean) && element('div', { className: 'errors' }, errors),
  ]);
}
