// Where the reader is in the open function.
import { SIDES } from '@asmgold/base';
import type { Lines } from '../model.js';

export const NARROW = matchMedia('(width < 800px)');

/** A statement, and how far below the heading it is shown. */
export interface Place {
  at: Lines;
  offset: number;
}

const topOf = (each: Element) => each.getBoundingClientRect().top;

/** The last of some elements, in the order of the page, that starts at or above `y`; -1 if none does. */
function lastAbove(elements: NodeListOf<Element>, y: number): number {
  let low = 0;
  for (let high = elements.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (topOf(elements[middle]!) <= y + 1) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class Viewport {
  /**
   * Where the reader was last sent. The page cannot always scroll that far, and a view may lack the statement, so this
   * counts for more than the scroll position until the reader scrolls.
   */
  private sent: { scrollTop: number; hunk?: number; place?: Place } | undefined;

  constructor(private readonly pane: HTMLElement) {}

  get scroller(): HTMLElement {
    return NARROW.matches ? document.documentElement : this.pane;
  }

  get hunks(): NodeListOf<HTMLElement> {
    return this.pane.querySelectorAll('.hunk');
  }

  /** The index of the hunk that is being read; -1 above the first. */
  get hunk(): number {
    return this.stillSent?.hunk ?? lastAbove(this.hunks, this.readingTop);
  }

  /** Absent while the reader is still above the code. */
  get place(): Place | undefined {
    if (this.stillSent?.place) return this.stillSent.place;
    if (this.hunk === -1) return undefined;
    const lines = this.lines;
    const line = lines[lastAbove(lines, this.readingTop - 2) + 1] ?? lines[lines.length - 1]!;
    const [oldLine, newLine] = SIDES.map((side) => Number(line.dataset[side]) || undefined);
    return { at: { oldLine, newLine }, offset: topOf(line) - this.readingTop };
  }

  /** Whether the reader is further down in the hunk than its title. */
  get isInsideHunk(): boolean {
    const hunk = this.hunks[this.hunk];
    return hunk !== undefined && topOf(hunk) < this.readingTop - 1;
  }

  toTop(): void {
    this.sent = undefined;
    this.scroller.scrollTop = NARROW.matches ? Math.min(this.scroller.scrollTop, this.pane.offsetTop) : 0;
  }

  toHunk(index: number): void {
    this.bring(this.hunks[index]!, 0, { hunk: index });
  }

  /** Goes to the statement, or to the nearest that the view has. */
  toPlace(place: Place): HTMLElement | undefined {
    const side = place.at.oldLine ? 'old' : 'new';
    const distance = (line: HTMLElement) => Math.abs(Number(line.dataset[side] ?? Infinity) - place.at[`${side}Line`]!);
    let nearest: HTMLElement | undefined;
    for (const line of this.lines) if (!nearest || distance(line) < distance(nearest)) nearest = line;
    if (nearest) this.bring(nearest, place.offset, { place, hunk: [...this.hunks].indexOf(nearest.closest('.hunk')!) });
    else this.sent = { scrollTop: this.scroller.scrollTop, place };
    return nearest;
  }

  private get lines(): NodeListOf<HTMLElement> {
    return this.pane.querySelectorAll('.line');
  }

  private get stillSent() {
    return this.sent?.scrollTop === this.scroller.scrollTop ? this.sent : undefined;
  }

  /** Just under the heading, once that has stuck to the top. */
  private get readingTop(): number {
    const heading = this.pane.querySelector<HTMLElement>('.heading');
    return (NARROW.matches ? 0 : topOf(this.pane)) + (heading?.offsetHeight ?? 0);
  }

  private bring(target: HTMLElement, offset: number, sent: { hunk: number; place?: Place }): void {
    this.scroller.scrollTop += topOf(target) - this.readingTop - offset;
    this.sent = { ...sent, scrollTop: this.scroller.scrollTop };
  }
}
