/** 32 well-mixed bits of two integers. */
export function hash(a: number, b: number): number {
  let x = Math.imul(a ^ (a >>> 16), 0x21f0aaad) ^ Math.imul(b, 0x9e3779b1);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  x = Math.imul(x ^ (x >>> 13), 0x85ebca6b);
  return x ^ (x >>> 16);
}

/** `hash(a, b)`, `hash(a, b + 1)` and so on. It is spelled out, as a call for each takes longer than the hash. */
export function hashEach(a: number, b: number, into: Int32Array, count: number): void {
  const mixed = Math.imul(a ^ (a >>> 16), 0x21f0aaad);
  for (let at = 0, next = b | 0; at < count; at++, next = (next + 1) | 0) {
    let x = mixed ^ Math.imul(next, 0x9e3779b1);
    x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
    x = Math.imul(x ^ (x >>> 13), 0x85ebca6b);
    into[at] = x ^ (x >>> 16);
  }
}

/** From 0 up to 1, which is left out. */
export const fractionOf = (bits: number): number => (bits >>> 0) / 2 ** 32;

export function shuffled<T>(items: readonly T[], seed: number): T[] {
  const order = [...items];
  for (let last = order.length - 1; last > 0; last--) {
    const other = (hash(seed, last) >>> 0) % (last + 1);
    [order[last], order[other]] = [order[other]!, order[last]!];
  }
  return order;
}
