export class OutOfMemory extends Error {}

/** About what the engine spends on the objects around one piece. */
const OVERHEAD = 128;
const LARGEST_CHUNK = 2 ** 22;

/** Hands out zeroed words, cut from chunks that grow, so that a tiny launch allocates little and a large one seldom. */
export class Pool {
  private used = 0;
  private chunk = new ArrayBuffer(0);
  private at = 0;
  /** By the logarithm of their length. */
  private readonly spare: Int32Array[][] = [];

  constructor(private readonly limit: number) {}

  charge(bytes: number): void {
    this.used += bytes;
    if (this.used > this.limit) throw new OutOfMemory();
  }

  /** `length` is a power of two. */
  take(length: number): Int32Array {
    const spare = this.spare[Math.clz32(length)]?.pop();
    if (spare) return spare.fill(0);
    this.charge(4 * length + OVERHEAD);
    if (this.at + 4 * length > this.chunk.byteLength) {
      this.chunk = new ArrayBuffer(Math.min(Math.max(2 * this.chunk.byteLength, 2 ** 15), LARGEST_CHUNK));
      this.at = 0;
    }
    this.at += 4 * length;
    return new Int32Array(this.chunk, this.at - 4 * length, length);
  }

  giveBack(words: Int32Array | undefined): void {
    if (words === undefined) return;
    this.spare[Math.clz32(words.length)] ??= [];
    this.spare[Math.clz32(words.length)]!.push(words);
  }
}
