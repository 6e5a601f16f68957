// The operations in which opcodes' meanings are written, as terms.
import type {
  Builder,
  FloatFormat,
  FloatMode,
  FloatOperation,
  FloatRelation,
  IntegerOperation,
  Space,
} from '@asmgold/isa';
import { dataType } from '@asmgold/isa';
import {
  applyFloat,
  bitLength,
  type Condition,
  conditionOf,
  countOnes,
  type Fusion,
  type Graph,
  INTEGER_WIDTH,
  isConstant,
  nameOfMode,
  overflowOf,
  predicate,
  select,
  slice,
  type Term,
  WIDE,
} from '@asmgold/terms';

/** A number's share of the type that packs two of them, or else its own type's width. */
const formatWidth = (format: FloatFormat): number => dataType(format)?.width ?? dataType(`${format}x2`)!.width / 2;

export class TermBuilder implements Builder<Term> {
  /** Of the instruction at hand: whether ptxas fuses its product. */
  fusion: Fusion | undefined;
  /** Of the instruction at hand: it extends an index, which may be known not to have overflowed. */
  extendsIndex = false;

  constructor(
    private readonly graph: Graph,
    /** When the instruction runs. */
    private readonly active: () => Condition,
  ) {}

  widthOf(value: Term): number {
    return value.width;
  }

  constant(width: number, value: bigint): Term {
    return this.graph.constant(width, value);
  }

  constantOf(value: Term): bigint | undefined {
    return isConstant(value) ? value.constant : undefined;
  }

  integer(operation: IntegerOperation, x: Term, y: Term): Term {
    const { graph } = this;
    if (x.width > 1 || (operation !== 'and' && operation !== 'or' && operation !== 'xor')) {
      return graph.apply(operation, x.width, [x, y]);
    }
    return predicate(graph, graph.conditions[operation](conditionOf(graph, x), conditionOf(graph, y)));
  }

  multiplyHigh(x: Term, y: Term, isSigned: boolean): Term {
    const { width } = x;
    const product = this.integer('mul', this.resize(x, 2 * width, isSigned), this.resize(y, 2 * width, isSigned));
    return this.extract(product, width, width);
  }

  shift(operation: 'shl' | 'lshr' | 'ashr', x: Term, amount: Term): Term {
    return this.graph.apply(operation, x.width, [x, amount]);
  }

  count(what: 'ones' | 'leading zeros', x: Term): Term {
    if (isConstant(x))
      return this.constant(32, BigInt(what === 'ones' ? countOnes(x.constant) : x.width - bitLength(x.constant)));
    return this.graph.apply('opaque', 32, [x], what);
  }

  compare(relation: 'eq' | 'ult' | 'slt', x: Term, y: Term): Term {
    return this.graph.apply(relation, 1, [x, y]);
  }

  select(condition: Term, ifTrue: Term, ifFalse: Term): Term {
    return select(this.graph, conditionOf(this.graph, condition), ifTrue, ifFalse, this.active());
  }

  resize(x: Term, width: number, isSigned = false): Term {
    if (width === x.width) return x;
    if (this.extendsIndex && width === WIDE && x.width === 32)
      return overflowOf(this.graph)[isSigned ? 'signExtend' : 'zeroExtend'](x, this.active());
    return this.graph.apply(width < x.width ? 'trunc' : isSigned ? 'sext' : 'zext', width, [x]);
  }

  extract(x: Term, from: number, length: number): Term {
    // The lanes of a load or a parameter need no rule.
    if (x.kind === 'load' || x.kind === 'input') return slice(this.graph, x, from, length);
    return this.resize(from === 0 ? x : this.shift('lshr', x, this.constant(32, BigInt(from))), length);
  }

  concat(parts: readonly Term[]): Term {
    if (parts.length === 1) return parts[0]!;
    const width = parts.reduce((sum, part) => sum + part.width, 0);
    return this.graph.apply('concat', width, parts);
  }

  float(operation: FloatOperation, operands: readonly Term[], mode: FloatMode): Term {
    return applyFloat(this.graph, { operation, mode, fusion: this.fusion }, operands);
  }

  compareFloats(relation: FloatRelation, x: Term, y: Term, mode: FloatMode): Term {
    // The rules for comparisons tell a format by its width, which two formats of 16 bits share.
    if (x.width < 32) return this.graph.apply('opaque', 1, [x, y], relation + nameOfMode(mode));
    return this.graph.apply('fcompare', 1, [x, y], mode.flushes ? `${relation}.ftz` : relation);
  }

  convertFloat(x: Term, from: FloatFormat, mode: FloatMode): Term {
    return this.graph.apply('opaque', formatWidth(mode.format), [x], `cvt${nameOfMode(mode)}.${from}`);
  }

  integerToFloat(x: Term, isSigned: boolean, mode: FloatMode): Term {
    const integer = this.resize(x, INTEGER_WIDTH, isSigned);
    return applyFloat(this.graph, { operation: 'convert', mode }, [integer], formatWidth(mode.format));
  }

  floatToInteger(x: Term, width: number, isSigned: boolean, mode: FloatMode): Term {
    return this.graph.apply('opaque', width, [x], `cvt.${isSigned ? 'signed' : 'unsigned'}${nameOfMode(mode)}`);
  }

  convertAddress(direction: 'to generic' | 'from generic', space: Space, address: Term): Term {
    // The blocks of a cluster see one generic address at different places.
    if (space === 'shared::cluster')
      return this.graph.apply(
        'opaque',
        address.width,
        [address],
        `cvta${direction === 'to generic' ? '' : '.to'}.${space}`,
      );
    const window = this.graph.input(`cvta.${space} window`, address.width);
    return this.integer(direction === 'to generic' ? 'add' : 'sub', address, window);
  }

  isInSpace(space: Space, genericAddress: Term): Term {
    return this.graph.apply('opaque', 1, [genericAddress], `is in ${space}`);
  }
}
