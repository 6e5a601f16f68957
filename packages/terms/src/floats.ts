// Float arithmetic as terms. A term's name stands for its form: `mul.rn.ftz.f32`.
import { cached } from '@asmgold/base';
import type { FloatMode, FloatOperation } from '@asmgold/isa';
import type { Graph } from './graph.js';
import type { Expression, Term } from './term.js';

/**
 * Whether ptxas contracts a product with the sums that use it. A fused product is not the same value as a rounded one.
 * Where that is unclear, the rest of the text says what it depends on. On a sum, it fixes the order of the operands. On an
 * approximation, it also tells one that ptxas may work out itself.
 */
export type Fusion = 'fused' | `unclear ${string}`;

export interface FloatForm {
  /** `convert` rounds a signed integer of `INTEGER_WIDTH` bits. */
  operation: FloatOperation | 'convert';
  mode: FloatMode;
  fusion?: Fusion;
  /** Of `mul` and `fma`: the product is negated before it is rounded. */
  isNegated?: boolean;
}

/** It holds any integer of 64 bits, signed or not, so that a float depends on the number and not on the type that held it. */
export const INTEGER_WIDTH = 65;

const modeNames = new WeakMap<FloatMode, string>();

/** One spelling for a mode: `.rn.ftz.f32`. */
export function nameOfMode(mode: FloatMode): string {
  return cached(modeNames, mode, () => {
    const { rounding, flushes, saturates, staysFinite, rectifies, keepsNaN, isPacked, format } = mode;
    const flags = {
      ftz: flushes,
      sat: saturates,
      satfinite: staysFinite,
      relu: rectifies,
      NaN: keepsNaN,
      packed: isPacked,
    };
    const words = Object.entries(flags).flatMap(([word, isSet]) => (isSet ? word : []));
    return ['', ...(rounding ? [rounding] : []), ...words, format].join('.');
  });
}

/** There are few: PTX's spellings, with the kinds of fusion. */
const forms = new Map<string, FloatForm>();

const formNames = new WeakMap<FloatMode, Map<FloatForm['operation'], string[]>>();

function spell(form: FloatForm): string {
  const { operation, mode, fusion, isNegated } = form;
  const name = `${isNegated ? '-' : ''}${operation}${nameOfMode(mode)}${fusion ? ` ${fusion}` : ''}`;
  if (!forms.has(name)) forms.set(name, form);
  return name;
}

export function nameOfForm(form: FloatForm): string {
  const { operation, mode, fusion, isNegated } = form;
  if (fusion !== undefined && fusion !== 'fused') return spell(form);
  const names =
    formNames.get(mode)?.get(operation) ??
    cached(
      cached(formNames, mode, () => new Map()),
      operation,
      (): string[] => [],
    );
  const variant = (fusion ? 2 : 0) + (isNegated ? 1 : 0);
  names[variant] ??= spell(form);
  return names[variant];
}

export const applyFloat = (
  graph: Graph,
  form: FloatForm,
  operands: readonly Term[],
  width = operands[0]!.width,
): Term => graph.apply('float', width, operands, nameOfForm(form));

/** Absent for what is not float arithmetic. */
export const formOf = ({ kind, name }: Expression): FloatForm | undefined =>
  kind === 'float' || kind === 'symmetric' ? forms.get(name) : undefined;
