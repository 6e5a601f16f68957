const FIRST_CAPACITY = 256;
const LARGE = 1 << 18;

/**
 * A map from three small integers to a fourth. A `Map` would need a string or a boxed number for each
 * key, and making those took a third of a proof's time.
 */
export class TripleTable {
  /** Four cells an entry: the key, then the value plus one, which is 0 in an empty entry. */
  private cells = new Int32Array(4 * FIRST_CAPACITY);
  private size = 0;

  /** −1 where there is none. */
  get(a: number, b: number, c: number): number {
    return this.cells[this.find(a, b, c) + 3]! - 1;
  }

  /** The key must be new. */
  add(a: number, b: number, c: number, value: number): void {
    if (++this.size * 8 > this.cells.length) this.grow();
    this.put(a, b, c, value + 1);
  }

  private put(a: number, b: number, c: number, stored: number): void {
    const { cells } = this;
    const at = this.find(a, b, c);
    cells[at] = a;
    cells[at + 1] = b;
    cells[at + 2] = c;
    cells[at + 3] = stored;
  }

  private find(a: number, b: number, c: number): number {
    const { cells } = this;
    const last = cells.length - 4;
    const hash = Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b) ^ c, 0x9e3779b1);
    let at = ((hash ^ (hash >>> 15)) << 2) & last;
    while (cells[at + 3] !== 0 && (cells[at] !== a || cells[at + 1] !== b || cells[at + 2] !== c)) at = (at + 4) & last;
    return at;
  }

  private grow(): void {
    const old = this.cells;
    // Most tables are small, and for them moving the entries costs more than the room does.
    this.cells = new Int32Array(old.length * (old.length < LARGE ? 4 : 2));
    for (let at = 0; at < old.length; at += 4) {
      if (old[at + 3] !== 0) this.put(old[at]!, old[at + 1]!, old[at + 2]!, old[at + 3]!);
    }
  }
}
