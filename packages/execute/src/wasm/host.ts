// What generated code shares with the rest of the executor: the registers, the noise seed, and calls back out.
import { noise } from '../floats/noise.js';
import type { FloatFunction } from '../floats/operations.js';
import {
  type Code,
  call,
  F64,
  f64,
  get,
  getGlobal,
  I32,
  type Import,
  i32,
  instantiate,
  type Signature,
} from './encoder.js';

const PAGE_BYTES = 65536;
export const HOST_CALL: Signature = { parameters: [I32, F64, F64, F64], results: [F64] };

const functions: FloatFunction[] = [];
let shared: { memory: WebAssembly.Memory; seed: WebAssembly.Global; callOut: WebAssembly.ImportValue } | undefined;

function host() {
  if (shared) return shared;
  const dispatch = (index: number, a: number, b: number, c: number) => functions[index]!(a, b, c);
  // The engine compiles a wrapper for each module that imports JavaScript, so only this one does.
  const body = call(0, get(0), get(1), get(2), get(3));
  const [callOut] = instantiate(
    [HOST_CALL],
    [[{ kind: 'function', signature: 0 }, dispatch]],
    [{ signature: 0, locals: [], body }],
  );
  const seed = new WebAssembly.Global({ value: 'i32', mutable: true });
  shared = { memory: new WebAssembly.Memory({ initial: 0 }), seed, callOut: callOut as WebAssembly.ImportValue };
  return shared;
}

/** For a module whose first signature is `HOST_CALL`. */
export function hostImports(): [Import, WebAssembly.ImportValue][] {
  const { memory, seed, callOut } = host();
  return [
    [{ kind: 'function', signature: 0 }, callOut],
    [{ kind: 'memory' }, memory],
    [{ kind: 'global' }, seed],
  ];
}

export const NOISE_SEED: Code = getGlobal(0);

export function setNoiseSeed(seed: number): void {
  noise.seed = seed;
  host().seed.value = seed;
}

export function callHost(compute: FloatFunction, doubles: readonly Code[]): Code {
  const operands = [0, 1, 2].map((index) => doubles[index] ?? f64.constant(0));
  return call(0, i32.constant(functions.push(compute) - 1), operands);
}

/** The registers of the run in progress. Making room replaces these views. */
export const registers = { words: new Int32Array(0), singles: new Float32Array(0), doubles: new Float64Array(0) };

export function makeRoom(bytes: number): void {
  if (bytes <= registers.words.byteLength) return;
  const { memory } = host();
  memory.grow(Math.ceil((1.5 * bytes - memory.buffer.byteLength) / PAGE_BYTES));
  registers.words = new Int32Array(memory.buffer);
  registers.singles = new Float32Array(memory.buffer);
  registers.doubles = new Float64Array(memory.buffer);
}
