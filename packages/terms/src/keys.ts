import type { Condition, Kind, Part, Term } from './term.js';
import { TripleTable } from './triple-table.js';

// Negative, so that neither is taken for a term's id.
const CONDITION = -1;
const SHIFT = -2;

/** Numbers descriptions of terms: equal descriptions get equal keys. A key is extended a pair of integers at a time. */
export class Keys {
  private readonly table = new TripleTable();
  private readonly words = new Map<string | bigint, number>();
  private count = 0;

  of(kind: Kind, width: number, args: readonly Term[], name: string): number {
    let key = this.extend(-this.word(kind), width, name === '' ? 0 : this.word(name));
    for (let index = 0; index < args.length; index += 2) {
      key = this.extend(key, args[index]!.id, index + 1 < args.length ? args[index + 1]!.id : 0);
    }
    return key;
  }

  withConditions(start: number, conditions: readonly Condition[]): number {
    let key = start;
    for (const { id } of conditions) key = this.extend(key, CONDITION, id);
    return key;
  }

  withParts(start: number, constant: bigint, parts: readonly Part[]): number {
    let key = start;
    for (const { atom, shift, factor } of parts) {
      if (shift !== 0) key = this.extend(key, SHIFT, shift);
      key = this.extend(key, atom.id, this.word(factor));
    }
    return constant === 0n ? key : this.extend(key, 0, this.word(constant));
  }

  private word(value: string | bigint): number {
    let number = this.words.get(value);
    if (number === undefined) {
      number = this.words.size + 1;
      this.words.set(value, number);
    }
    return number;
  }

  private extend(key: number, a: number, b: number): number {
    const known = this.table.get(key, a, b);
    if (known !== -1) return known;
    this.table.add(key, a, b, this.count);
    return this.count++;
  }
}
