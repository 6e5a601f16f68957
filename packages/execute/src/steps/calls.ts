// Calls, returns and the other ends of a path.
import { dataType } from '@asmgold/isa';
import type { Operand, PtxSymbol } from '@asmgold/ptx';
import { heap, LANE_WORDS } from '../core/heap.js';
import { firstLane, forEachLane, groupLanes } from '../lanes.js';
import { enter, exit, leave, pass, putWord, resume, takeWord } from '../machine/frames.js';
import { getNumber } from '../machine/slots.js';
import type { Frame, Passed, Transfer, Warp } from '../machine/state.js';
import { MOST_STACK_BYTES } from '../memory/addresses.js';
import { UnsupportedInstruction } from '../unsupported.js';
import { actorAt, B64, illegal, type Lower, required } from './lowering.js';
import { RUNTIME } from './runtime.js';
import { plainRequest } from './units.js';

/** A GPU's stack is far smaller. */
const MOST_DEPTH = 4096;

const itemsOf = (operand: Operand | undefined) => (operand?.kind === 'list' ? operand.items : []);

function numberIn(warp: Warp, frame: Frame, from: Passed, lane: number, site: number): number {
  const word = (at: number) => {
    takeWord(warp, frame, from, at, 1 << lane, site);
    return heap.data[LANE_WORDS * lane]!;
  };
  return (word(0) >>> 0) + (from.size > 4 ? word(1) * 2 ** 32 : 0);
}

function putNumber(warp: Warp, frame: Frame, to: Passed, lane: number, site: number, value: number): void {
  for (let word = 0; word < 2 && 4 * word < to.size; word++) {
    heap.data[LANE_WORDS * lane] = Math.floor(value / 2 ** (32 * word));
    putWord(warp, frame, to, word, 1 << lane, site);
  }
}

export const call: Lower = ({ operands, destination, sources, site, compiled, instruction, file }) => {
  const callee = required(sources[0]?.kind === 'name' && sources[0].symbol);
  const { definitions, functionsByAddress } = operands.layout;
  const definition = definitions.items.get(callee);
  const parameters = definition?.kind === 'function' ? definition.parameters : [];
  const values = itemsOf(sources[1]).map((item, at) =>
    operands.passed(item, dataType(parameters[at]?.declaration?.type ?? '')),
  );
  const results = itemsOf(destination).map((item) => operands.passed(item));

  function callRuntime(warp: Warp, mask: number, frame: Frame, { name }: PtxSymbol): void {
    const provided = RUNTIME.get(name);
    if (!provided)
      throw new UnsupportedInstruction(name, { file, line: instruction.line }, 'it is an external function');
    forEachLane(mask, (lane) => {
      const result = provided(
        warp,
        lane,
        site,
        values.map((value) => numberIn(warp, frame, value, lane, site)),
      );
      if (results[0]) putNumber(warp, frame, results[0], lane, site, result);
    });
  }

  function callOne(warp: Warp, mask: number, caller: Frame, next: number, symbol: PtxSymbol): void {
    const code = compiled.get(definitions.items.get(symbol)?.symbol ?? symbol);
    if (code === undefined) {
      callRuntime(warp, mask, caller, symbol);
      resume(warp, caller, next, mask);
      return;
    }
    if (code.source.entry || code.parameters.length !== values.length || code.results.length < results.length) {
      illegal(warp, mask, site, `the call does not fit ${symbol.name}`);
    }
    if (caller.depth === MOST_DEPTH || caller.stackEnd > MOST_STACK_BYTES)
      illegal(warp, mask, site, 'the stack overflows');
    const frame = enter(warp, code, mask, { caller, next, site, results });
    for (const [at, value] of values.entries()) pass(warp, [caller, value], [frame, code.parameters[at]!], mask, site);
    resume(warp, frame, 0, mask);
  }

  if (callee.kind !== 'register')
    return { transfer: (warp, mask, frame, next) => callOne(warp, mask, frame, next, callee) };
  const pointer = operands.one(sources[0], B64);
  return {
    transfer(warp, mask, frame, next) {
      const targetOf = (lane: number) => functionsByAddress.get(getNumber(frame.base, pointer, lane));
      for (const lanes of groupLanes(mask, targetOf)) {
        callOne(
          warp,
          lanes,
          frame,
          next,
          targetOf(firstLane(lanes)) ?? illegal(warp, lanes, site, 'it calls what is not a function'),
        );
      }
    },
  };
};

/** A device function that was launched leaves each thread's results in a row. */
function keepResults(warp: Warp, mask: number, frame: Frame, site: number): void {
  const { access, shape, results } = warp.machine;
  const [x, y, z] = shape.block;
  const first = warp.block.number * x * y * z + 32 * warp.index;
  for (const [index, result] of frame.code.results.entries()) {
    const request = plainRequest(site, result.size % 4 === 0 ? 4 : 1);
    for (let at = 0; at < result.size; at += request.size) {
      takeWord(warp, frame, result, at >> 2, mask, site);
      forEachLane(mask, (lane) => {
        heap.data[LANE_WORDS * lane]! >>>= 8 * (at & 3);
        heap.addresses[lane] = results[index]!.address + (first + lane) * result.size + at;
      });
      access.locate(warp, request, mask);
      access.write(warp, request, mask);
    }
  }
}

export const returning =
  (site: number): Transfer =>
  (warp, mask, frame) => {
    const { call: from, code } = frame;
    if (from === undefined) {
      if (code.results.length > 0) keepResults(warp, mask, frame, site);
      exit(warp, mask, frame);
      return;
    }
    for (const [at, result] of from.results.entries())
      pass(warp, [frame, code.results[at]!], [from.caller, result], mask, from.site);
    leave(warp, frame, mask);
    resume(warp, from.caller, from.next, mask);
  };

export const ending: Lower = ({ instruction: { opcode }, site }) => {
  if (opcode === 'ret') return { transfer: returning(site) };
  if (opcode === 'exit') return { transfer: exit };
  return { act: (warp, mask) => warp.machine.problems.stop('trap', `it runs ${opcode}`, [actorAt(warp, mask, site)]) };
};
