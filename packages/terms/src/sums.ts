// One normal form for linear arithmetic and for bit fields: a sum of multiples of `atom >> k`, modulo 2^width. An atom
// is any term that the form cannot open. A function that is linear in an atom's bits has exactly one such form:
//
//   x & 0xF0                        16·(x >> 4) − 256·(x >> 8)
//   ((x >> 4) & 15) << 4            the same
//   (x & 0xF0) + (x & 0x0F)         x − 256·(x >> 8), which is also x & 0xFF
//   sext(x), from 32 bits to 64     x − 2³²·(x >> 31)
//
// Sums and rows of bits are two views of one value. `bitsOf` goes one way and `fromBits` the other, so a shift or a
// mask is done on bits and an addition on sums. Where a carry may run, the sum is kept whole as an atom:
//
//   (x + y) >> 4                    (s >> 4), where s is the term x + y
//   (256·x + (y & 255)) >> 4        16·x + (y >> 4) − 16·(y >> 8) less what x lost, since no carry can run
import { fitted } from '@asmgold/base';
import {
  above,
  atomOf,
  bitOf,
  constantBits,
  indexOf,
  invertIf,
  isInverted,
  isKnown,
  ONE,
  withRun,
  ZERO,
} from './bit.js';
import type { Graph } from './graph.js';
import { bitLength, mask, power, trailingZeros, wrap } from './numbers.js';
import { exactForm, fieldsOf, maxOf, partsOf, partsOfFields, spanOf } from './ranges.js';
import { type Bit, type Field, type Part, type Term, viewsOf } from './term.js';

export function scaled(parts: readonly Part[], multiplier: bigint): Part[] {
  return parts.map(({ atom, shift, factor }) => ({ atom, shift, factor: factor * multiplier }));
}

/** By insertion, as there are few and they are nearly in order. */
function sortParts(parts: Part[]): void {
  for (let index = 1; index < parts.length; index++) {
    const part = parts[index]!;
    let at = index;
    for (; at > 0; at--) {
      const { atom, shift } = parts[at - 1]!;
      if (atom.id < part.atom.id || (atom === part.atom && shift <= part.shift)) break;
      parts[at] = parts[at - 1]!;
    }
    parts[at] = part;
  }
}

function collected(width: number, parts: Part[]): Part[] {
  sortParts(parts);
  const result: Part[] = [];
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]!;
    const { atom, shift } = part;
    let { factor } = part;
    while (index + 1 < parts.length && parts[index + 1]!.atom === atom && parts[index + 1]!.shift === shift)
      factor += parts[++index]!.factor;
    factor = wrap(width, factor);
    if (factor === 0n || (shift > 0 && maxOf(atom) < power(shift))) continue;
    result.push(factor === part.factor ? part : { atom, shift, factor });
  }
  return fitted(result);
}

/** What a part stands for, where its atom is a sum that need not stay whole. */
function opened(graph: Graph, width: number, { atom, shift, factor }: Part): Pick<Term, 'constant' | 'parts'> | null {
  if (atom.kind !== 'sum') return null;
  const needed = width - trailingZeros(factor);
  if (shift === 0) return needed <= atom.width ? atom : exactForm(atom);
  if (shift + needed >= atom.width) return null;
  const field = slice(graph, atom, shift, needed);
  return { constant: field.constant, parts: partsOf(field) };
}

const isOfSum = ({ atom }: Part) => atom.kind === 'sum';

/** Takes over `parts`. */
export function sum(graph: Graph, width: number, constant: bigint, parts: Part[]): Term {
  let total = constant;
  let normal = collected(width, parts);
  for (let settled = !normal.some(isOfSum); !settled; ) {
    settled = true;
    const next: Part[] = [];
    for (let index = 0; index < normal.length; index++) {
      const part = normal[index]!;
      const inner = opened(graph, width, part);
      if (inner === null) next.push(part);
      else {
        settled = false;
        total += inner.constant * part.factor;
        next.push(...scaled(inner.parts, part.factor));
      }
    }
    graph.budget.spend(next.length >> 3);
    if (!settled) normal = collected(width, next);
  }
  return withConstant(graph, width, wrap(width, total), normal);
}

/** For parts that are in normal form at this width, and a constant within it. */
function withConstant(graph: Graph, width: number, total: bigint, normal: readonly Part[]): Term {
  const first = normal[0];
  if (first === undefined) return graph.constant(width, total);
  const isBare = normal.length === 1 && total === 0n && first.shift === 0 && first.factor === 1n;
  return isBare && first.atom.width === width ? first.atom : graph.sumOf(width, total, normal);
}

/** `multiplier * term + addend`, at a width no greater than the term's. */
export function affine(graph: Graph, width: number, term: Term, multiplier: bigint, addend = 0n): Term {
  if (multiplier === 1n && width === term.width)
    return withConstant(graph, width, wrap(width, term.constant + addend), partsOf(term));
  return sum(graph, width, term.constant * multiplier + addend, scaled(partsOf(term), multiplier));
}

export function truncate(graph: Graph, term: Term, width: number): Term {
  return width === term.width ? term : sum(graph, width, term.constant, partsOf(term).slice());
}

