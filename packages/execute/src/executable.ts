import { cached, listed } from '@asmgold/base';
import type { PtxFunction, PtxModule } from '@asmgold/ptx';
import { hasBody } from '@asmgold/ptx';
import { Definitions } from './compile/layout.js';
import { Program } from './compile/program.js';
import { COUNTER, longAt, STATE, setWordAt } from './core/heap.js';
import { attach, coreOf } from './core/instance.js';
import { Counters } from './counters.js';
import { type Device, prepareDevice } from './device.js';
import { LaunchGrid } from './grid.js';
import { hash } from './hash.js';
import { LANES } from './lanes.js';
import { shapeOf, volume } from './launch/shape.js';
import type { Launch } from './launch/types.js';
import { LaunchError } from './launch/values.js';
import { DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS } from './limits.js';
import { Problems, Stop, siteOf } from './machine/problems.js';
import { Scheduler } from './machine/scheduler.js';
import { Attachments, type Machine } from './machine/state.js';
import { Access, actorOf } from './memory/access.js';
import { OutOfMemory, Pool } from './memory/pool.js';
import { Timeline } from './order/timeline.js';
import { RegionOutput } from './output.js';
import type { RunOptions, RunResult, RunStatus } from './result.js';
import { UnsupportedInstruction } from './unsupported.js';

let isRunning = false;

function runToEnd(machine: Machine, scheduler: Scheduler): RunStatus {
  try {
    isRunning = true;
    attach(machine.access, machine.noise);
    setWordAt(STATE.counters, machine.pool.take(COUNTER.bytes * machine.statements.length));
    scheduler.run();
    return machine.problems.hasRace ? 'race' : 'finished';
  } catch (error) {
    if (error instanceof Stop) return error.status;
    if (!(error instanceof OutOfMemory)) throw error;
    machine.problems.add(
      'memory-limit',
      `it needs more than ${Math.floor(machine.pool.limit / 2 ** 20)} MiB of memory`,
      [],
    );
    return 'limit';
  } finally {
    isRunning = false;
    attach(undefined);
  }
}

function resultOf(
  status: RunStatus,
  { problems, statements, timeline, printed, dynamicSharedUsed }: Machine,
  { named }: Device,
  { lines }: Program,
): RunResult {
  const counters = new Counters(statements.length);
  const warpOf = timeline.keepWarps();
  const partyOf = (segment: number, detail: number) => problems.party(actorOf(warpOf(segment), detail));
  return {
    status,
    instructions: longAt(STATE.instructions),
    printed: printed.join(''),
    problems: problems.found,
    dynamicSharedUsed,
    get counts() {
      return counters.sum(counters.ran);
    },
    outputs: new Map(
      named.map(({ region, kind, type }) => [region.name!, new RegionOutput(region, kind, type, partyOf)]),
    ),
    lines: () => new Set(counters.ran.map((site) => statements[site]!.instruction.line)),
    forEachExecuted: (visit) => counters.forEachExecuted(lines, visit),
    statements: () =>
      counters.ran
        .map((site) => ({
          ...siteOf(statements[site]!),
          executed: counters.of(site, COUNTER.executed),
          ...counters.sum([site]),
        }))
        .sort((a, b) => a.line - b.line),
  };
}

/** A module that is ready to run. Each kernel is compiled when it is first launched. */
export class Executable {
  private readonly definitions: Definitions;
  private readonly functions: Map<string, PtxFunction>;
  private readonly kernels: PtxFunction[];
  private readonly programs = new Map<PtxFunction, Program>();
  private readonly file: string | undefined;

  constructor(module: PtxModule, { file }: { file?: string | undefined } = {}) {
    this.definitions = new Definitions(module);
    const functions = module.items.filter((item): item is PtxFunction => item.kind === 'function' && hasBody(item));
    this.functions = new Map(functions.map((fn) => [fn.symbol.name, fn]));
    this.kernels = functions.filter(({ entry }) => entry);
    this.file = file;
  }

  private find(name: string | undefined): PtxFunction {
    const { kernels, functions } = this;
    const sole = kernels.length === 1 ? kernels[0] : undefined;
    const found = name === undefined ? sole : functions.get(name);
    if (found) return found;
    const names = kernels.length > 0 ? kernels.map(({ symbol }) => symbol.name) : [...functions.keys()];
    const likely = names.filter((each) => name !== undefined && each.includes(name));
    const known = `the module has ${listed(likely.length > 0 ? likely : names, 10) || 'none'}`;
    throw new LaunchError('kernel', `${name === undefined ? 'is required' : `nothing is named ${name}`}; ${known}`);
  }

  /** Compiled, with where its parameters and variables lie. */
  program(kernel: string | undefined): Program {
    if (this.definitions.module.addressSize === 32) {
      throw new UnsupportedInstruction('.address_size 32', { file: this.file, line: 1 }, 'addresses have 64 bits here');
    }
    const source = this.find(kernel);
    return cached(this.programs, source, () => new Program(this.definitions, source, this.file));
  }

  run(launch: Launch, options: RunOptions = {}): RunResult {
    if (isRunning) throw new Error('a run cannot start another, since they would share one heap');
    const { maxSteps = DEFAULT_MAX_STEPS, maxMemory = DEFAULT_MAX_MEMORY, seed = 0 } = options;
    const program = this.program(launch.kernel);
    const { statements, layout, kernel } = program;
    const shape = shapeOf(
      launch,
      kernel,
      layout.shared.reduce((bytes, { size }) => bytes + size, 0),
    );
    const blocks = Math.min(launch.blocks ?? Infinity, volume(shape.grid));
    const pool = new Pool(maxMemory);
    const device = prepareDevice(program, launch, blocks * volume(shape.block), options, pool);
    const timeline = new Timeline(Math.ceil(volume(shape.block) / LANES), pool);
    const problems = new Problems(statements, shape.block, timeline.warpsInBlock, options.stopsAtRace);
    const machine: Machine = {
      shape,
      statements,
      memory: device,
      core: coreOf(),
      access: new Access(device, problems),
      problems,
      timeline,
      pool,
      polls: 0,
      dynamicSharedUsed: 0,
      junk: hash(seed, 1),
      noise: options.noise === undefined ? 0 : hash(options.noise, 2) | 1,
      printed: [],
      loaded: new Map(),
      results: device.named.filter(({ kind }) => kind === 'result').map(({ region }) => region),
      state: new Attachments(),
    };
    const grid = new LaunchGrid(machine, program, device, blocks, options.only);
    return resultOf(
      runToEnd(machine, new Scheduler(machine, grid, maxSteps, options.onProgress)),
      machine,
      device,
      program,
    );
  }
}
