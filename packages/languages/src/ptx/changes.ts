// Names a change in the terms of GPU programming.
import { dataType, semanticsOf } from '@asmgold/isa';
import { textOf } from '../statements.js';
import type { Statement } from '../view.js';
import { decimalOf } from './floats.js';

/** An instruction, taken apart again. */
interface Parts {
  opcode: string;
  modifiers: string[];
  guard: string;
  literals: string[];
  specials: string[];
}

const ROUNDING = /^(?:r[nzmp]i?|rna|rs|approx|full)$/;

/** What a modifier decides, and what holds where there is none. */
const TOPICS: [topic: string, modifiers: RegExp, absent: string][] = [
  ['rounding', ROUNDING, 'default'],
  ['subnormals', /^ftz$/, 'kept'],
  ['saturation', /^(?:sat|satfinite|relu)$/, 'none'],
  ['memory order', /^(?:volatile|weak|relaxed|acquire|release|acq_rel|sc|mmio)$/, 'default'],
  ['memory scope', /^(?:cta|cluster|gpu|gl|sys)$/, 'default'],
  ['address space', /^(?:global|shared|local|const|param)(?:::\w+)?$/, 'generic'],
  ['caching', /^(?:nc|ca|cg|cs|lu|cv|wb|wt|L[12]::\w+)$/, 'default'],
  ['shuffle mode', /^(?:up|down|bfly|idx)$/, 'none'],
  ['uniformity', /^uni$/, 'not promised'],
  ['matrix shape', /^m\d+n\d+(?:k\d+)?$/, 'none'],
];
const COMPARISON = /^(?:(?:eq|ne|lt|le|gt|ge)u?|lo|ls|hi|hs|num|nan)$/;
const LAUNCH_BOUNDS =
  /^\.(?:maxntid|reqntid|minnctapersm|maxnctapersm|maxnreg|maxclusterrank|reqnctapercluster|explicitcluster)\b/;

function literalsOf({ tokens }: Statement): string[] {
  return tokens.filter(({ role }) => role === 'literal').map(({ text }) => decimalOf(text) ?? text);
}

function partsOf(statement: Statement): Parts | undefined {
  const { tokens } = statement;
  const at = tokens.findIndex(({ role }) => role === 'opcode');
  if (at === -1) return undefined;
  const end = tokens.findIndex(({ role }, index) => index > at && role !== 'modifier');
  const textsOf = (from: number, to: number) => tokens.slice(from, to).map(({ text }) => text);
  return {
    opcode: tokens[at]!.text,
    modifiers: textsOf(at + 1, end).map((text) => text.slice(1)),
    guard: textsOf(0, at).join('').trim(),
    literals: literalsOf(statement),
    specials: tokens.filter(({ role, local }) => role === 'register' && !local).map(({ text }) => text),
  };
}

function change(topic: string, before: string | number | undefined, after: string | number | undefined): string[] {
  return before === after ? [] : [`${topic}: ${before || 'none'} to ${after || 'none'}`];
}

function isAccess(parts: Parts): boolean {
  return ['load', 'store', 'atomic'].includes(semanticsOf(parts).category);
}

function accessWidth(parts: Parts): string {
  const { types, lanes } = semanticsOf(parts);
  return `${(types[0]?.width ?? 0) * lanes} bits`;
}

function typeChanges(before: Parts, after: Parts): string[] {
  if (isAccess(before) && accessWidth(before) !== accessWidth(after)) {
    return change('access width', accessWidth(before), accessWidth(after));
  }
  const [left, right] = [before, after].map((parts) =>
    semanticsOf(parts)
      .types.map(({ name }) => `.${name}`)
      .join(''),
  ) as [string, string];
  const unsigned = (types: string) => types.replaceAll('.s', '.u');
  const untyped = (types: string) => types.replace(/\.[usf]/g, '.b');
  // Compilers write the same copy with and without a type.
  if (untyped(left) === untyped(right) && (left === untyped(left) || right === untyped(right))) return [];
  return change(unsigned(left) === unsigned(right) ? 'signedness' : 'type', left, right);
}

