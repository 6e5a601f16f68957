// Terms as SMT-LIB. An operation is translated by its definition in the PTX ISA, never through a rule.
import { formOf } from '../../src/floats.js';
import { ALWAYS, NEVER } from '../../src/index.js';

export const literal = (width, value) => `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
const extract = (high, low, text) => `((_ extract ${high} ${low}) ${text})`;
const bit = (holds) => `(ite ${holds} #b1 #b0)`;

function resize(text, from, to) {
  if (from === to) return text;
  return to < from ? extract(to - 1, 0, text) : `((_ zero_extend ${to - from}) ${text})`;
}

const BINARY = { add: 'bvadd', sub: 'bvsub', mul: 'bvmul', and: 'bvand', or: 'bvor', xor: 'bvxor' };
const DIVISION = { udiv: 'bvudiv', sdiv: 'bvsdiv', urem: 'bvurem', srem: 'bvsrem' };
const SHIFT = { shl: 'bvshl', lshr: 'bvlshr', ashr: 'bvashr' };
const KEEPS_FIRST = { umin: 'bvult', umax: 'bvugt', smin: 'bvslt', smax: 'bvsgt' };
const COMPARISON = { eq: '=', ult: 'bvult', slt: 'bvslt' };
const FLOAT_RELATION = { eq: 'fp.eq', lt: 'fp.lt', le: 'fp.leq', gt: 'fp.gt', ge: 'fp.geq' };
const FORMATS = { 8: '4 4', 32: '8 24', 64: '11 53' };
const ROUNDING = { rn: 'RNE', rz: 'RTZ', rm: 'RTN', rp: 'RTP' };

/** As a few shifts where it can be: Z3 is slow on a multiplier with a long run of ones. */
function multiple(width, factor, text, isPolynomial) {
  const shifts = [];
  for (let rest = factor, place = 0; place < width; place++, rest >>= 1n) {
    if (rest % 2n === 0n) continue;
    const isNegative = rest % 4n === 3n;
    shifts.push(`(${isNegative ? 'bvneg' : 'bvadd'} (bvshl ${text} ${literal(width, place)}))`);
    if (isNegative) rest++;
  }
  return isPolynomial ? `(bvmul ${literal(width, factor)} ${text})` : `(bvadd ${shifts.join(' ')})`;
}

export class Script {
  lines = [];
  #names = new Map();

  /** The name of a term, or of a node that no rule has seen. */
  value(term) {
    return this.#define(term, `(_ BitVec ${term.width})`, () => this.#translate(term));
  }

  condition(node) {
    if (node === ALWAYS || node === NEVER) return String(node === ALWAYS);
    return this.#define(node, 'Bool', () => {
      const test = `(bvult ${this.value(node.subject)} ${literal(node.subject.width, node.threshold)})`;
      return `(ite ${test} ${this.condition(node.high)} ${this.condition(node.low)})`;
    });
  }

  /** That two pieces of float arithmetic agree. SMT-LIB has one NaN, as PTX leaves the payload open. */
  sameFloat(a, b) {
    const [first, second] = [a, b].map(formOf);
    if (first.operation !== 'fma') return `(= ${this.#asFloat(a)} ${this.#asFloat(b)})`;
    // A whole fma at 64 bits is beyond Z3. It rounds `exact product + addend`, so those two decide it.
    const [x, y] = [a, b].map((term) => {
      const [factor, other] = this.#operandsOf(term).map((text) => `((_ to_fp 15 113) RNE ${text})`);
      return `(fp.mul RNE ${factor} ${other})`;
    });
    const addends = [a, b].map((term) => this.#operandsOf(term)[2]);
    return `(and ${first.mode.rounding === second.mode.rounding} (= ${x} ${y}) (= ${addends.join(' ')}))`;
  }

  #operandsOf(term) {
    const { mode, isNegated } = formOf(term);
    const operands = term.args.map((arg) => this.#asFloat(arg, mode.flushes));
    return isNegated ? operands.with(0, `(fp.neg ${operands[0]})`) : operands;
  }

  #float(term) {
    const { operation, mode } = formOf(term);
    if (operation === 'convert')
      return `((_ to_fp ${FORMATS[term.width]}) ${ROUNDING[mode.rounding]} ${this.value(term.args[0])})`;
    const operands = this.#operandsOf(term);
    const [a, b] = operands;
    if (operation === 'neg' || operation === 'abs') return `(fp.${operation} ${a})`;
    if (operation === 'min' || operation === 'max') {
      const isLess = `(or (fp.lt ${a} ${b}) (and (fp.isNegative ${a}) (fp.isPositive ${b})))`;
      return `(ite (fp.isNaN ${a}) ${b} (ite (fp.isNaN ${b}) ${a} (ite ${isLess} ${operation === 'min' ? `${a} ${b}` : `${b} ${a}`})))`;
    }
    const name = operation === 'round' ? 'roundToIntegral' : operation;
    return `(fp.${name} ${ROUNDING[mode.rounding ?? 'rn']} ${operands.join(' ')})`;
  }

  #define(key, sort, body) {
    if (!this.#names.has(key)) {
      const text = body();
      const name = `t${this.#names.size}`;
      this.#names.set(key, name);
      if (text !== undefined) this.lines.push(`(define-fun ${name} () ${sort} ${text})`);
      else
        this.lines.push(`(declare-const ${name} ${sort})`, `(assert (bvule ${name} ${literal(key.width, key.max)}))`);
    }
    return this.#names.get(key);
  }

  #asFloat(term, flush) {
    const format = FORMATS[term.width];
    const value = formOf(term) ? this.#float(term) : `((_ to_fp ${format}) ${this.value(term)})`;
    const zero = `(ite (fp.isNegative ${value}) (_ -zero ${format}) (_ +zero ${format}))`;
    return flush ? `(ite (fp.isSubnormal ${value}) ${zero} ${value})` : value;
  }

  #compareFloats({ name, args }) {
    const [relation, flush] = name.split('.');
    const [a, b] = args.map((arg) => this.#asFloat(arg, flush));
    const unordered = `(or (fp.isNaN ${a}) (fp.isNaN ${b}))`;
    if (relation === 'nan' || relation === 'num') return relation === 'nan' ? unordered : `(not ${unordered})`;
    const base = relation.slice(0, 2);
    const holds = base === 'ne' ? `(not (fp.eq ${a} ${b}))` : `(${FLOAT_RELATION[base]} ${a} ${b})`;
    return relation.length === 3 ? `(or ${unordered} ${holds})` : `(and (not ${unordered}) ${holds})`;
  }

  /** `term >> shift` at a width. A product is multiplied at that width, which lets Z3 see a polynomial. */
  #field(term, shift, width) {
    const [part, second] = term.parts;
    if (shift === 0 && term.kind === 'product' && (width <= term.width || term.width < 128)) {
      return `(bvmul ${term.args.map((arg) => this.#field(arg, 0, width)).join(' ')})`;
    }
    const isShifted =
      part?.factor === 1n && !second && term.constant === 0n && part.atom.width === part.shift + term.width;
    if (shift === 0 && isShifted) return this.#field(part.atom, part.shift, width);
    return resize(extract(term.width - 1, shift, this.value(term)), term.width - shift, width);
  }

  #translate(node) {
    const { kind, width, args } = node;
    if (kind === 'input') return undefined;
    const texts = args.map((arg) => this.value(arg));
    const [a, b] = texts;
    if (kind in BINARY) return `(${BINARY[kind]} ${texts.join(' ')})`;
    if (kind in COMPARISON) return bit(`(${COMPARISON[kind]} ${a} ${b})`);
    if (kind in DIVISION) return `(${DIVISION[kind]} ${a} ${b})`;
    if (kind in KEEPS_FIRST) return texts.reduce((x, y) => `(ite (${KEEPS_FIRST[kind]} ${x} ${y}) ${x} ${y})`);
    if (kind in SHIFT) {
      const clamped = `(ite (bvugt ${b} ${literal(32, width)}) ${literal(32, width)} ${b})`;
      return `(${SHIFT[kind]} ${a} ${resize(clamped, 32, width)})`;
    }
    switch (kind) {
      case 'constant':
        return literal(width, node.constant);
      case 'sum': {
        const parts = node.parts.map(({ atom, shift, factor }) =>
          multiple(width, factor, this.#field(atom, shift, width), atom.kind === 'product'),
        );
        return `(bvadd ${literal(width, node.constant)} ${parts.join(' ')})`;
      }
      case 'product':
        return this.#field(node, 0, width);
      case 'choice':
        return texts.reduce(
          (otherwise, then, index) => `(ite ${this.condition(node.conditions[index])} ${then} ${otherwise})`,
        );
      case 'zext':
      case 'trunc':
        return resize(a, args[0].width, width);
      case 'sext':
        return `((_ sign_extend ${width - args[0].width}) ${a})`;
      case 'concat':
        return `(concat ${texts.toReversed().join(' ')})`;
      case 'fcompare':
        return bit(this.#compareFloats(node));
      default:
        throw new Error(`no translation for ${kind}`);
    }
  }
}
