// Finds the part of a rule that no PTX could match, such as a misspelt word.
import { isModifier, OPCODES } from '@asmgold/isa';
import type { Selector } from './rule.js';
import { fits, hasModifier } from './select.js';
import { occurrencesIn, type Subject } from './subject.js';

const WIDTHS = [8, 16, 32, 64, 128, 256];

const isKnownModifier = (written: string) => written.includes('*') || isModifier(written.replace(/^\./, ''));

/** Why a rule on PTX can count nothing, if it names what neither PTX nor the code is known to have. */
export function whyUnmatchable(selector: Selector, subjects: Subject[]): string | undefined {
  if (!subjects.every(({ code }) => code.ptx)) return undefined;
  const { operation = '*', modifiers = [], attributes = [], bits } = selector;
  const [opcode = '', ...suffixes] = operation.split('.');
  const used = [...new Set(subjects.flatMap(occurrencesIn).map((each) => each.operation))];
  const unknown = (word: string, kind: string) => `"${word}" is no known PTX ${kind}, and the code has none`;

  if (![...OPCODES, ...used.map(({ name }) => name)].some((name) => fits(opcode, name)))
    return unknown(opcode, 'opcode');
  const modifier = [...suffixes, ...modifiers].find(
    (word) => !isKnownModifier(word) && !used.some((each) => hasModifier(each, word)),
  );
  if (modifier !== undefined) return unknown(modifier, 'modifier');
  if (attributes.length > 0) return 'PTX has modifiers, and no attributes';
  if (bits !== undefined && !WIDTHS.includes(bits)) return `no PTX access has ${bits} bits`;
  return undefined;
}
