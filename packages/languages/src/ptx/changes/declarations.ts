// What became of a variable, a parameter or a directive.
import { type Both, both } from '@asmgold/base';
import { dataType } from '@asmgold/isa';
import type { Declaration } from '@asmgold/ptx';
import { textOf } from '../../statements.js';
import { decimalOf } from '../floats.js';
import type { PtxStatement } from '../items.js';
import { change } from './words.js';

const LAUNCH_BOUNDS = new Set([
  'maxntid',
  'reqntid',
  'minnctapersm',
  'maxnctapersm',
  'maxnreg',
  'maxclusterrank',
  'reqnctapercluster',
  'explicitcluster',
]);

function sizeOf({ type, lanes, dimensions }: Declaration): string {
  if (dimensions.includes(undefined)) return 'dynamic';
  return `${dimensions.reduce<number>((size, extent) => size * extent!, ((dataType(type)?.width ?? 8) / 8) * lanes)} bytes`;
}

function variableChanges(sides: Both<Declaration | undefined>): string[] {
  const { space } = (sides.new ?? sides.old)!;
  // A parameter that came or went is told as a change of interface, or is part of a call.
  if (!sides.old || !sides.new)
    return space === 'param' ? [] : change(`${space} size`, sides, (it) => it && sizeOf(it));
  const declarations = sides as Both<Declaration>;
  return [
    ...change('address space', declarations, (it) => it.space),
    ...change(`${space === 'param' ? 'parameter' : space} size`, declarations, sizeOf),
    ...change('alignment', declarations, ({ align }) => align ?? 'default'),
  ];
}

/** Of two rows of an initializer, with as many values each. */
function valueChanges(rows: Both<PtxStatement>): string[] {
  const literals = both((side) => {
    const { tokens, declaration } = rows[side];
    const start = declaration ? tokens.findIndex(({ text }) => text.trim() === '=') : 0;
    return start === -1 ? [] : tokens.slice(start).filter(({ role }) => role === 'literal');
  });
  if (literals.old.length !== literals.new.length) return [];
  return literals.old.flatMap((_, at) =>
    change('initial value', literals, (each) => decimalOf(each[at]!.text) ?? each[at]!.text),
  );
}

export function declarationChanges(sides: Both<PtxStatement | undefined>): string[] {
  const { directive } = (sides.new ?? sides.old)!;
  if (directive !== undefined) {
    if (sides.old && sides.new && sides.old.directive === undefined) return [];
    const isBound = LAUNCH_BOUNDS.has(directive);
    if (!isBound && directive !== 'pragma' && directive !== 'target') return [];
    const argumentsOf = (statement: PtxStatement) =>
      textOf(statement)
        .slice(isBound ? 0 : directive.length + 2)
        .replace(/;$/, '');
    return change(isBound ? 'launch bounds' : directive, sides, (statement) => statement && argumentsOf(statement));
  }
  const declarations = both((side) => sides[side]?.declaration);
  const declared = declarations.old || declarations.new ? variableChanges(declarations) : [];
  return sides.old && sides.new ? declared.concat(valueChanges(sides as Both<PtxStatement>)) : declared;
}
