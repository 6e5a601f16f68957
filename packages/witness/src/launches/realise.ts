// A trial as a launch of one side.
import { type Both, both, SIDES, type Side } from '@asmgold/base';
import {
  type Argument,
  alignUp,
  bytesOfType,
  type Contents,
  ELEMENT_TYPES,
  type ElementType,
  type Field,
  isFloatType,
  type Launch,
  type Pointer,
  type RunResult,
  type Scalar,
} from '@asmgold/execute';
import { sizeOf } from '@asmgold/prove';
import { declaredSizes, type PtxSymbol, symbolsOf } from '@asmgold/ptx';
import { type Input, type Region, roleOf, signedType, structBytesOf } from '../roles/regions.js';
import { isStruct, type Signature } from '../roles/signature.js';
import type { Subject } from '../subject.js';
import { fillOf, type Landmarks } from './data.js';
import { threadsIn } from './shapes.js';
import { contentRole, dataOf, type Trial } from './trial.js';

/** Pages exist only once they are touched. */
const BOUNDLESS_BYTES = 2 ** 36;
const MARGIN_BYTES = 2 ** 16;
/** The most that a block of today's GPUs may ask for. */
const MOST_SHARED_BYTES = 227 * 1024;
/** The pointers in a table lead this far apart. */
const ROW_BYTES = 4096;
const ROWS = 16;
/** An array of structs that hold pointers has so many. */
const STRUCTS = 64;
/** No allocation is finer than this. */
const GRAIN_BYTES = 16;

function scalarOf(type: ElementType, value: Scalar): Argument {
  const wrap = type[0] === 's' ? BigInt.asIntN : BigInt.asUintN;
  const fitted =
    isFloatType(type) || typeof value === 'string' ? value : Number(wrap(8 * bytesOfType(type), BigInt(value)));
  return { [type]: fitted } as Record<ElementType, Scalar>;
}

export class Launcher {
  private readonly sharedBytes: Both<number | undefined>;
  private readonly declared: Both<{ required: number[] | undefined; most: number[] | undefined }>;
  /** The buffers and then the variables. */
  private readonly regions: Region[];

  constructor(
    private readonly subject: Subject,
    private readonly signature: Signature,
    private readonly landmarks: Landmarks,
    private readonly cluster: number[] | undefined,
  ) {
    const dynamic = (side: Side) => {
      const isDynamic = ({ declaration }: PtxSymbol) =>
        declaration?.space === 'shared' && declaration.linkage === 'extern';
      const { reach, hints } = subject[side];
      return (
        hints?.sharedBytes ?? (reach.some((fn) => symbolsOf(fn, isDynamic).length > 0) ? MOST_SHARED_BYTES : undefined)
      );
    };
    this.sharedBytes = both(dynamic);
    this.declared = both((side) => ({
      required: declaredSizes(subject[side].fn, 'reqntid'),
      most: declaredSizes(subject[side].fn, 'maxntid'),
    }));
    this.regions = [...signature.buffers.keys(), ...signature.variables.keys()];
  }

  /** Its buffers have no end to speak of. Both sides have the same, so those of the other's launch may be passed. */
  launchOf(trial: Trial, side: Side, known?: Launch['buffers']): Launch {
    const { fn } = this.subject[side];
    const head = { kernel: fn.symbol.name, grid: trial.grid, block: this.blockOf(trial, side) };
    if (trial.given) return { ...trial.given, ...head, ...this.givenParts(trial, trial.given, side) };
    const { parameters, buffers, variables } = this.signature;
    const filled = [...variables].flatMap(([region, { [side]: symbol }]) =>
      symbol ? [[symbol.name, this.contentsOf(region, trial, sizeOf(symbol.declaration!))] as const] : [],
    );
    return {
      ...head,
      ...(this.cluster && { cluster: this.cluster }),
      ...(this.sharedBytes[side] && { sharedBytes: this.sharedBytes[side] }),
      args: fn.parameters.map((symbol, at) => this.argumentOf(parameters[side][at]!, symbol, trial)),
      buffers:
        known ??
        Object.fromEntries(
          Array.from(buffers, ([region, name]) => {
            const contents = this.contentsOf(region, trial);
            return [name, { ...contents, length: BOUNDLESS_BYTES / bytesOfType(contents.type) }];
          }),
        ),
      ...(filled.length > 0 && { variables: Object.fromEntries(filled) }),
    };
  }

