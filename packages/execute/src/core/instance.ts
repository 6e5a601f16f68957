// The hand-written core as one module, and the modules of generated routines that call it.
import { noise } from '../floats/noise.js';
import type { FloatFunction } from '../floats/operations.js';
import { type Code, call, f64, get, type Import, i32, instantiate, type WasmFunction } from '../wasm/encoder.js';
import { load, Scope } from '../wasm/words.js';
import { FUNCTION, type Host, QUESTIONS, SIGNATURE, SIGNATURES } from './calls.js';
import { runRoutine, runSteps } from './dispatch.js';
import { BRANCH, STATE, setWordAt, wasmMemory } from './heap.js';
import { locate } from './locate.js';
import { read, write } from './races.js';
import { count } from './traffic.js';

type Stage = (a: number, b: number, c: number, d: number, e: number, f: number) => number;

export type Core = Record<Exclude<keyof typeof FUNCTION, 'float' | 'host'> | 'runSteps' | 'runRoutine', Stage>;

const floatFunctions: FloatFunction[] = [];
let answers: ((...values: number[]) => number)[] = [];
let instance: { core: Core; table: WebAssembly.Table; imports: Import[] } | undefined;

function create() {
  const table = new WebAssembly.Table({ element: 'anyfunc', initial: BRANCH + 1 });
  const imported = (value: unknown, at: number): Import => ({
    kind: 'function',
    signature: at === FUNCTION.float ? SIGNATURE.float : SIGNATURE.stage,
    value,
  });
  const memory: Import = { kind: 'memory', value: wasmMemory() };
  const callFloat = (index: number, a: number, b: number, c: number) => floatFunctions[index]!(a, b, c);
  const callHost: Stage = (question, a, b, c, d, e) => answers[question]!(a, b, c, d, e);
  // Other modules call JavaScript through this, and so need no wrapper of their own.
  const passOn = new Scope(4).finish(SIGNATURE.float, call(FUNCTION.float, get(0), get(1), get(2), get(3)));
  // In the order of `FUNCTION`.
  const stages = {
    locate: locate(),
    read: read(false),
    write: write(false),
    count: count(),
    readQuickly: read(true),
    writeQuickly: write(true),
    runSteps: runSteps(),
    runRoutine: runRoutine(),
  };
  const exported = instantiate(
    SIGNATURES,
    [...[callFloat, callHost].map(imported), memory, { kind: 'table', value: table }],
    [...Object.values(stages), passOn],
  );
  const core = Object.fromEntries(Object.keys(stages).map((name, at) => [name, exported[at]])) as Core;
  // A routine never asks the host itself, so any stage can hold that place.
  const imports = [exported.at(-1), core.count, ...exported.slice(0, FUNCTION.writeQuickly - FUNCTION.host)].map(
    imported,
  );
  return { core, table, imports: [...imports, memory] };
}

export function coreOf(): Core {
  instance ??= create();
  return instance.core;
}

/** For the run that starts now; `undefined` lets the last one go. */
export function attach(host: Host | undefined, noiseSeed = 0): void {
  answers = host ? QUESTIONS.map((question) => host[question].bind(host)) : [];
  noise.seed = noiseSeed;
  setWordAt(STATE.noise, noiseSeed);
}

export const NOISE_SEED: Code[] = load(STATE.noise);

export function callFloatFunction(compute: FloatFunction, doubles: readonly Code[]): Code {
  const operands = [0, 1, 2].map((index) => doubles[index] ?? f64.constant(0));
  return call(FUNCTION.float, i32.constant(floatFunctions.push(compute) - 1), operands);
}

const routines = new Map<string, number>();
const unlinked: WasmFunction[] = [];

/** The number of the routine that has this key. It can be called once `linkRoutines` has been. */
export function routineFor(key: string, generate: () => WasmFunction): number {
  let routine = routines.get(key);
  if (routine === undefined) {
    unlinked.push(generate());
    routine = BRANCH + 1 + routines.size;
    routines.set(key, routine);
  }
  return routine;
}

/** Puts the new routines in one module, since each module has a cost of its own. */
export function linkRoutines(): void {
  if (unlinked.length === 0) return;
  instance ??= create();
  const { table, imports } = instance;
  const first = table.grow(unlinked.length);
  for (const [at, routine] of instantiate(SIGNATURES, imports, unlinked.splice(0)).entries())
    table.set(first + at, routine);
}
