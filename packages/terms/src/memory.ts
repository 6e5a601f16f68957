// Memory is a value: a store makes a new state from the old one, and a load is a term over a state.
// Each writable space has its own chain of states, so accesses to different spaces never meet.
//
//   st [p], x;  st [p+4], y      store(store(m, p, x), p + 4, y)
//   ld [p]                       x, as the load passes the store beside it and meets its own
//   ld [p+8]                     load(m, p + 8), the same term as before the stores
//   ld [q]                       a load of the last state, since q may be anything
import { type Alternative, alternativesOf, choose } from './choices.js';
import type { Graph } from './graph.js';
import { signed } from './numbers.js';
import { affine } from './sums.js';
import type { Term } from './term.js';

export interface Access {
  /** As written, but `shared` for `shared::cta`, and `generic` where none is. */
  space: string;
  /** Cache operators and their kin, sorted. */
  qualifiers: string;
  bytes: number;
  address: Term;
  /** The state of each space that the address may lie in. */
  states: readonly Term[];
}

/** An access, with its address split into a constant and the rest. */
export interface Place extends Access {
  base: Term;
  offset: number;
}

interface Extent {
  space: string;
  bytes: number;
  align: number;
}

/** How many stores a load looks past. */
const LOOK_BACK = 256;
/** Farther apart than this, two addresses could meet again where the hardware drops their high bits. */
const NEAR = 2 ** 22;

export class Memory {
  private readonly places = new Map<Term, Place>();
  private readonly variables = new Map<Term, Extent>();

  constructor(private readonly graph: Graph) {}

  /** Says that the bytes from `address` belong to one variable and to no other. */
  declare(address: Term, extent: Extent): void {
    this.variables.set(address, extent);
  }

  /** The addresses of those that have been declared. */
  variablesIn(space: string): Term[] {
    this.graph.budget.spend(this.variables.size);
    return [...this.variables].flatMap(([address, extent]) => (extent.space === space ? address : []));
  }

  accessOf(term: Term): Place | undefined {
    return this.places.get(term);
  }

  /** The lanes that a store writes. */
  valuesOf(store: Term): readonly Term[] {
    return store.args.slice(this.places.get(store)!.states.length + 1);
  }

  /** `isForwarded` when the value is one that was just stored there. */
  load(access: Access): { value: Term; isForwarded: boolean } {
    const place = this.locate(access);
    for (let passed = 0; passed < LOOK_BACK; passed++) {
      const store = this.lastStore(place);
      if (store === undefined) break;
      const stored = this.places.get(store)!;
      if (stored.address === place.address && stored.bytes === place.bytes && place.qualifiers === '') {
        const values = this.valuesOf(store);
        const value = values.length === 1 ? values[0]! : this.graph.apply('concat', place.bytes * 8, values);
        return { value, isForwarded: true };
      }
      if (!this.areApart(place, stored)) break;
      place.states = stored.states;
    }
    return { value: this.intern('load', place.bytes * 8, place, []), isForwarded: false };
  }

  /** The same value as a choice, where the load reads a choice of states. */
  loadByCases(load: Term): Term | undefined {
    const place = this.places.get(load)!;
    const choice = place.states.find(({ kind }) => kind === 'choice');
    if (choice === undefined) return undefined;
    const cases = alternativesOf(choice).map(([condition, state]): Alternative => {
      const states = place.states.map((each) => (each === choice ? state : each));
      return [condition, this.load({ ...place, states }).value];
    });
    return choose(this.graph, cases);
  }

  store(access: Access, values: readonly Term[], states = access.states): Term {
    const place = this.locate(access);
    place.states = states;
    return this.intern('store', 0, place, values);
  }

  /** True of a load that cannot fault. */
  isInBounds(load: Term): boolean {
    const place = this.places.get(load)!;
    const { base, offset, bytes } = place;
    return this.liesInVariable(place) && offset % bytes === 0 && this.variables.get(base)!.align >= bytes;
  }

  /** The same state as `store`, with the store to the place of `like` made last. Absent unless it can pass those between. */
  withLast(store: Term, like: Term): Term | undefined {
    const wanted = this.places.get(like)!;
    const passed: Term[] = [];
    let found: Term | undefined = store;
    while (found !== undefined && this.places.get(found)!.address !== wanted.address) {
      if (!this.areApart(wanted, this.places.get(found)!)) return undefined;
      this.graph.budget.spend();
      passed.push(found);
      found = this.lastStore(this.places.get(found)!);
    }
    if (found === undefined || found === store) return found;
    const moved = this.places.get(found)!;
    if (!passed.every((each) => this.areApart(moved, this.places.get(each)!))) return undefined;
    let { states } = moved;
    for (const each of [...passed.reverse(), found]) {
      const state = this.store(this.places.get(each)!, this.valuesOf(each), states);
      states = states.map(() => state);
    }
    return states[0];
  }

  locate({ space, qualifiers, bytes, address, states }: Access): Place {
    const offset = Number(signed(address.width, address.constant));
    const base = offset === 0 ? address : affine(this.graph, address.width, address, 1n, -address.constant);
    return { space, qualifiers, bytes, address, states, base, offset };
  }

  private lastStore({ states, space }: Access): Term | undefined {
    const state = states[0];
    const isStore = state?.kind === 'store' && states.every((each) => each === state);
    return isStore && this.places.get(state)!.space === space ? state : undefined;
  }

  private liesInVariable({ base, offset, bytes, space }: Place): boolean {
    const variable = this.variables.get(base);
    return variable?.space === space && offset >= 0 && offset + bytes <= variable.bytes;
  }

  private areApart(a: Place, b: Place): boolean {
    if (a.base !== b.base) return this.liesInVariable(a) && this.liesInVariable(b);
    if (Math.abs(a.offset) > NEAR || Math.abs(b.offset) > NEAR) return false;
    return a.offset + a.bytes <= b.offset || b.offset + b.bytes <= a.offset;
  }

  private intern(kind: 'load' | 'store', width: number, place: Place, values: readonly Term[]): Term {
    const name = `${place.space} ${place.bytes} ${place.qualifiers}`;
    const term = this.graph.term(kind, width, place.states.concat([place.address], values), { name });
    this.places.set(term, place);
    return term;
  }
}