  /**
   * Each buffer ends where the old side stopped touching it, so that an access beyond that is a fault. Its last struct is
   * whole, since a compiler may load a member that this launch does not need.
   */
  sizedTo(trial: Trial, launch: Launch, { outputs }: RunResult): Launch {
    const pointers = Array.from(this.signature.buffers.keys(), (region) => ({
      ...this.pointerTo(region, trial),
      size: structBytesOf(region),
    }));
    const buffers = Object.entries(launch.buffers!).map(([name, contents]) => {
      const { read, written } = outputs.get(name)!;
      const touched = Math.max(
        1,
        read?.end ?? 0,
        written?.end ?? 0,
        ...(contents.fields ?? []).map(({ at }) => at! + 8),
      );
      const ends = pointers.map(({ buffer, offset = 0, size }) =>
        buffer === name ? offset + alignUp(touched - offset, size) : 0,
      );
      return [
        name,
        { ...contents, length: alignUp(Math.max(touched, ...ends), GRAIN_BYTES) / bytesOfType(contents.type) },
      ];
    });
    return { ...launch, buffers: Object.fromEntries(buffers) };
  }

  /** Sides that are each written for one size of block get their own. */
  private blockOf({ block }: Trial, side: Side): number[] {
    const { required, most } = this.declared[side];
    const own = required ?? this.subject[side].hints?.block;
    const isOtherRequired = SIDES.some((each) => this.declared[each].required);
    const sizes = own ?? (most && (isOtherRequired || threadsIn(most) < threadsIn(block)) ? most : block);
    return sizes.slice(0, Math.max(1, sizes.findLastIndex((size) => size > 1) + 1));
  }

  /** The user wrote the launch for one of the sides. What the other takes besides, it does not read. */
  private givenParts({ values }: Trial, given: Launch, side: Side): Partial<Launch> {
    const { parameters } = this.signature;
    const args = given.args ?? [];
    const own = args.length === parameters.new.length ? 'new' : 'old';
    if (args.length !== parameters[own].length) return {};
    const { fn, hints } = this.subject[side];
    return {
      ...(hints?.sharedBytes !== undefined && { sharedBytes: hints.sharedBytes }),
      args: fn.parameters.map((symbol, at) => {
        const region = parameters[side][at]!;
        const argument = args[parameters[own].indexOf(region)];
        const type = ELEMENT_TYPES.find((each) => argument && each in argument);
        if (!type) return argument ?? unread(symbol);
        const value = values.get(region.fields.get(0)!) ?? (argument as Record<ElementType, Scalar>)[type];
        const bytes = sizeOf(symbol.declaration!)!;
        return scalarOf(!isFloatType(type) && bytes !== bytesOfType(type) ? signedType(bytes) : type, value);
      }),
    };
  }

  private argumentOf(region: Region, symbol: PtxSymbol, trial: Trial): Argument {
    const bytes = sizeOf(symbol.declaration!)!;
    const first = region.fields.get(0);
    if (symbol.declaration!.dimensions.length === 0 && first && region.fields.size === 1 && bytes <= 8) {
      const { kind, type } = roleOf(first);
      if (kind === 'pointer' ? bytes === 8 : kind === 'float' && bytesOfType(type) === bytes)
        return this.valueOf(first, trial);
      // The sides may declare an integer at different widths.
      if (kind !== 'float' && kind !== 'pointer') return scalarOf(signedType(bytes), trial.values.get(first)!);
    }
    const struct = [...this.arraysOf(region, trial, bytes), ...this.fieldsOf(region, trial, bytes)];
    return struct.length > 0 ? { struct } : unread(symbol);
  }

