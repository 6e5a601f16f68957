import type { Item } from '../view.js';
import { reference, remark } from './tokens.js';

/** What is never emitted, where compilers put any variable, and Mach-O's pools, whose entries the linker merges. */
const HAS_NO_ORDER = /^(?:llvm\.metadata|\.(?:(?:ro|r)?data|bss))$|_literals\b/;

/**
 * An IR's variables are laid out in the order of the text, and a program may walk any section that it names as one array.
 * `sectionsOf` gives the names that a variable has for its section.
 */
export function noteSectionOrder(items: Item[], sectionsOf: (item: Item, index: number) => string[]): void {
  const lastIn = new Map<string, Item>();
  for (const [index, item] of items.entries()) {
    if (item.kind !== 'variable') continue;
    for (const section of new Set(sectionsOf(item, index))) {
      if (HAS_NO_ORDER.test(section)) continue;
      const previous = lastIn.get(section);
      previous?.body.push(remark(previous.lines[1], 'runs on into', reference(item.name)));
      lastIn.set(section, item);
    }
  }
}