function instructionChanges(before: Parts, after: Parts): string[] {
  const opcodes = [before.opcode, after.opcode];
  if (before.opcode !== after.opcode) {
    const isFusion =
      opcodes.some((it) => it === 'fma' || it === 'mad') && opcodes.some((it) => /^(?:add|sub|mul)$/.test(it));
    const isFloat = semanticsOf(after).types[0]?.kind === 'float';
    return change(isFusion && isFloat ? 'fusion' : 'operation', before.opcode, after.opcode);
  }
  const topicChange = (topic: string, pattern: RegExp, absent: string) => {
    const [left, right] = [before, after].map(({ modifiers }) =>
      modifiers.flatMap((word) => (pattern.test(word) ? `.${word}` : [])).join(''),
    );
    return change(topic, left || absent, right || absent);
  };
  const changes = TOPICS.flatMap((topic) => topicChange(...topic));
  // ptxas may fuse a multiply and an add only where neither names its rounding.
  const isRounded = ({ modifiers }: Parts) => modifiers.some((word) => ROUNDING.test(word));
  if (/^(?:add|sub|mul)$/.test(before.opcode) && isRounded(before) !== isRounded(after)) {
    changes.push(isRounded(before) ? 'fusion: now allowed' : 'fusion: no longer allowed');
  }
  if (semanticsOf(before).category === 'comparison') changes.push(...topicChange('comparison', COMPARISON, 'none'));
  changes.push(
    ...typeChanges(before, after),
    ...change('special register', before.specials.join(), after.specials.join()),
  );
  if (!before.guard || !after.guard || before.guard.includes('!') !== after.guard.includes('!')) {
    changes.push(...change('guard', before.guard, after.guard));
  }
  if (before.literals.length === after.literals.length) {
    const topic =
      semanticsOf(before).category === 'barrier' ? 'barrier' : isAccess(before) ? 'offset or constant' : 'constant';
    changes.push(...before.literals.flatMap((literal, index) => change(topic, literal, after.literals[index])));
  }
  return changes;
}

/** An instruction that came or went, where that is worth a word. */
function instructionNoun(parts: Parts): string | undefined {
  const { category, space, types } = semanticsOf(parts);
  if (isAccess(parts)) {
    return space?.startsWith('param')
      ? undefined
      : `${accessWidth(parts).replace(' bits', '-bit')} ${space ?? 'generic'} ${category}`;
  }
  if (parts.opcode === 'fma' && types[0]) return 'fusion: fma';
  const nouns: Partial<Record<typeof category, string>> = {
    barrier: 'barrier',
    fence: 'memory order: fence',
    division: 'division',
    call: 'call',
    warp: 'warp exchange',
    tensor: 'tensor-core operation',
    'async-copy': 'asynchronous copy',
  };
  return nouns[category];
}

function sizeOf(declaration: string): string {
  const words = declaration.split(/[ [\]]/);
  const bits = words.map((word) => dataType(word.slice(1))?.width).find(Boolean) ?? 8;
  const lanes = Number(/ \.v(\d) /.exec(declaration)?.[1] ?? 1);
  const extents = [...declaration.matchAll(/\[(\d*)\]/g)].map((match) => match[1]);
  return extents.includes('')
    ? 'dynamic'
    : `${extents.reduce((size, extent) => size * Number(extent), (bits / 8) * lanes)} bytes`;
}

function declarationChanges(before: Statement | undefined, after: Statement | undefined): string[] {
  const [left, right] = [before, after].map((it) => it && textOf(it).split(' = ')[0]!.replace(/[,;]$/, ''));
  const text = (right ?? left)!;
  if (LAUNCH_BOUNDS.test(text)) return change('launch bounds', left, right);
  if (text.startsWith('.pragma')) return change('pragma', left?.slice(8), right?.slice(8));
  if (text.startsWith('.target')) return change('target', left?.slice(8), right?.slice(8));
  const spaceOf = (line = '') => /^(?:\.\w+ )?\.(shared|local|const|global|param) /.exec(line)?.[1];
  const space = spaceOf(text);
  if (!space) return [];
  const sizes = change(`${space === 'param' ? 'parameter' : space} size`, left && sizeOf(left), right && sizeOf(right));
  if (!left || !right) return sizes;
  const alignmentOf = (line: string) => /\.align (\d+)/.exec(line)?.[1] ?? 'default';
  return [
    ...change('address space', spaceOf(left), spaceOf(right)),
    ...sizes,
    ...change('alignment', alignmentOf(left), alignmentOf(right)),
  ];
}

/** Of two rows of an initializer. */
function valueChanges(before: Statement | undefined, after: Statement | undefined): string[] {
  if (!before || !after || !(before.tokens[0]!.role === 'literal' || textOf(before).includes(' = '))) return [];
  const [left, right] = [literalsOf(before), literalsOf(after)];
  return left.length === right.length ? left.flatMap((it, index) => change('initial value', it, right[index])) : [];
}

export function describeChange(before: Statement | undefined, after: Statement | undefined): string[] {
  const [left, right] = [before && partsOf(before), after && partsOf(after)];
  if (left && right) return instructionChanges(left, right);
  if (!left && !right) return declarationChanges(before, after).concat(valueChanges(before, after));
  const noun = instructionNoun((left ?? right)!);
  return noun ? [`${noun} ${left ? 'removed' : 'added'}`] : [];
}
