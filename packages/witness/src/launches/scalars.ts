// The numbers that a function takes, and which values their types, the user and the producer allow.
import { SIDES } from '@asmgold/base';
import { type Argument, ELEMENT_TYPES, type Launch, type Marks, type Scalar } from '@asmgold/execute';
import { sizeOf } from '@asmgold/prove';
import { type Input, type Region, roleOf, signedType } from '../roles/regions.js';
import type { Signature } from '../roles/signature.js';
import type { Subject } from '../subject.js';
import { rangeOf } from './data.js';
import type { Shapes } from './shapes.js';
import { type Trial, withValue } from './trial.js';

/** The edges of only so many scalars and buffers are tried in turn. The rest are left to chance. */
export const MOST_IN_TURN = 8;

const numberIn = (argument: Argument | undefined) =>
  ELEMENT_TYPES.map((type) => (argument as Record<string, Scalar> | undefined)?.[type]).find(
    (it) => typeof it === 'number',
  );

export class Scalars {
  readonly integers: Input[];
  /** The parameters that only get multiples of 16, though nobody said so. */
  readonly takenForAligned: number[] = [];
  readonly floats: Input[];
  private readonly marks = new Map<Input, Marks>();
  /** The buffers whose addresses are known to be multiples of a number. */
  readonly alignments = new Map<Region, number>();
  /** For each whole parameter, the bytes that both sides declare and that either reads. One may read fewer. */
  readonly widths = new Map<Input, number>();

  constructor(
    subject: Subject,
    private readonly signature: Signature,
    shapes: Shapes,
  ) {
    const scalars = [...signature.scalars.keys()];
    this.floats = scalars.filter((input) => roleOf(input).kind === 'float');
    this.integers = scalars.filter((input) => !this.floats.includes(input));
    const hintsFor = (region: Region) =>
      SIDES.map((side) => subject[side].hints?.multiples?.[signature.parameters[side].indexOf(region)] ?? 1);
    for (const parameter of signature.parameters.old) {
      const buffer = parameter.fields.get(0)?.pointee;
      if (buffer) this.alignments.set(buffer, Math.max(...hintsFor(parameter)));
    }
    for (const [input, at] of signature.scalars) {
      if (at === undefined) continue;
      const region = signature.parameters.old[at]!;
      const hinted = hintsFor(region);
      const declared = SIDES.flatMap((side) => {
        const symbol = subject[side].fn.parameters[signature.parameters[side].indexOf(region)];
        return symbol?.declaration?.dimensions.length === 0 ? sizeOf(symbol.declaration)! : input.bytes;
      });
      this.widths.set(input, Math.min(input.mostBytes, ...declared));
      const given = subject.launches.map((launch) => this.argumentFor(launch, input));
      const isTold =
        given.some((it) => it?.multipleOf || (numberIn(it) ?? 0) % 16 !== 0) ||
        SIDES.some((side) => subject[side].hints?.multiples);
      // Triton masks a whole vector by its first element only where it was told that the size is a multiple of 16.
      if (!isTold && input.masksVectors && shapes.blocks.length === 1) this.takenForAligned.push(at);
      const multipleOf = Math.max(
        this.takenForAligned.includes(at) ? 16 : 1,
        ...hinted,
        ...given.map((argument) => argument?.multipleOf ?? 1),
      );
      this.marks.set(input, { multipleOf, range: given.find((argument) => argument?.range)?.range });
    }
  }

  /** The nearest value that the input's type and marks allow. */
  allowed(input: Input, value: Scalar): Scalar {
    const { kind, type } = roleOf(input);
    const { multipleOf = 1, range } = this.marks.get(input) ?? {};
    if (kind === 'float') return range ? Math.min(Math.max(Number(value) || 0, range[0]), range[1]) : value;
    if (kind === 'flag' && !range) return Number(value) === 0 ? 0 : 1;
    const width = this.widths.get(input) ?? 0;
    const [least, greatest] = range ?? rangeOf(width > input.bytes ? signedType(width) : type);
    // Clamping would turn every long number into one of two.
    const number =
      range || Number(value) === greatest || Number(value) === least ? Number(value) : Number(value) % (greatest + 1);
    const within = Math.min(
      Math.max(Math.sign(number) * Math.ceil(Math.abs(number) / multipleOf), Math.ceil(least / multipleOf)),
      Math.floor(greatest / multipleOf),
    );
    return within * multipleOf + 0;
  }

  set(trial: Trial, input: Input, value: Scalar): Trial {
    return withValue(trial, input, this.allowed(input, value));
  }

  /** Sizes and addresses before what is only computed with. */
  get inTurn(): Input[] {
    const weight = ({ isCompared, isIndex }: Input) => 2 * Number(isCompared) + Number(isIndex);
    return this.integers.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_IN_TURN);
  }

  /** What a launch of the user's gives it. */
  valueIn(launch: Launch, input: Input): Scalar | undefined {
    return numberIn(this.argumentFor(launch, input));
  }

  private argumentFor({ args = [] }: Launch, input: Input) {
    const { parameters } = this.signature;
    const regions = parameters[args.length === parameters.new.length ? 'new' : 'old'];
    return args[regions.findIndex(({ fields }) => fields.size === 1 && fields.get(0) === input)];
  }
}
