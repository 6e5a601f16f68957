// Float arithmetic keeps its shape: only the order of operands and the places of signs are free.
//
//   fma(−x, y, z), fma(y, −x, z), fma(x, y ^ 0x80000000, z)      all fma(−x, y, z)
//   x − y                                                        x + (−y)
//
// `neg` is not a flip of the sign bit, as it gives any NaN for a NaN. So the two are one only as the operand of more
// arithmetic, which does that anyway.
import { cached } from '@asmgold/base';
import { type FloatFormat, type FloatMode, floatBits, floatValue } from '@asmgold/isa';
import { applyFloat, formOf, INTEGER_WIDTH, nameOfForm } from '../floats.js';
import type { Graph, Rule, RuleFamily } from '../graph.js';
import { power, signed } from '../numbers.js';
import { maxOf } from '../ranges.js';
import { affine } from '../sums.js';
import { byId, isConstant, type Part, type Term } from '../term.js';
import { compareFloats, isNumber } from './float-comparisons.js';

interface Signed {
  magnitude: Term;
  isNegated: boolean;
}

const signBit = ({ width }: Term) => power(width - 1);
const flipped = (graph: Graph, x: Term) => affine(graph, x.width, x, 1n, signBit(x));

const exactModes = new Map<FloatFormat, FloatMode>();

const exactly = (graph: Graph, operation: 'neg' | 'abs', x: Term, { format }: FloatMode) =>
  applyFloat(graph, { operation, mode: cached(exactModes, format, () => ({ format })) }, [x]);

function withSign(graph: Graph, { magnitude, isNegated }: Signed, mode: FloatMode): Term {
  if (!isNegated) return magnitude;
  return isNumber(magnitude, mode.format) ? flipped(graph, magnitude) : exactly(graph, 'neg', magnitude, mode);
}

/** −x rounds to the negative of what x rounds to. */
const isOdd = ({ rounding, saturates, rectifies }: FloatMode) =>
  rounding !== 'rm' && rounding !== 'rp' && !saturates && !rectifies;

/** The atom of which `x` is all but the top bit. */
function clearedOf(x: Term): Term | undefined {
  if (x.parts.length !== 2) return undefined;
  const [whole, top] = x.parts as [Part, Part];
  if (x.constant !== 0n || whole.atom !== top.atom || top.atom.width !== x.width) return undefined;
  const isCleared = whole.shift === 0 && whole.factor === 1n && top.shift === x.width - 1 && top.factor === signBit(x);
  return isCleared ? top.atom : undefined;
}

/** What one negation was applied to, as an operation in `mode` sees it. */
function negatedIn(graph: Graph, x: Term, mode: FloatMode): Term | undefined {
  if (isConstant(x)) return isNumber(x, mode.format) && x.constant >= signBit(x) ? flipped(graph, x) : undefined;
  if (x.kind === 'sum') return x.constant === signBit(x) ? flipped(graph, x) : undefined;
  const form = formOf(x);
  if (form?.mode.format !== mode.format) return undefined;
  if (form.operation === 'neg') return !form.mode.flushes || mode.flushes ? x.args[0] : undefined;
  const isNegatedProduct = form.operation === 'mul' && form.isNegated && isOdd(form.mode);
  return isNegatedProduct ? applyFloat(graph, { ...form, isNegated: false }, x.args) : undefined;
}

function signedOf(graph: Graph, operand: Term, mode: FloatMode): Signed {
  let magnitude = operand;
  let isNegated = false;
  for (let inner = negatedIn(graph, operand, mode); inner; inner = negatedIn(graph, inner, mode)) {
    graph.budget.spend();
    magnitude = inner;
    isNegated = !isNegated;
  }
  const form = formOf(magnitude);
  const isAbsolute =
    form?.operation === 'abs' && form.mode.format === mode.format && (!form.mode.flushes || mode.flushes);
  const whole = isAbsolute ? magnitude.args[0] : clearedOf(magnitude);
  return { magnitude: whole ? exactly(graph, 'abs', whole, mode) : magnitude, isNegated };
}

const CALCULATIONS: Partial<Record<string, (x: number, y: number) => number>> = {
  add: (x, y) => x + y,
  mul: (x, y) => x * y,
  div: (x, y) => x / y,
  convert: (x) => x,
  neg: (x) => -x,
  abs: (x) => Math.abs(x),
};

/** NaN where a double cannot hold the integer. */
function exactNumber(bits: bigint): number {
  const number = Number(signed(INTEGER_WIDTH, bits));
  return Number.isSafeInteger(number) ? number : Number.NaN;
}

const LEAST_NORMAL = { 32: 2 ** -126, 64: 2 ** -1022 };

