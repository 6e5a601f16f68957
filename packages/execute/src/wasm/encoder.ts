// The part of WebAssembly's binary format that the routines need. Code is nested lists of bytes, in stack order.

export type Code = number | readonly Code[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F32 = 0x7d;
export const F64 = 0x7c;
export const V128 = 0x7b;
export type ValueType = typeof V128 | typeof I32 | typeof I64 | typeof F32 | typeof F64;

export const unsigned = (value: number): Code => (value < 128 ? value : [(value & 127) | 128, unsigned(value >>> 7)]);

const signedWord = (value: number): Code =>
  value >= -64 && value < 64 ? value & 127 : [(value & 127) | 128, signedWord(value >> 7)];

function signed(value: bigint): number[] {
  const bytes: number[] = [];
  for (let rest = value; ; rest >>= 7n) {
    const byte = Number(rest & 127n);
    if (rest >= -64n && rest < 64n) return [...bytes, byte];
    bytes.push(byte | 128);
  }
}

/** Numbers a run of opcodes that the format lists one after another. */
function opcodes<const Name extends string>(first: number, ...names: Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name, index) => [name, first + index])) as Record<Name, number>;
}

const integers = (comparisons: number, arithmetic: number) => ({
  ...opcodes(comparisons, 'eqz', 'eq', 'ne', 'lt_s', 'lt_u', 'gt_s', 'gt_u', 'le_s', 'le_u', 'ge_s', 'ge_u'),
  ...opcodes(arithmetic, 'clz', 'ctz', 'popcnt', 'add', 'sub', 'mul', 'div_s', 'div_u', 'rem_s', 'rem_u'),
  ...opcodes(arithmetic + 10, 'and', 'or', 'xor', 'shl', 'shr_s', 'shr_u'),
});

const floats = (comparisons: number, arithmetic: number) => ({
  ...opcodes(comparisons, 'eq', 'ne', 'lt', 'gt', 'le', 'ge'),
  ...opcodes(arithmetic, 'abs', 'neg', 'ceil', 'floor', 'trunc', 'nearest', 'sqrt'),
  ...opcodes(arithmetic + 7, 'add', 'sub', 'mul', 'div', 'min', 'max'),
});

export const i32 = {
  ...integers(0x45, 0x67),
  constant: (value: number | bigint): Code => [
    0x41,
    signedWord(typeof value === 'number' ? value | 0 : Number(BigInt.asIntN(32, value))),
  ],
  wrap: 0xa7,
  reinterpret: 0xbc,
};

export const i64 = {
  ...integers(0x50, 0x79),
  constant: (value: number | bigint): Code => [0x42, signed(BigInt.asIntN(64, BigInt(value)))],
  ...opcodes(0xac, 'extend_s', 'extend_u'),
  trunc_sat_s: [0xfc, 6],
  trunc_sat_u: [0xfc, 7],
  reinterpret: 0xbd,
};

export const f32 = { ...floats(0x5b, 0x8b), demote: 0xb6, reinterpret: 0xbe };

export const f64 = {
  ...floats(0x61, 0x99),
  constant: (value: number): Code => [0x44, [...new Uint8Array(Float64Array.of(value).buffer)]],
  ...opcodes(0xb7, 'convert_i32_s', 'convert_i32_u', 'convert_i64_s', 'convert_i64_u', 'promote'),
  reinterpret: 0xbf,
};

const END = 0x0b;

export const get = (local: number): Code => [0x20, unsigned(local)];
export const set = (local: number, value: Code): Code => [value, 0x21, unsigned(local)];
export const call = (index: number, ...operands: Code[]): Code => [operands, 0x10, unsigned(index)];
/** Works out both values. */
export const select = (condition: Code, ifTrue: Code, ifFalse: Code): Code => [ifTrue, ifFalse, condition, 0x1b];
/** Works out one. */
export function branch(type: ValueType, condition: Code, ifTrue: Code, ifFalse: Code): Code {
  return [condition, 0x04, type, ifTrue, 0x05, ifFalse, END];
}

export interface Signature {
  parameters: ValueType[];
  results: ValueType[];
}

export interface WasmFunction {
  /** An index into the module's signatures. */
  signature: number;
  locals: ValueType[];
  body: Code;
}

export type Import = { value: unknown } & ({ kind: 'function'; signature: number } | { kind: 'memory' | 'table' });

function flattened(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else {
    // This runs before the engine has optimized anything, when an iterator and a call for each byte are slow.
    for (let at = 0; at < code.length; at++) {
      const part = code[at]!;
      if (typeof part === 'number') bytes.push(part);
      else flattened(part, bytes);
    }
  }
  return bytes;
}

const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => vector(flattened(code));
const section = (id: number, items: readonly Code[]): Code => [id, sized(vector(items))];
const name = (index: number): Code => vector([...String(index)].map((digit) => digit.charCodeAt(0)));

/** Imports and exports have numbers for names, so nothing but numbers ever gets into a module. */
export function instantiate(
  signatures: readonly Signature[],
  imports: readonly Import[],
  functions: readonly WasmFunction[],
): unknown[] {
  const describe = (item: Import) =>
    item.kind === 'function' ? [0, item.signature] : item.kind === 'memory' ? [2, 0, 0] : [1, 0x70, 0, 0];
  const first = imports.filter(({ kind }) => kind === 'function').length;
  const types = signatures.map(({ parameters, results }) => [0x60, vector(parameters), vector(results)]);
  const imported = imports.map((item, index) => [name(0), name(index), describe(item)]);
  const declared = functions.map(({ signature }) => signature);
  const exported = functions.map((_, index) => [name(index), 0, unsigned(first + index)]);
  const bodies = functions.map(({ locals, body }) => sized([vector(locals.map((type) => [1, type])), body, END]));
  const bytes = flattened([
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [section(1, types), section(2, imported), section(3, declared), section(7, exported), section(10, bodies)],
  ]);
  const values = Object.fromEntries(imports.map(({ value }, index) => [index, value as WebAssembly.ImportValue]));
  return Object.values(new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), { 0: values }).exports);
}
