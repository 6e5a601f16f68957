// A short way to write operations. Numbers stand for constants as wide as the operands beside them.
import { Budget } from '@asmgold/base';
import { applyFloat, conditionOf, Graph, markCount, RULE_FAMILIES, resize, select } from '../../src/index.js';

const AMOUNTS_FROM = { shl: 1, lshr: 1, ashr: 1 };

export function builder(width, { families = RULE_FAMILIES, lowBits = 0 } = {}) {
  const graph = new Graph(new Budget(1e7), families);
  const isTerm = (operand) => typeof operand === 'object';
  const lift = (operands, amountsFrom = operands.length) =>
    operands.map((operand, index) =>
      isTerm(operand)
        ? operand
        : graph.constant(index >= amountsFrom ? 32 : (operands.find(isTerm)?.width ?? width), BigInt(operand)),
    );
  const tools = {
    graph,
    width,
    /** The sign bit. */
    top: 1n << BigInt(width - 1),
    x: graph.input('x', width),
    y: graph.input('y', width),
    z: graph.input('z', width),
    /** At most 1000, like a thread index. */
    small: resize(graph, graph.input('small', 10, 1000n), width),
    tid: graph.apply('zext', width, [graph.index('tid', 95n)]),
    concat: (...args) =>
      graph.apply(
        'concat',
        args.reduce((total, arg) => total + arg.width, 0),
        args,
      ),
    fcompare: (name, ...args) => graph.apply('fcompare', 1, lift(args), name),
    float: (operation, mode, ...args) =>
      applyFloat(graph, { operation, mode: { ...mode, format: `f${width}` } }, lift(args), width),
    select: (test, ...args) => select(graph, conditionOf(graph, test), ...lift(args)),
  };
  for (const kind of 'add sub mul udiv sdiv urem srem umin umax smin smax and or xor shl lshr ashr eq ult slt'.split(
    ' ',
  )) {
    tools[kind] = (...operands) => {
      const args = lift(operands, AMOUNTS_FROM[kind]);
      return graph.apply(kind, /^(eq|.lt)$/.test(kind) ? 1 : args[0].width, args);
    };
  }
  for (const kind of ['zext', 'sext', 'trunc']) tools[kind] = (value, to) => graph.apply(kind, to, [value]);
  for (const name of ['x', 'y', 'z']) markCount(graph, tools[name], lowBits);
  return tools;
}