/** f(k, l) is a constant, where it rounds to nearest and neither NaN nor a flushed subnormal takes part */
const fold: Rule = {
  name: 'fold float constants',
  operations: ['float'],
  rewrite(graph, expression) {
    const { args } = expression;
    if (!args.every(isConstant)) return undefined;
    const { operation, mode, fusion, isNegated } = formOf(expression)!;
    const width = mode.format === 'f32' ? 32 : mode.format === 'f64' ? 64 : undefined;
    const calculate = CALCULATIONS[operation];
    if (!width || !calculate || fusion || isNegated || (mode.rounding ?? 'rn') !== 'rn' || !isOdd(mode))
      return undefined;
    const operands = args.map(({ constant }) =>
      operation === 'convert' ? exactNumber(constant) : floatValue(constant, width),
    );
    // A double has so many digits that rounding it again to a float changes nothing.
    const result = calculate(operands[0]!, operands[1]!);
    const isDoubtful = (value: number) =>
      Number.isNaN(value) || (mode.flushes && value !== 0 && Math.abs(value) < LEAST_NORMAL[width]);
    return [...operands, result].some(isDoubtful) ? undefined : graph.constant(width, floatBits(result, width));
  },
};

/** x − y = x + (−y) */
const subtract: Rule = {
  name: 'subtract by adding',
  operations: ['float'],
  rewrite(graph, expression) {
    const form = formOf(expression)!;
    if (form.operation !== 'sub') return undefined;
    const [x, magnitude] = expression.args as [Term, Term];
    return applyFloat(graph, { ...form, operation: 'add' }, [
      x,
      withSign(graph, { magnitude, isNegated: true }, form.mode),
    ]);
  },
};

/** float(n) + float(n) = float(2·n), since doubling commutes with rounding where nothing overflows */
const double: Rule = {
  name: 'double a converted integer',
  operations: ['float'],
  rewrite(graph, expression) {
    const x = expression.args[0];
    const conversion = x === expression.args.at(1) ? formOf(x!) : undefined;
    if (conversion?.operation !== 'convert') return undefined;
    const { operation, mode } = formOf(expression)!;
    const isPlain = (each: FloatMode) => each.format === mode.format && !each.saturates && !each.rectifies;
    if (operation !== 'add' || expression.width < 32 || !isPlain(mode) || !isPlain(conversion.mode)) return undefined;
    const integer = x!.args[0]!;
    const biased = affine(graph, INTEGER_WIDTH, integer, 1n, power(INTEGER_WIDTH - 2));
    if (maxOf(biased) >= power(INTEGER_WIDTH - 1)) return undefined;
    return applyFloat(graph, conversion, [affine(graph, INTEGER_WIDTH, integer, 2n)], expression.width);
  },
};

/** (−x)·y = x·(−y), (−x)·(−y) = x·y and x·y = y·x, in `fma` too */
const multiply: Rule = {
  name: 'gather the signs of factors',
  operations: ['float'],
  rewrite(graph, expression) {
    const form = formOf(expression)!;
    const { operation, mode } = form;
    if (operation !== 'mul' && operation !== 'fma') return undefined;
    const x = signedOf(graph, expression.args[0]!, mode);
    const y = signedOf(graph, expression.args[1]!, mode);
    const args = x.magnitude.id < y.magnitude.id ? [x.magnitude, y.magnitude] : [y.magnitude, x.magnitude];
    if (operation === 'fma') args.push(withSign(graph, signedOf(graph, expression.args[2]!, mode), mode));
    const isNegated = (x.isNegated !== y.isNegated) !== (form.isNegated === true);
    return graph.term('symmetric', expression.width, args, {
      name: nameOfForm({ operation, mode, fusion: form.fusion, isNegated }),
    });
  },
};

const mayFuse = ({ magnitude }: Signed) =>
  (magnitude.kind === 'choice' ? magnitude.args : [magnitude]).some((value) => formOf(value)?.fusion);

/** x + y = y + x, and likewise min and max; but of two products that it could fuse with a sum, ptxas takes the first */
const commute: Rule = {
  name: 'commute float operands',
  operations: ['float'],
  rewrite(graph, expression) {
    const { operation, mode, fusion } = formOf(expression)!;
    if (operation === 'neg' || operation === 'abs' || operation === 'convert') return undefined;
    const operands = expression.args.map((arg) => signedOf(graph, arg, mode));
    const args = operands.map((operand) => withSign(graph, operand, mode));
    const commutes =
      operation === 'add' ? !fusion && !operands.every(mayFuse) : operation === 'min' || operation === 'max';
    const { width, name } = expression;
    if (commutes) return graph.term('symmetric', width, args.sort(byId), { name });
    return args.every((arg, at) => arg === expression.args[at])
      ? undefined
      : graph.term('float', width, args, { name });
  },
};

export const floats: RuleFamily = { name: 'floats', rules: [compareFloats, fold, subtract, double, multiply, commute] };
