// Names the changes of a hunk in the terms of GPU programming. A title is true or absent.
import { type Both, both, counted, groupBy, listed, SIDES } from '@asmgold/base';
import { type Category, decode, isApproximate, type Semantics } from '@asmgold/isa';
import type { PtxSymbol } from '@asmgold/ptx';
import type { Edit, Token } from '../../view.js';
import { decimalOf } from '../floats.js';
import type { PtxLocal, PtxStatement } from '../items.js';
import { declarationChanges } from './declarations.js';
import { descriptorFields } from './descriptors.js';
import { accessWidth, instructionChanges, isAccess, type Shown } from './instructions.js';

const NOUNS: Partial<Record<Category, string>> = {
  barrier: 'barrier',
  fence: 'fence',
  division: 'division',
  call: 'call',
  warp: 'warp exchange',
  tensor: 'tensor-core operation',
  'async-copy': 'asynchronous copy',
};

function shownAs({ instruction, owner, tokens }: PtxStatement): Shown | undefined {
  if (!instruction) return undefined;
  const nameOf = (symbol: PtxSymbol) =>
    tokens.find(({ local }) => (local as PtxLocal)?.symbol === symbol)?.text ?? symbol.name;
  const { semantics, destination, sources, types } = decode(instruction);
  return { instruction, semantics, destination, sources, types, owner: owner!, nameOf };
}

/** For an instruction whose coming or going is worth a word. */
function nounOf(semantics: Semantics): string | undefined {
  const { opcode, category, rounding, relation, space } = semantics;
  if (isApproximate(rounding)) return `${opcode}.${rounding}`;
  if (relation) return `${opcode}.${relation}`;
  if (!isAccess(semantics)) return NOUNS[category];
  return space?.startsWith('param')
    ? undefined
    : `${space ?? 'generic'} ${semantics.routine ? 'matrix ' : ''}${category}`;
}

/** `2 of 128 bits and 1 of 32 bits` */
const widthsOf = (accesses: Semantics[]) =>
  listed(Array.from(groupBy(accesses, accessWidth), ([width, { length }]) => `${length} of ${width} bits`).sort());

/** Of the instructions with one noun. As many that came as went say nothing, unless their widths differ. */
function turnover(noun: string, lone: Both<Semantics[]>): string[] {
  const [first] = lone.new.concat(lone.old) as [Semantics];
  const width = isAccess(first) ? accessWidth(first) : undefined;
  if (width !== undefined && lone.old.length > 0 && lone.new.length > 0) {
    const widths = both((side) => widthsOf(lone[side]));
    if (widths.old === widths.new) return [];
    if (lone.old.length + lone.new.length > 2) return [`${noun}s: ${widths.old} to ${widths.new}`];
    return [`access width: ${accessWidth(lone.old[0]!)} bits to ${width} bits`];
  }
  const growth = lone.new.length - lone.old.length;
  // A comparison goes along with whatever it decided.
  if (growth === 0 || (growth < 0 && first.relation)) return [];
  const isOneWidth = width !== undefined && lone.new.concat(lone.old).every((it) => accessWidth(it) === width);
  const phrase = `${isOneWidth ? `${width}-bit ` : ''}${noun} ${growth > 0 ? 'added' : 'removed'}`;
  return [Math.abs(growth) === 1 ? phrase : `${phrase} ${counted(Math.abs(growth), 'time')}`];
}

export function describeChanges(edits: Edit[]): string[] {
  const changes: string[] = [];
  const lone = both((): Semantics[] => []);
  for (const edit of edits as (Edit & Both<PtxStatement | undefined>)[]) {
    const shown = both((side) => edit[side] && shownAs(edit[side]));
    const named = shown.old && shown.new ? instructionChanges(shown as Both<Shown>, edit.hasMarkedUser) : undefined;
    if (named) changes.push(...named);
    else if (!shown.old && !shown.new) changes.push(...declarationChanges(edit));
    else for (const side of SIDES) if (shown[side]) lone[side].push(shown[side].semantics);
  }
  const byNoun = both((side) => groupBy(lone[side], nounOf));
  const nouns = new Set([...byNoun.new.keys(), ...byNoun.old.keys()]);
  return changes.concat(
    [...nouns].flatMap((noun) =>
      turnover(
        noun,
        both((side) => byNoun[side].get(noun) ?? []),
      ),
    ),
  );
}

/** What a literal stands for: a float's decimal, or a descriptor's fields. */
export function explainLiteral({ role, text }: Token, { instruction, owner }: PtxStatement): string | undefined {
  if (role !== 'literal') return undefined;
  // A descriptor has more than 32 bits.
  if (text.length < 10 && text[0] !== '-') return undefined;
  const operand = instruction?.operands.find(
    (it) => it.kind === 'integer' && String(BigInt.asIntN(64, it.value)) === text,
  );
  const fields = operand && descriptorFields(operand, instruction!, owner!);
  const stated = [...(fields ?? [])].filter(([, value]) => !value.startsWith('0')).map((field) => field.join(' '));
  return fields ? `descriptor with ${stated.join(', ')}` : decimalOf(text);
}