export function zeroExtend(graph: Graph, term: Term, width: number): Term {
  const exact = term.kind === 'sum' ? exactForm(term) : { constant: term.constant, parts: partsOf(term) };
  return exact ? sum(graph, width, exact.constant, exact.parts.slice()) : fromBits(graph, bitsOf(graph, term), width);
}

export function resize(graph: Graph, term: Term, width: number): Term {
  return width > term.width ? zeroExtend(graph, term, width) : truncate(graph, term, width);
}

export function slice(graph: Graph, term: Term, from: number, length: number): Term {
  const isAtom = term.kind !== 'sum' && term.kind !== 'constant';
  if (isAtom) return sum(graph, length, 0n, [{ atom: term, shift: from, factor: 1n }]);
  const low = truncate(graph, term, from + length);
  return from === 0 ? low : fromBits(graph, bitsOf(graph, low).slice(from), length);
}

/** The bits of `constant + Σ fields` at `width`. Carries may run between the fields. */
function groupBits(graph: Graph, fields: Field[], constant: bigint, width: number): Bit[] {
  const bits = constantBits(constant, width);
  const { atom, from, length, factor } = fields[0]!;
  if (fields.length === 1 && length === 1) {
    const bit = bitOf(atom, from);
    const whenSet = constantBits(wrap(width, constant + factor), width);
    return bits.map((clear, index) => (clear === whenSet[index] ? clear : invertIf(bit, clear === ONE)));
  }
  const beneath = wrap(length, constant);
  if (fields.length === 1 && ((factor === 1n && beneath === 0n) || (factor === -1n && beneath === mask(length)))) {
    return withRun(bits, invertIf(bitOf(atom, from), factor !== 1n), Math.min(length, width));
  }
  const { low, high } = spanOf(fields);
  const used = constant + low < 0n ? width : Math.min(width, bitLength(constant + high));
  const whole = sum(graph, used, constant, partsOfFields(fields));
  const top = bitLength(maxOf(whole));
  if (whole.kind === 'constant') return constantBits(whole.constant, width);
  return withRun(bits.fill(ZERO), bitOf(whole, 0), Math.min(top, width));
}

/** Lowest first. Fields between which no carry can run are told apart; those that mix become one atom. */
export function bitsOf(graph: Graph, term: Term): readonly Bit[] {
  const views = viewsOf(term);
  views.bits ??= term.kind === 'sum' ? bitsOfSum(graph, term) : bitsOfAtom(term);
  return views.bits;
}

function bitsOfAtom(term: Term): Bit[] {
  if (term.kind === 'constant') return constantBits(term.constant, term.width);
  return withRun(constantBits(0n, term.width), bitOf(term, 0), Math.min(bitLength(term.max), term.width));
}

function bitsOfSum(graph: Graph, term: Term): Bit[] {
  const bits = constantBits(term.constant, term.width);
  const fields = fieldsOf(term)
    .map((field) => ({ field, start: trailingZeros(field.factor) }))
    .sort((a, b) => a.start - b.start);
  let group: Field[] = [];
  let start = 0;
  for (let index = 0; index < fields.length; index++) {
    const next = fields[index]!;
    if (group.length === 0) start = next.start;
    const { atom, from, length, factor, max } = next.field;
    group.push({ atom, from, length, factor: factor >> BigInt(start), max });
    const end = index + 1 < fields.length ? fields[index + 1]!.start : term.width;
    const constant = wrap(end, term.constant) >> BigInt(start);
    const { low, high } = spanOf(group);
    if (end < term.width && (constant + low < 0n || constant + high > mask(end - start))) continue;
    const own = groupBits(graph, group, constant, end - start);
    for (let at = 0; at < own.length; at++) bits[start + at] = own[at]!;
    group = [];
  }
  return bits;
}

/** Missing high bits are 0. */
export function fromBits(graph: Graph, bits: readonly Bit[], width: number): Term {
  let constant = 0n;
  const parts: Part[] = [];
  for (let start = 0, end = 1; start < bits.length; start = end++) {
    const bit = bits[start]!;
    // A run is copies of one bit, or successive bits of one atom.
    const stride = isKnown(bit) || (end < bits.length && bits[end] === bit) ? 0 : 1;
    const step = above(ZERO, stride);
    while (end < bits.length && bits[end] === bit + step * (end - start)) end++;
    const ones = mask(end - start) * power(start);
    if (isInverted(bit)) constant += ones;
    if (isKnown(bit)) continue;
    const atom = atomOf(graph, bit);
    const from = indexOf(bit);
    const length = stride === 0 ? 1 : end - start;
    const factor = (stride === 0 ? ones : power(start)) * (isInverted(bit) ? -1n : 1n);
    if (atom.kind === 'sum' && from + length < bitLength(maxOf(atom))) {
      // The low bits of a sum do not depend on how wide it was.
      const field = zeroExtend(graph, slice(graph, atom, from, length), width);
      constant += field.constant * factor;
      parts.push(...scaled(partsOf(field), factor));
    } else parts.push(...partsOfFields([{ atom, from, length, factor }]));
  }
  return sum(graph, width, constant, parts);
}
