import { calculate } from '../arithmetic.js';
import { type Alternative, alternativesOf, choose, isChoiceOfConstants } from '../choices.js';
import type { Rule, RuleFamily } from '../graph.js';
import { isConstant, type Operation } from '../term.js';

const MOST_ALTERNATIVES = 16;

/** f(k, l) is a constant, unless it divides by zero. Sums and bits fold the other operations by themselves. */
const fold: Rule = {
  name: 'fold constants',
  operations: ['udiv', 'sdiv', 'urem', 'srem', 'umin', 'umax', 'smin', 'smax'],
  rewrite(graph, { kind, width, args: [x, y] }) {
    const value = isConstant(x!) && isConstant(y!) ? calculate(kind, width, [x!.constant, y!.constant]) : undefined;
    return value === undefined ? undefined : graph.constant(width, value);
  },
};

/** f(c ? k : l, m) = c ? f(k, m) : f(l, m) */
const foldThrough: Rule = {
  name: 'fold through a choice',
  operations: ['add', 'sub', 'mul', 'and', 'or', 'xor', 'shl', 'lshr', 'ashr', 'zext', 'sext', 'trunc'],
  rewrite(graph, { kind, width, args }) {
    const choice = args.find((arg) => !isConstant(arg));
    if (choice === undefined || !isChoiceOfConstants(choice) || choice.args.length > MOST_ALTERNATIVES)
      return undefined;
    if (!args.every((arg) => arg === choice || isConstant(arg))) return undefined;
    const folded = alternativesOf(choice).map(([condition, value]): Alternative => {
      const operands = args.map((arg) => (arg === choice ? value : arg));
      return [condition, graph.apply(kind as Operation, width, operands)];
    });
    return choose(graph, folded);
  },
};

/** (c ? k : l) & y = c ? k & y : l & y, where y is another choice of two constants; so flags combine as conditions */
const combineFlags: Rule = {
  name: 'combine flags',
  operations: ['and', 'or', 'xor'],
  rewrite(graph, { kind, width, args: [a, b] }) {
    if (![a!, b!].every((arg) => isChoiceOfConstants(arg) && arg.args.length === 2)) return undefined;
    const combined = alternativesOf(a!).map(
      ([condition, value]): Alternative => [condition, graph.apply(kind as Operation, width, [value, b!])],
    );
    return choose(graph, combined);
  },
};

export const constantChoices: RuleFamily = { name: 'choices of constants', rules: [fold, foldThrough, combineFlags] };
