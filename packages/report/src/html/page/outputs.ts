// A picture of each output of a witness: a bar wherever the sides differ, as high as the difference is large.
import { counted, grouped } from '@asmgold/base';
import type { PageOutput } from '../model.js';
import { element, span } from './dom.js';

/** The scale is logarithmic, from about the last bit of a single-precision number to a wholly different value. */
const DECADES = 8;
const LOWEST_BAR = 0.08;

const roughly = (relative: number) =>
  relative < 0.001 ? relative.toExponential(1) : String(Number(relative.toPrecision(2)));

function bars({ name, start, end, bins }: PageOutput): HTMLElement[] {
  const edge = (bin: number) => start + Math.ceil((bin * (end - start)) / bins.length);
  return bins.map((relative, bin) => {
    const [first, last] = [edge(bin), edge(bin + 1) - 1];
    const title = `${name}[${first < last ? `${first} to ${last}` : first}]: ${relative === 0 ? 'the same' : `off by ${roughly(relative)} of the value`}`;
    const bar = element('span', { title });
    const height = relative === 0 ? 0 : Math.max(LOWEST_BAR, 1 + Math.log10(relative) / DECADES);
    bar.style.setProperty('--height', `${Math.round(100 * height)}%`);
    return bar;
  });
}

function figure(output: PageOutput): HTMLElement {
  const { name, type, start, end, differing, bins } = output;
  const elements = counted(end - start, `${type} element`);
  const outcome =
    differing === 0
      ? `the same in all ${elements}`
      : `${grouped(differing)} of ${elements} differ, by up to ${roughly(Math.max(...bins))} of the value`;
  const caption = element('figcaption', {}, [element('span', {}, [element('code', {}, [name]), `: ${outcome}`])]);
  if (differing === 0) return element('figure', {}, [caption]);
  return element('figure', {}, [
    caption,
    element('div', { className: 'scale', ariaHidden: 'true' }, [span('', '1'), span('', `1e-${DECADES}`)]),
    element('div', { className: 'bars', role: 'img', ariaLabel: `Where ${name} differs` }, bars(output)),
    element('div', { className: 'extent', ariaHidden: 'true' }, [span('', `[${start}]`), span('', `[${end - 1}]`)]),
  ]);
}

export const outputsView = (outputs: PageOutput[]): HTMLElement =>
  element('div', { className: 'outputs' }, outputs.map(figure));
