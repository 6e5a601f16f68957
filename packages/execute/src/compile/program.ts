// Compiles a kernel and the functions that it can reach. Each step gets a record for the core, and one that the host
// must do gets its code too.
import { Unsupported } from '@asmgold/base';
import { type Block, findBlocks } from '@asmgold/ir';
import { decode } from '@asmgold/isa';
import type { Instruction, PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { BRANCH, BY_HOST, RECORD } from '../core/heap.js';
import { linkRoutines } from '../core/instance.js';
import { ALL_LANES, firstLane, groupLanes } from '../lanes.js';
import { resume } from '../machine/frames.js';
import type { Statement } from '../machine/problems.js';
import { getWord } from '../machine/slots.js';
import type { Compiled, Step, Transfer } from '../machine/state.js';
import { returning } from '../steps/calls.js';
import { loweringOf } from '../steps/index.js';
import { illegal, type Plan, PRED, required, spellingOf } from '../steps/lowering.js';
import { NotRunnable, UnsupportedInstruction } from '../unsupported.js';
import { type Definitions, Layout } from './layout.js';
import { Operands } from './operands.js';
import { loopsFirst } from './order.js';

const NO_SLOTS: Step['slots'] = [];

class FunctionCompiler {
  private readonly operands: Operands;
  private readonly steps: Step[] = [];
  private records: Int32Array;
  /** By block. */
  private readonly starts: number[] = [];
  private readonly jumps: [step: number, target: Block][] = [];
  private readonly always: number;

  constructor(
    private readonly program: Program,
    private readonly source: PtxFunction,
    private readonly blocks: readonly Block[],
  ) {
    this.operands = new Operands(program.layout, source, blocks);
    this.records = new Int32Array(((source.body!.length + 16) * RECORD.bytes) / 4);
    this.always = this.operands.constant(ALL_LANES, 1).at;
  }

  private add(plan: Plan | { target: Block }, site: number, cost: number, guard = this.always, flip = 0): void {
    const at = (this.steps.length * RECORD.bytes) / 4;
    if (at === this.records.length) {
      const longer = new Int32Array(2 * at);
      longer.set(this.records);
      this.records = longer;
    }
    const { records } = this;
    const step: Step = { site, act: undefined, meeting: undefined, slots: NO_SLOTS, transfer: undefined };
    let routine = BY_HOST;
    if ('routine' in plan) {
      routine = plan.routine;
      for (let index = 0; index < plan.operands.length; index++)
        records[at + RECORD.operands / 4 + index] = plan.operands[index]!;
    } else if ('target' in plan) {
      routine = BRANCH;
      this.jumps.push([this.steps.length, plan.target]);
    } else if ('meeting' in plan) {
      step.meeting = plan.meeting;
      step.slots = [...(plan.meeting.reads ?? []), ...(plan.meeting.writes ?? [])];
    } else if ('act' in plan) step.act = plan.act;
    else step.transfer = plan.transfer;
    records[at + RECORD.routine / 4] = routine;
    records[at + RECORD.site / 4] = site;
    records[at + RECORD.cost / 4] = cost;
    records[at + RECORD.guard / 4] = guard;
    records[at + RECORD.flip / 4] = flip;
    this.steps.push(step);
  }

  private lower(instruction: Instruction, site: number, { targets }: Block): (Plan | { target: Block })[] {
    const { operands, starts, program } = this;
    const decoded = decode(instruction);
    if (instruction.opcode === 'bra') return [{ target: targets[0]! }];
    if (instruction.opcode === 'brx') {
      const index = operands.one(decoded.sources[0]);
      const transfer: Transfer = (warp, mask, frame) => {
        const targetOf = (lane: number) => targets[getWord(frame.base, index, lane)];
        for (const lanes of groupLanes(mask, targetOf)) {
          const target =
            targetOf(firstLane(lanes)) ?? illegal(warp, lanes, site, 'the index is past the end of the table');
          resume(warp, frame, starts[target.index]!, lanes);
        }
      };
      return [{ transfer }];
    }
    const { semantics, destination, sources, types, reads, writes, readsVarying, meaning, combine } = decoded;
    const { file, compiled } = program;
    // Spelled out, since a spread here is a fifth of the time that compiling takes.
    const lowering = {
      instruction,
      semantics,
      destination,
      sources,
      types,
      reads,
      writes,
      readsVarying,
      meaning,
      combine,
      operands,
      site,
      file,
      compiled,
    };
    const lowered = required(loweringOf(decoded))(lowering);
    const plans = Array.isArray(lowered) ? lowered : [lowered];
    return operands.preludes.length === 0 ? plans : [...operands.preludes.splice(0).map((act) => ({ act })), ...plans];
  }

  private addInstruction(instruction: Instruction, block: Block): void {
    const { operands, program } = this;
    const site = program.statements.push({ owner: this.source, instruction }) - 1;
    const { guard } = instruction;
    let [predicate, flip] = [this.always, 0];
    let plans: ReturnType<FunctionCompiler['lower']>;
    try {
      if (guard)
        [predicate, flip] = [operands.one({ kind: 'name', symbol: guard.symbol }, PRED).at, guard.negated ? -1 : 0];
      plans = this.lower(instruction, site, block);
    } catch (cause) {
      if (!(cause instanceof NotRunnable)) throw cause;
      const error = new UnsupportedInstruction(
        spellingOf(instruction),
        { file: program.file, line: instruction.line },
        cause.message,
      );
      const act = () => {
        throw error;
      };
      program.unsupported.push(error);
      operands.preludes.length = 0;
      plans = [{ act }];
    }
    for (const plan of plans) this.add(plan, site, plan === plans[0] ? 1 : 0, predicate, flip);
    operands.finish(instruction);
  }

  compile(): Compiled {
    const { source, operands, steps, starts } = this;
    const passed = (symbol: PtxSymbol) => operands.passed({ kind: 'name', symbol });
    const [parameters, results] = [source.entry ? [] : source.parameters.map(passed), source.results.map(passed)];
    const instruction: Instruction = {
      kind: 'instruction',
      line: source.endLine,
      opcode: 'ret',
      modifiers: [],
      operands: [],
    };
    const end = this.program.statements.push({ owner: source, instruction }) - 1;
    const order = loopsFirst(this.blocks);
    for (const [place, block] of order.entries()) {
      starts[block.index] = steps.length;
      for (let position = block.start; position < block.end; position++) {
        const statement = source.body![position]!;
        if (statement.kind === 'instruction') this.addInstruction(statement, block);
      }
      if (block.exit && !block.exit.guard) continue;
      // Running off the end costs a step, or a grid of empty kernels would have no limit.
      if (block.next === undefined) this.add({ transfer: returning(end) }, end, 1);
      else if (block.next !== order[place + 1]) this.add({ target: block.next }, end, 0);
    }
    const records = this.records.subarray(0, (steps.length * RECORD.bytes) / 4);
    for (const [step, target] of this.jumps)
      records[(step * RECORD.bytes + RECORD.operands) / 4] = starts[target.index]!;
    const { unsettled, frameBytes, stackBytes } = operands;
    return {
      source,
      steps,
      records,
      parameters,
      results,
      constants: operands.constantWords(),
      frameBytes,
      unsettled,
      starts: operands.starts,
      stackBytes,
    };
  }
}

export class Program {
  readonly layout: Layout;
  readonly statements: Statement[] = [];
  /** Of each statement. */
  readonly lines: Int32Array;
  readonly compiled = new Map<PtxSymbol, Compiled>();
  /** What would stop a run that reached it. */
  readonly unsupported: UnsupportedInstruction[] = [];

  constructor(
    definitions: Definitions,
    readonly kernel: PtxFunction,
    readonly file: string | undefined,
  ) {
    this.layout = new Layout(definitions, kernel);
    for (const source of this.layout.functions) {
      try {
        this.compiled.set(source.symbol, new FunctionCompiler(this, source, findBlocks(source.body!)).compile());
      } catch (error) {
        if (!(error instanceof Unsupported || error instanceof NotRunnable)) throw error;
        const line = error instanceof Unsupported ? error.line : source.line;
        throw new UnsupportedInstruction(source.symbol.name, { file, line }, error.message);
      }
    }
    this.lines = new Int32Array(this.statements.map(({ instruction }) => instruction.line));
    linkRoutines();
  }
}
