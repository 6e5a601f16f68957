import { cached, listed } from '@asmgold/base';
import type { PtxFunction, PtxModule } from '@asmgold/ptx';
import { Definitions } from './compile/layout.js';
import { Program } from './compile/program.js';
import { prepareDevice } from './device.js';
import { LaunchGrid } from './grid.js';
import { hash } from './hash.js';
import { LANES } from './lanes.js';
import { shapeOf, volume } from './launch/shape.js';
import type { Launch } from './launch/types.js';
import { LaunchError } from './launch/values.js';
import { DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS } from './limits.js';
import { SCRATCH_BYTES } from './machine/frames.js';
import { Problems, Stop, siteOf } from './machine/problems.js';
import { Scheduler } from './machine/scheduler.js';
import { Attachments, type Machine } from './machine/state.js';
import { Access } from './memory/access.js';
import { OutOfMemory, Pool } from './memory/pool.js';
import { COUNTER, COUNTERS } from './memory/traffic.js';
import { Timeline } from './order/timeline.js';
import { RegionOutput } from './output.js';
import type { Counts, RunOptions, RunResult, RunStatus } from './result.js';
import { UnsupportedInstruction } from './unsupported.js';
import { makeRoom, setNoiseSeed } from './wasm/host.js';

function countsAt(counters: Float64Array, sites: readonly number[]): Counts {
  const total = (counter: number) => sites.reduce((sum, site) => sum + counters[COUNTERS * site + counter]!, 0);
  return {
    globalSectors: total(COUNTER.globalSectors),
    globalBytes: total(COUNTER.globalBytes),
    sharedRequests: total(COUNTER.sharedRequests),
    bankConflicts: total(COUNTER.bankConflicts),
  };
}

function runToEnd(machine: Machine, scheduler: Scheduler, maxMemory: number): RunStatus {
  try {
    makeRoom(SCRATCH_BYTES);
    setNoiseSeed(machine.noise);
    scheduler.run();
    return machine.problems.hasRace ? 'race' : 'finished';
  } catch (error) {
    if (error instanceof Stop) return error.status;
    if (!(error instanceof OutOfMemory)) throw error;
    machine.problems.add('memory-limit', `it needs more than ${Math.floor(maxMemory / 2 ** 20)} MiB of memory`, []);
    return 'limit';
  } finally {
    setNoiseSeed(0);
  }
}

/** A module that is ready to run. Each kernel is compiled when it is first launched. */
export class Executable {
  private readonly definitions: Definitions;
  private readonly functions: PtxFunction[];
  private readonly programs = new Map<PtxFunction, Program>();
  private readonly file: string | undefined;

  constructor(module: PtxModule, { file }: { file?: string | undefined } = {}) {
    this.definitions = new Definitions(module);
    this.functions = module.items.filter(
      (item): item is PtxFunction => item.kind === 'function' && item.body !== undefined,
    );
    this.file = file;
  }

  private find(name: string | undefined): PtxFunction {
    const kernels = this.functions.filter(({ entry }) => entry);
    const found =
      name === undefined && kernels.length === 1
        ? kernels[0]
        : this.functions.find(({ symbol }) => symbol.name === name);
    if (found) return found;
    const names = (kernels.length > 0 ? kernels : this.functions).map(({ symbol }) => symbol.name);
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
    const timeline = new Timeline(Math.ceil(volume(shape.block) / LANES), (bytes) => pool.charge(bytes));
    const problems = new Problems(statements, shape.block, timeline.warpsInBlock);
    const counters = new Float64Array(COUNTERS * statements.length);
    const machine: Machine = {
      shape,
      statements,
      memory: device,
      access: new Access(device, problems, counters),
      problems,
      timeline,
      pool,
      counters,
      instructions: 0,
      pauseAt: 0,
      polls: 0,
      junk: hash(seed, 1),
      noise: options.noise === undefined ? 0 : hash(options.noise, 2) | 1,
      printed: [],
      registersEnd: SCRATCH_BYTES,
      spareFrames: new Map(),
      results: device.named.filter(({ kind }) => kind === 'result').map(({ region }) => region),
      state: new Attachments(),
    };
    const grid = new LaunchGrid(machine, program, device, blocks);
    const status = runToEnd(machine, new Scheduler(machine, grid, maxSteps, options.onProgress), maxMemory);

    const executed = (site: number) => counters[COUNTERS * site + COUNTER.executed]!;
    const sites: number[] = [];
    for (let site = 0; site < statements.length; site++) if (executed(site) > 0) sites.push(site);
    const outputs = device.named.map(
      ({ region, kind, type }) => new RegionOutput(region, kind, type, timeline, (actor) => problems.party(actor)),
    );
    return {
      status,
      instructions: machine.instructions,
      printed: machine.printed.join(''),
      problems: problems.found,
      counts: countsAt(counters, sites),
      outputs: new Map(outputs.map((output) => [output.name, output])),
      lines: () => new Set(sites.map((site) => statements[site]!.instruction.line)),
      statements: () =>
        sites
          .map((site) => ({ ...siteOf(statements[site]!), executed: executed(site), ...countsAt(counters, [site]) }))
          .sort((a, b) => a.line - b.line),
    };
  }
}
