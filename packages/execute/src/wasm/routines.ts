// A routine does one form of instruction, such as `add.s32` on three registers of 32 bits, for the lanes in a mask. It
// is given where its operands are, so one routine serves every such statement of every module:
//
//   do { lane = ctz(mask); d[lane] = x[lane] + y[lane]; mask &= mask - 1 } while (mask)
import { CodeBuilder } from './builder.js';
import { type Code, doWhile, get, I32, i32, i64, instantiate, set, type WasmFunction } from './encoder.js';
import { HOST_CALL, hostImports } from './host.js';
import type { Value } from './integers.js';

/** How a register holds its 32 values: as one mask, as words, as pairs of words, or as two rows of those. */
export type Storage = 1 | 32 | 64 | 128;

export const storageFor = (width: number): Storage => (width === 1 ? 1 : width <= 32 ? 32 : width <= 64 ? 64 : 128);

export const bytesFor = (storage: Storage): number => Math.max(4 * storage, 8);

export const MOST_OPERANDS = 7;

/** The operands are offsets from `base`: first what it reads, then what it writes. The mask is not empty. */
export type Routine = (base: number, mask: number, ...operands: number[]) => void;

export interface Shape {
  reads: readonly Storage[];
  writes: readonly Storage[];
  /** Each value is as wide as its storage. */
  compute(builder: CodeBuilder, sources: Value[]): Value[];
}

/** It has its routine once `linkForms` has been called. */
export interface Form {
  routine: Routine | undefined;
}

const [BASE, MASK, FIRST_OPERAND] = [0, 1, 2];
const ROUTINE = { parameters: new Array(FIRST_OPERAND + MOST_OPERANDS).fill(I32), results: [] };

function generate({ reads, writes, compute }: Shape): WasmFunction {
  const builder = new CodeBuilder(FIRST_OPERAND + MOST_OPERANDS);
  const starts = [...reads, ...writes].map((_, at) => builder.keep(I32, [get(BASE), get(FIRST_OPERAND + at), i32.add]));
  const rest = builder.newLocal(I32);
  const before = [builder.body, set(rest, get(MASK))];
  const after: Code[] = [];

  builder.body = [];
  const lane = builder.keep(I32, [get(rest), i32.ctz]);
  const address = (at: number, storage: Storage) => [
    starts[at]!,
    lane,
    i32.constant(storage === 32 ? 2 : 3),
    i32.shl,
    i32.add,
  ];
  const sources = reads.map((storage, at) => {
    if (storage === 1) return builder.wrapped(1, [starts[at]!, i32.load, lane, i32.shr_u]);
    if (storage === 32) return builder.value(32, [address(at, storage), i32.load]);
    const rows = storage === 64 ? [0] : [0, bytesFor(64)];
    return builder.concat(rows.map((row) => builder.value(64, [address(at, storage), i64.load(row)])));
  });
  for (const [index, result] of compute(builder, sources).entries()) {
    const [at, storage] = [reads.length + index, writes[index]!];
    if (storage === 1) {
      const bits = builder.newLocal(I32);
      builder.body.push(set(bits, [get(bits), result.code, lane, i32.shl, i32.or]));
      const kept = [starts[at]!, i32.load, get(MASK), i32.constant(-1), i32.xor, i32.and];
      after.push([starts[at]!, kept, get(bits), i32.or, i32.store]);
    } else if (storage === 32) builder.body.push([address(at, storage), result.code, i32.store]);
    else {
      for (let row = 0; 64 * row < storage; row++) {
        const { code } = builder.extract(result, 64 * row, 64);
        builder.body.push([address(at, storage), code, i64.store(row * bytesFor(64))]);
      }
    }
  }
  const next = set(rest, [get(rest), get(rest), i32.constant(1), i32.sub, i32.and]);
  return { signature: 1, locals: builder.locals, body: [before, doWhile([builder.body, next], get(rest)), after] };
}

const forms = new Map<string, Form>();
let unlinked: [Form, WasmFunction][] = [];

/** Equal keys must mean equal shapes. */
export function formOf(key: string, shape: () => Shape): Form {
  let form = forms.get(key);
  if (form === undefined) {
    form = { routine: undefined };
    unlinked.push([form, generate(shape())]);
    forms.set(key, form);
  }
  return form;
}

/** Puts the new forms in one module, since each module has a cost of its own. */
export function linkForms(): void {
  if (unlinked.length === 0) return;
  const functions = unlinked.map(([, code]) => code);
  const routines = instantiate([HOST_CALL, ROUTINE], hostImports(), functions);
  for (const [index, [form]] of unlinked.entries()) form.routine = routines[index] as Routine;
  unlinked = [];
}
