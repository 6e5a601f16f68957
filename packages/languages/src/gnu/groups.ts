import type { Chunk, Layout } from './chunks.js';
import type { Symbols } from './symbols.js';

/**
 * Puts together the chunks that name each other's inner labels, as a function does with its jump tables, its
 * cold part and its exception table. Such labels can then be renamed within one item.
 */
export function groupChunks(layout: Layout, symbols: Symbols): Chunk[][] {
  const { chunks, owners } = layout;
  const users = new Map<Chunk, Set<Chunk>>(chunks.map((chunk) => [chunk, new Set()]));
  const ties = new Map<Chunk, Set<Chunk>>(chunks.map((chunk) => [chunk, new Set()]));
  const tied = new Set<Chunk>();
  const tie = (a: Chunk, b: Chunk) => {
    ties.get(a)!.add(b);
    ties.get(b)!.add(a);
    tied.add(a).add(b);
  };
  for (const chunk of chunks) {
    const whole = owners.get(chunk.partOf ?? '');
    if (whole?.hasCode) tie(whole, chunk);
    const names = new Set(chunk.section?.pieces);
    for (const line of chunk.attributes.concat(chunk.lines)) for (const name of symbols.usedBy(line)) names.add(name);
    for (const name of names) {
      const owner = owners.get(name);
      if (!owner || owner === chunk || !symbols.isTemporary(name)) continue;
      if (owner.name === name) users.get(owner)!.add(chunk);
      else tie(owner, chunk);
    }
  }
  // Once a table is part of a function, its own label is an inner one too.
  for (const chunk of tied) for (const user of users.get(chunk)!) tie(chunk, user);

  const groupOf = new Map<Chunk, Chunk[]>();
  const groups: Chunk[][] = [];
  for (const chunk of chunks) {
    if (!groupOf.has(chunk)) {
      const group: Chunk[] = [];
      groups.push(group);
      const members = new Set([chunk]);
      for (const member of members) {
        groupOf.set(member, group);
        for (const other of ties.get(member)!) members.add(other);
      }
    }
    groupOf.get(chunk)!.push(chunk);
  }
  return groups;
}
