// What values a sum can take.
import { fitted } from '@asmgold/base';
import { bitLength, mask, power, signed, trailingZeros, wrap } from './numbers.js';
import { type ExactForm, type Field, type Part, type Term, viewsOf } from './term.js';

/** Any term can be read as a sum. */
export function partsOf(term: Term): readonly Part[] {
  if (term.kind === 'sum' || term.kind === 'constant') return term.parts;
  const views = viewsOf(term);
  views.parts ??= [{ atom: term, shift: 0, factor: 1n }];
  return views.parts;
}

/** The same sum over fields that do not overlap, so that each varies freely. Factors are signed. */
export function fieldsOf(term: Term): readonly Field[] {
  const views = viewsOf(term);
  if (views.fields !== undefined) return views.fields;
  const parts = partsOf(term);
  const fields: Field[] = [];
  let weight = 0n;
  for (let index = 0; index < parts.length; index++) {
    const { atom, shift, factor } = parts[index]!;
    const previous = index > 0 ? parts[index - 1] : undefined;
    const next = index + 1 < parts.length ? parts[index + 1] : undefined;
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
  views.fields = fitted(fields);
  return views.fields;
}

export function partsOfFields(fields: readonly Omit<Field, 'max'>[]): Part[] {
  const parts: Part[] = [];
  for (let index = 0; index < fields.length; index++) {
    const { atom, from, length, factor } = fields[index]!;
    parts.push({ atom, shift: from, factor });
    if (from + length < atom.width) parts.push({ atom, shift: from + length, factor: -factor * power(length) });
  }
  return parts;
}

/** The least and the greatest total of the fields. */
export function spanOf(fields: readonly Field[]): { low: bigint; high: bigint } {
  let low = 0n;
  let high = 0n;
  for (let index = 0; index < fields.length; index++) {
    const { factor, max } = fields[index]!;
    if (factor < 0n) low += factor * max;
    else high += factor * max;
  }
  return { low, high };
}

function withoutWrapping(term: Term, fields: readonly Field[]): ExactForm | null {
  const { low, high } = spanOf(fields);
  const least = wrap(term.width, term.constant + low);
  const max = least + high - low;
  return max > mask(term.width) ? null : { constant: least - low, parts: partsOfFields(fields), max };
}

/** Null where the sum may wrap. */
export function exactForm(term: Term): ExactForm | null {
  const views = viewsOf(term);
  let form = views.exact;
  if (form === undefined) {
    const fields = fieldsOf(term);
    // A single bit with a negative weight may also be a run of copies of that bit, as in a sign extension.
    const asCopies = (field: Field) =>
      field.max === 1n ? { ...field, factor: wrap(term.width, field.factor) } : field;
    form = withoutWrapping(term, fields);
    if (form === null && fields.some(({ max, factor }) => max === 1n && factor < 0n))
      form = withoutWrapping(term, fields.map(asCopies));
    views.exact = form;
  }
  return form;
}

export function maxOf(term: Term): bigint {
  return term.kind === 'sum' ? (exactForm(term)?.max ?? term.max) : term.max;
}
