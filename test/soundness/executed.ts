// Runs a pair on the executor, which shares only the meanings of opcodes with the prover.
import { cached } from '@asmgold/base';
import {
  type Argument,
  type Contents,
  differingElements,
  Executable,
  type Launch,
  LaunchError,
  type RunResult,
  UnsupportedInstruction,
} from '@asmgold/execute';
import { sizeOf } from '@asmgold/prove';
import { declaredSizes } from '@asmgold/ptx';
import type { Comparison } from './compare.js';
import { Random } from './random.js';
import type { Subject } from './subjects.js';

const STEP_LIMIT = 1_000_000;
const SEEDS_TRIED = 24;
const BUFFER_WORDS = 2 ** 26;
const SHARED_BYTES = 96 * 1024;

const EDGES = [0, 1, 31, 32, 0xff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000, 0x3f800800];
// biome-ignore format: a table
const BLOCKS = [[32], [64], [128], [256], [5], [16, 16], [32, 4]];

/** Each is harmless when it is read as the others are meant to be, except as an index. */
const FILLINGS: ((seed: number) => Omit<Contents, 'length'>)[] = [
  (seed) => ({ type: 'u32', random: { seed, max: 39 } }),
  (seed) => ({ type: 'f32', random: { seed } }),
  (seed) => ({ type: 'f16', random: { seed } }),
];

/**
 * The same seed gives the same launch to two versions of a function, even if one has more parameters. An odd seed is
 * wild: it adds edge values and buffers that overlap.
 */
function launchFor({ fn }: Subject, seed: number): Launch {
  const random = new Random(seed);
  const isWild = seed % 2 === 1;
  const [filling, unit] = [random.pick(FILLINGS), random.pick([1, 16, 16])];
  const block = random.pick(BLOCKS);
  const buffers: Record<string, Contents> = {};
  function pointer(): Argument {
    const name = `b${Object.keys(buffers).length}`;
    const edges: Omit<Contents, 'length'> = { type: 'u32', random: { seed, choices: EDGES } };
    const contents =
      isWild && random.oneIn(3) ? edges : (random.oneIn(5) ? random.pick(FILLINGS) : filling)(random.below(1e6));
    buffers[name] = { ...contents, length: BUFFER_WORDS };
    return { buffer: isWild && random.oneIn(6) ? 'b0' : name, offset: 4096 };
  }
  const word = (): Argument => ({
    u32: isWild && random.oneIn(4) ? random.pick(EDGES) : unit * (1 + random.below(unit > 1 ? 8 : 70)),
  });
  const args = fn.parameters.map(({ declaration }): Argument => {
    const { type } = declaration!;
    const bytes = sizeOf(declaration!) ?? 0;
    if (type === 'f32') return { f32: 0.25 + random.below(1000) / 777 };
    if (type === 'f64') return { f64: 0.25 + random.below(1000) / 777 };
    if (bytes === 4) return word();
    if (bytes === 8) return random.oneIn(6) ? { u64: 16 * random.below(20) } : pointer();
    if (bytes % 8 !== 0) return { hex: '03'.padEnd(2 * bytes, '0') };
    return {
      struct: Array.from({ length: bytes / 8 }, () => (random.oneIn(2) ? pointer() : { struct: [word(), word()] })),
    };
  });
  const declared = declaredSizes(fn, 'reqntid') ?? declaredSizes(fn, 'maxntid');
  return {
    kernel: fn.symbol.name,
    grid: [2],
    blocks: 1 + (seed % 3 === 0 ? 1 : 0),
    block: declared ?? block,
    sharedBytes: fn.entry ? SHARED_BYTES : 0,
    args,
    buffers,
  };
}

const executables = new WeakMap<Subject, Executable>();

/** Absent where the function cannot be run so. */
function run(subject: Subject, seed: number, maxSteps: number, junk = 0): RunResult | undefined {
  try {
    const executable = cached(executables, subject, () => new Executable(subject.module));
    return executable.run(launchFor(subject, seed), { maxSteps, seed: junk });
  } catch (error) {
    if (error instanceof LaunchError || error instanceof UnsupportedInstruction) return undefined;
    throw error;
  }
}

/** What is undefined, or a race, leaves the other side free to do anything. */
const isClean = (result: RunResult | undefined): result is RunResult =>
  (result?.status === 'finished' || result?.status === 'trap') &&
  result.problems.every(({ kind }) => kind === 'trap' || kind === 'uninitialized');

function difference(old: RunResult, fresh: RunResult): string | undefined {
  if (old.status !== fresh.status) return `old: ${old.status}; new: ${fresh.problems[0]?.message ?? fresh.status}`;
  // How far other threads have come by then is a matter of scheduling.
  if (old.status === 'trap') return undefined;
  if (old.printed !== fresh.printed) return 'they print different text';
  for (const [name, before] of old.outputs) {
    const after = fresh.outputs.get(name);
    if (after === undefined) continue;
    for (const at of differingElements(before, after))
      return `in ${name}[${at}] old leaves ${before.element(at)} and new ${after.element(at)}`;
    const [was, is] = [before.read, after.read];
    if (before.kind === 'buffer' && is && !after.written && !(was && was.start <= is.start && is.end <= was.end))
      return `new reads more of ${name}`;
  }
  return undefined;
}

const knownSeeds = new WeakMap<Subject, number[]>();

/** Of the launches that the function finishes cleanly, those that run the most of it. */
function seedsFor(subject: Subject): number[] {
  return cached(knownSeeds, subject, () =>
    Array.from({ length: SEEDS_TRIED }, (_, seed) => ({ seed, result: run(subject, seed, STEP_LIMIT) }))
      .flatMap(({ seed, result }) => (isClean(result) ? { seed, lines: result.lines().size } : []))
      .sort((a, b) => b.lines - a.lines)
      .map(({ seed }) => seed),
  );
}

export interface Pair {
  old: Subject;
  changed: Subject;
  /** The function that both were made from, whose launches they get. */
  original: Subject;
}

export function compareExecuted({ old, changed, original }: Pair, most: number, isTame = false): Comparison {
  let launches = 0;
  for (const seed of seedsFor(original)
    .filter((each) => !isTame || each % 2 === 0)
    .slice(0, most)) {
    const before = run(old, seed, STEP_LIMIT);
    if (!isClean(before)) continue;
    const after = run(changed, seed, 20 * before.instructions + STEP_LIMIT);
    if (after === undefined) continue;
    const differ = difference(before, after);
    // Registers that were never written, and clocks, hold whatever the seed says.
    if (differ && [1, 2, 3].some((junk) => difference(before, run(old, seed, STEP_LIMIT, junk)!))) continue;
    launches++;
    if (differ) return { launches, differ: `${differ}, on launch ${seed}` };
  }
  return { launches };
}
