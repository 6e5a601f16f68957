/** `12,345`. Not `toLocaleString`, whose first call loads locale data for longer than a small diff takes. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 kernel`, `2 kernels`, `3 aliases` */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : /(?:s|ch)$/.test(noun) ? 'es' : 's'}`;
}

/** `a, b and c`, or past `most` entries `a, b and 7 more`. */
export function listed(entries: readonly string[], most = Infinity): string {
  const shown = entries.length > most ? [...entries.slice(0, most), `${grouped(entries.length - most)} more`] : entries;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}
