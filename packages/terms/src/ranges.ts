// What values a sum can take.
import { bitLength, mask, power, signed, trailingZeros, wrap } from './numbers.js';
import type { Part, Term } from './term.js';

/** `factor` times bits `from` to `from + length` of an atom, which are at most `max`. */
export interface Field {
  atom: Term;
  from: number;
  length: number;
  factor: bigint;
  max: bigint;
}

/** A sum as an integer, with no wrapping. */
export interface ExactForm {
  constant: bigint;
  parts: Part[];
  max: bigint;
}

/** Any term can be read as a sum. */
export function partsOf(term: Term): readonly Part[] {
  return term.kind === 'sum' || term.kind === 'constant' ? term.parts : [{ atom: term, shift: 0, factor: 1n }];
}

/** The same sum over fields that do not overlap, so that each varies freely. Factors are signed. */
export function fieldsOf(term: Term): Field[] {
  const parts = partsOf(term);
  const fields: Field[] = [];
  let weight = 0n;
  for (const [index, { atom, shift, factor }] of parts.entries()) {
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    weight = wrap(term.width, factor + (previous?.atom === atom ? weight * power(shift - previous.shift) : 0n));
    if (weight === 0n) continue;
    const atomMax = maxOf(atom);
    const top = bitLength(atomMax);
    const end = Math.min(next?.atom === atom ? next.shift : top, shift + term.width - trailingZeros(weight));
    fields.push({
      atom,
      from: shift,
      length: end - shift,
      factor: weight === power(term.width - 1) ? weight : signed(term.width, weight),
      max: end === top ? atomMax >> BigInt(shift) : mask(end - shift),
    });
  }
  return fields;
}

export function fieldParts({ atom, from, length, factor }: Omit<Field, 'max'>): Part[] {
  return [
    { atom, shift: from, factor },
    { atom, shift: from + length, factor: -factor * power(length) },
  ];
}

/** The least and the greatest total of the fields. */
export function spanOf(fields: readonly Field[]): [low: bigint, high: bigint] {
  let [low, high] = [0n, 0n];
  for (const { factor, max } of fields) {
    if (factor < 0n) low += factor * max;
    else high += factor * max;
  }
  return [low, high];
}

function withoutWrapping(term: Term, fields: Field[]): ExactForm | null {
  const [low, high] = spanOf(fields);
  const least = wrap(term.width, term.constant + low);
  const max = least + high - low;
  return max > mask(term.width) ? null : { constant: least - low, parts: fields.flatMap(fieldParts), max };
}

const exactForms = new WeakMap<Term, ExactForm | null>();

/** Null where the sum may wrap. */
export function exactForm(term: Term): ExactForm | null {
  let form = exactForms.get(term);
  if (form === undefined) {
    const fields = fieldsOf(term);
    // A single bit with a negative weight may also be a run of copies of that bit, as in a sign extension.
    const asCopies = (field: Field) =>
      field.max === 1n ? { ...field, factor: wrap(term.width, field.factor) } : field;
    form = withoutWrapping(term, fields) ?? withoutWrapping(term, fields.map(asCopies));
    exactForms.set(term, form);
  }
  return form;
}

export function maxOf(term: Term): bigint {
  return term.kind === 'sum' ? (exactForm(term)?.max ?? term.max) : term.max;
}
