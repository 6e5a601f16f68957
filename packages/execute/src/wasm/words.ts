// Expressions and statements on 32-bit words, for code that is written by hand. A number stands for that constant,
// and comparisons are unsigned. `and` and `or` work out both sides; `all` and `any` stop early.
import { branch, type Code, get, I32, i32, i64, set, unsigned, type ValueType, type WasmFunction } from './encoder.js';

export type Word = number | readonly Code[];

export const word = (value: Word): Code => (typeof value === 'number' ? i32.constant(value) : value);

const operator =
  (opcode: number) =>
  (first: Word, ...others: Word[]): Code[] => [word(first), others.map((other) => [word(other), opcode])];

export const add = operator(i32.add);
export const sub = operator(i32.sub);
export const mul = operator(i32.mul);
export const and = operator(i32.and);
export const or = operator(i32.or);
export const xor = operator(i32.xor);
export const shl = operator(i32.shl);
export const shr = operator(i32.shr_u);
export const equal = operator(i32.eq);
export const differ = operator(i32.ne);
export const below = operator(i32.lt_u);
export const atMost = operator(i32.le_u);
export const not = (value: Word): Code[] => [word(value), i32.eqz];
export const lowestBit = (value: Word): Code[] => [word(value), i32.ctz];
export const bitCount = (value: Word): Code[] => [word(value), i32.popcnt];
/** As an i64. */
export const long = (value: Word): Code[] => [word(value), i64.extend_u];

export const choose = (condition: Word, ifTrue: Word, ifFalse: Word): Code[] => [
  branch(I32, word(condition), word(ifTrue), word(ifFalse)),
];
export const all = (...parts: Word[]): Word => parts.reduceRight((rest, part) => choose(part, rest, 0));
export const any = (...parts: Word[]): Word => parts.reduceRight((rest, part) => choose(part, 1, rest));

const loader =
  (...opcode: number[]) =>
  (address: Word, offset = 0): Code[] => [word(address), opcode, 0, unsigned(offset)];
const storer =
  (...opcode: number[]) =>
  (address: Word, offset: number, value: Word): Code => [word(address), word(value), opcode, 0, unsigned(offset)];

export const load = loader(0x28);
export const loadLong = loader(0x29);
export const loadDouble = loader(0x2b);
export const loadVector = loader(0xfd, 0x00);
/** By bytes: unsigned, then signed. */
export const NARROW_LOADS = { 1: [loader(0x2d), loader(0x2c)], 2: [loader(0x2f), loader(0x2e)], 4: [load, load] };
export const store = storer(0x36);
export const storeLong = storer(0x37);
export const storeDouble = storer(0x39);
export const storeVector = storer(0xfd, 0x0b);
export const NARROW_STORES = { 1: storer(0x3a), 2: storer(0x3b), 4: store };

/** Adds to a counter of 64 bits. */
export const increase = (address: Word, offset: number, by: Word): Code =>
  storeLong(address, offset, [loadLong(address, offset), long(by), i64.add]);

const [BLOCK, LOOP, IF, ELSE, END, NOTHING, BREAK, BREAK_IF] = [0x02, 0x03, 0x04, 0x05, 0x0b, 0x40, 0x0c, 0x0d];

export const when = (condition: Word, body: Code, otherwise: Code = []): Code => [
  word(condition),
  IF,
  NOTHING,
  body,
  ELSE,
  otherwise,
  END,
];
export const doWhile = (body: Code, condition: Word): Code => [LOOP, NOTHING, body, word(condition), BREAK_IF, 0, END];
export const whileDo = (condition: Word, body: Code): Code => [
  BLOCK,
  NOTHING,
  LOOP,
  NOTHING,
  not(condition),
  BREAK_IF,
  1,
  body,
  BREAK,
  0,
  END,
  END,
];
export const leave = (value: Word = []): Code => [word(value), 0x0f];
export const drop = (value: Word): Code => [word(value), 0x1a];

export type Local = Code[] & { set(value: Word): Code };

const localAt = (index: number): Local =>
  Object.assign([get(index)], { set: (value: Word) => set(index, word(value)) });

/** The parameters and locals of one function. Locals start as zero. */
export class Scope {
  private readonly types: ValueType[] = [];

  constructor(private readonly firstLocal: number) {}

  parameters<const Name extends string>(...names: Name[]): Record<Name, Local> {
    return Object.fromEntries(names.map((name, index) => [name, localAt(index)])) as Record<Name, Local>;
  }

  local(type: ValueType = I32): Local {
    return localAt(this.firstLocal + this.types.push(type) - 1);
  }

  locals<const Name extends string>(type: ValueType, ...names: Name[]): Record<Name, Local> {
    return Object.fromEntries(names.map((name) => [name, this.local(type)])) as Record<Name, Local>;
  }

  /** The mask is not empty. `rest` has the lane in hand and those after it. */
  eachLane(mask: Word, body: (lane: Local) => Code, rest = this.local()): Code {
    const lane = this.local();
    return [rest.set(mask), doWhile([lane.set(lowestBit(rest)), body(lane), rest.set(and(rest, sub(rest, 1)))], rest)];
  }

  finish(signature: number, body: Code): WasmFunction {
    return { signature, locals: this.types, body };
  }
}
