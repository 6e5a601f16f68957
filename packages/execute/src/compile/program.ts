// Compiles a kernel and the functions that it can reach into lists of steps.
import { Unsupported } from '@asmgold/base';
import { type Block, findBlocks } from '@asmgold/ir';
import { decode } from '@asmgold/isa';
import type { Instruction, PtxFunction, PtxSymbol } from '@asmgold/ptx';
import { firstLane, groupLanes } from '../lanes.js';
import { resume } from '../machine/frames.js';
import type { Statement } from '../machine/problems.js';
import { getWord, type Slot } from '../machine/slots.js';
import { type Compiled, STEP, Step, type Transfer } from '../machine/state.js';
import { returning } from '../steps/calls.js';
import { loweringOf } from '../steps/index.js';
import { illegal, type Plan, PRED, required, spellingOf } from '../steps/lowering.js';
import { NotRunnable, UnsupportedInstruction } from '../unsupported.js';
import { linkForms, MOST_OPERANDS } from '../wasm/routines.js';
import { type Definitions, Layout } from './layout.js';
import { Operands } from './operands.js';
import { loopsFirst } from './order.js';

export class Program {
  readonly layout: Layout;
  readonly statements: Statement[] = [];
  readonly compiled = new Map<PtxSymbol, Compiled>();
  /** What would stop a run that reached it. */
  readonly unsupported: UnsupportedInstruction[] = [];
  /** To do once every step has its place and every form its routine. */
  private readonly links: (() => void)[] = [];

  constructor(
    definitions: Definitions,
    readonly kernel: PtxFunction,
    readonly file: string | undefined,
  ) {
    this.layout = new Layout(definitions, kernel);
    for (const source of this.layout.functions) this.compiled.set(source.symbol, this.compile(source));
    linkForms();
    for (const link of this.links.splice(0)) link();
  }

  private stepOf(plan: Plan, site: number): Step {
    const step = new Step(
      'form' in plan ? STEP.routine : 'act' in plan ? STEP.act : 'meeting' in plan ? STEP.meeting : STEP.transfer,
      site,
    );
    if ('form' in plan) {
      const offsets = plan.slots.map(({ at }) => at);
      while (offsets.length < MOST_OPERANDS) offsets.push(0);
      step.operands = offsets;
      this.links.push(() => {
        step.routine = plan.form.routine;
      });
    } else if ('meeting' in plan) {
      step.meeting = plan.meeting;
      step.slots = [...(plan.meeting.reads ?? []), ...(plan.meeting.writes ?? [])];
    } else if ('act' in plan) step.act = plan.act;
    else step.transfer = plan.transfer;
    return step;
  }

  private jump(site: number, target: Block, starts: readonly number[]): Step {
    const step = new Step(STEP.branch, site);
    this.links.push(() => {
      step.target = starts[target.index]!;
    });
    return step;
  }

  private lower(
    instruction: Instruction,
    site: number,
    operands: Operands,
    { targets }: Block,
    starts: readonly number[],
  ): Step[] {
    const decoded = decode(instruction);
    if (instruction.opcode === 'bra') return [this.jump(site, targets[0]!, starts)];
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
      return [this.stepOf({ transfer }, site)];
    }
    operands.preludes = [];
    const plans = required(loweringOf(decoded))({
      ...decoded,
      operands,
      site,
      file: this.file,
      compiled: this.compiled,
    });
    if (operands.preludes.length === 0 && !Array.isArray(plans)) return [this.stepOf(plans, site)];
    return [operands.preludes.map((act) => ({ act })), plans].flat().map((plan) => this.stepOf(plan, site));
  }

  private refusal(name: string, line: number, why: string, site: number): Step {
    const error = new UnsupportedInstruction(name, { file: this.file, line }, why);
    this.unsupported.push(error);
    const act = () => {
      throw error;
    };
    return this.stepOf({ act }, site);
  }

  private blocksOf(source: PtxFunction): Block[] {
    try {
      return findBlocks(source.body!);
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      throw new UnsupportedInstruction('bra', { file: this.file, line: error.line }, error.message);
    }
  }

  private compile(source: PtxFunction): Compiled {
    const blocks = this.blocksOf(source);
    const operands = new Operands(this.layout, source, blocks);
    const passed = (symbol: PtxSymbol) => operands.passed({ kind: 'name', symbol });
    const [parameters, results] = [source.entry ? [] : source.parameters.map(passed), source.results.map(passed)];
    const steps: Step[] = [];
    const starts: number[] = [];
    const implicitEnd: Instruction = {
      kind: 'instruction',
      line: source.endLine,
      opcode: 'ret',
      modifiers: [],
      operands: [],
    };
    const endSite = this.statements.push({ owner: source, instruction: implicitEnd }) - 1;
    const order = loopsFirst(blocks);
    for (const [place, block] of order.entries()) {
      starts[block.index] = steps.length;
      for (let position = block.start; position < block.end; position++) {
        const instruction = source.body![position]!;
        if (instruction.kind !== 'instruction') continue;
        const site = this.statements.push({ owner: source, instruction }) - 1;
        const { guard } = instruction;
        let [made, predicate]: [Step[], Slot | undefined] = [[], undefined];
        try {
          predicate = guard && operands.one({ kind: 'name', symbol: guard.symbol }, PRED);
          made = this.lower(instruction, site, operands, block, starts);
        } catch (error) {
          if (!(error instanceof NotRunnable)) throw error;
          made = [this.refusal(spellingOf(instruction), instruction.line, error.message, site)];
        }
        for (const step of made) {
          step.cost = step === made[0] ? 1 : 0;
          step.isGuarded = predicate !== undefined;
          step.guard = predicate?.at ?? 0;
          step.guardFlip = guard?.negated ? -1 : 0;
          steps.push(step);
        }
        operands.finish(instruction);
      }
      const fallsOn = !block.exit || block.exit.guard;
      if (!fallsOn || (block.next && block.next === order[place + 1])) continue;
      const onward = block.next
        ? this.jump(endSite, block.next, starts)
        : this.stepOf({ transfer: returning(endSite) }, endSite);
      // Running off the end costs a step, or a grid of empty kernels would have no limit.
      onward.cost = block.next ? 0 : 1;
      steps.push(onward);
    }
    const { starts: begins, unsettled, frameBytes, stackBytes } = operands;
    return {
      source,
      steps,
      parameters,
      results,
      constants: operands.constantWords(),
      frameBytes,
      unsettled,
      starts: begins,
      stackBytes,
    };
  }
}
