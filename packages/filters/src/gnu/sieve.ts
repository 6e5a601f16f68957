import { append } from '@asmgold/base';

/**
 * Tells whether a line of a text may hold a symbol, quickly for lines asked about in order. Most hold only registers,
 * and a native search for the names' first two characters passes over those faster than reading their words.
 */
export class Sieve {
  private readonly pattern: RegExp;
  private searchStart = 0;
  private matchEnd = 0;

  /** Each opening is `first << 7 | second`, where 0 stands for no second. */
  constructor(
    private readonly text: string,
    openings: Iterable<number>,
  ) {
    const seconds = new Map<number, number[]>();
    for (const opening of openings) append(seconds, opening >> 7, opening & 127);
    // No character of a name is special within brackets.
    const anyOf = (codes: number[]) => (codes.includes(0) ? '' : `[${String.fromCharCode(...codes)}]`);
    const choices = [...seconds].map(([first, next]) => anyOf([first]) + anyOf(next));
    this.pattern = new RegExp(choices.join('|') || '[]', 'g');
  }

  passes(start: number, end: number): boolean {
    if (this.matchEnd <= start || start < this.searchStart) {
      this.searchStart = start;
      this.pattern.lastIndex = start;
      this.matchEnd = this.pattern.test(this.text) ? this.pattern.lastIndex : this.text.length;
    }
    return this.matchEnd <= end;
  }
}