  /** Each runs up to the next that is no member of the same struct. */
  private arraysOf({ arrays }: Region, trial: Trial, bytes: number): Field[] {
    const starts = [...arrays.keys()].sort((a, b) => a - b);
    return starts.flatMap((start) => {
      const { input, stride } = arrays.get(start)!;
      const role = roleOf(input);
      const end = Math.min(starts.find((it) => it >= start + stride) ?? bytes, bytes);
      // What is only compared is a size, and may need to pass a block or an unrolled loop.
      const unit = role.kind === 'integer' && input.bytes > 1 ? 67 : 1;
      const numberFor = (draw: number) =>
        role.kind === 'float' ? 0.35 * (draw % 7) - 0.8 : unit * (draw % (role.kind === 'flag' ? 2 : 5));
      return Array.from({ length: Math.floor((end - start - input.bytes) / stride) + 1 }, (_, at) => ({
        ...(role.kind === 'pointer'
          ? this.pointerTo(role.pointee, trial, at * ROW_BYTES)
          : scalarOf(role.type, numberFor(at + trial.seed + start))),
        at: start + at * stride,
      }));
    });
  }

  private valueOf(input: Input, trial: Trial): Argument {
    const role = roleOf(input);
    return role.kind === 'pointer'
      ? this.pointerTo(role.pointee, trial)
      : scalarOf(role.type, trial.values.get(input) ?? 0);
  }

  /** A field that is wider than its type holds several alike. */
  private fieldsOf({ fields }: Region, trial: Trial, end = Infinity): Field[] {
    return [...fields]
      .filter(([at, { bytes }]) => at >= 0 && at + bytes <= end)
      .flatMap(([at, input]) => {
        const size = bytesOfType(roleOf(input).type);
        return Array.from({ length: input.bytes / size }, (_, piece) => ({
          ...this.valueOf(input, trial),
          at: at + piece * size,
        }));
      });
  }

  private pointerTo(region: Region, { redirected, hasMargin }: Trial, further = 0): Pointer {
    const { to, offset: shift } = redirected?.region === region ? redirected : { to: region, offset: 0 };
    const offset = to ? shift + further + (hasMargin && !isStruct(to) ? MARGIN_BYTES : 0) : 0;
    return { buffer: to && this.signature.buffers.get(to)!, ...(offset > 0 && { offset }) };
  }

  private landmarksIn({ values }: Trial): Landmarks {
    const numbers = [...values].filter(([, value]) => typeof value === 'number');
    const argumentsOf = (isFloat: boolean) =>
      numbers.flatMap(([input, value]) => ((roleOf(input).kind === 'float') === isFloat ? Number(value) : []));
    return {
      floats: [...argumentsOf(true), ...this.landmarks.floats],
      integers: [...argumentsOf(false).flatMap((value) => [value, value - 1]), ...this.landmarks.integers],
    };
  }

  private contentsOf(region: Region, trial: Trial, bytes = STRUCTS * structBytesOf(region)): Contents {
    if (region.arrays.size > 0)
      return { type: 'u32', fields: [...this.arraysOf(region, trial, bytes), ...this.fieldsOf(region, trial)] };
    const role = contentRole(region);
    const fill =
      role.kind === 'pointer'
        ? {
            type: role.type,
            repeat: Array.from({ length: ROWS }, (_, row) => this.pointerTo(role.pointee, trial, row * ROW_BYTES)),
          }
        : // What is only written starts as numbers too, so that a store which is lost shows even if it stored zero.
          fillOf(
            region.isRead || role.kind === 'float' ? role : { ...role, kind: 'integer' },
            region.isRead ? dataOf(trial, region) : 'plain',
            trial.seed * 100 + this.regions.indexOf(region),
            () => this.landmarksIn(trial),
          );
    return isStruct(region) && region.fields.size > 0 ? { ...fill, fields: this.fieldsOf(region, trial) } : fill;
  }
}

function unread({ declaration }: PtxSymbol): Argument {
  const bytes = sizeOf(declaration!)!;
  return [1, 2, 4, 8].includes(bytes) ? scalarOf(signedType(bytes), 0) : { hex: '00' };
}
