// The table's entry for one spelling, such as `ld.global.v4.f32`.
import { cached } from '@asmgold/base';
import type { Instruction } from './instruction.js';
import { readSpelling, type Spelling } from './spelling.js';
import { type Category, type Effect, type Entry, entryOf, type Routine } from './table.js';
import { type DataType, dataType } from './types.js';

/** Instructions that are spelled alike share one of these. `Entry` explains the fields. */
export interface Semantics extends Spelling {
  entry: Entry;
  category: Category;
  effect: Effect;
  writes: Entry['writes'];
  routine: Routine | undefined;
  commutes: boolean;
  asynchronous: boolean;
  waits: boolean;
  readsCarry: boolean;
  writesCarry: boolean;
  /** By operand; absent where we are not sure. */
  signature: (DataType | undefined)[];
}

function signatureOf({ signature }: Entry, { types }: Spelling): (DataType | undefined)[] {
  const letters = signature?.split(' ') ?? [];
  const [first, second] = types;
  // Mixed-precision forms reuse these opcodes with more types and other operands.
  const isPlain = types.length === (letters.includes('S') ? 2 : 1);
  return letters.map((letter) => {
    if (letter.length > 1) return dataType(letter);
    if (first === undefined || !isPlain) return undefined;
    if (letter === 'W') return dataType(`${first.name[0]}${first.width * 2}`);
    return letter === 'T' ? first : letter === 'S' ? second : undefined;
  });
}

/** A modifier that is newer than we are could order an access. */
function isPlainAccess({ words, spaces, caching, lanes }: Spelling): boolean {
  return words.every(
    (word) => spaces.includes(word) || caching.includes(word) || word === 'weak' || word === `v${lanes}`,
  );
}

function describe(opcode: string, modifiers: readonly string[]): Semantics {
  const spelling = readSpelling(opcode, modifiers);
  const entry = entryOf(opcode, modifiers);
  const { category, effect, writes, routine, commutes, asynchronous, waits, readsCarry } = entry;
  return {
    ...spelling,
    entry,
    category,
    effect: (effect === 'load' || effect === 'store') && !isPlainAccess(spelling) ? 'ordered' : effect,
    writes,
    routine,
    commutes: commutes === true,
    asynchronous: asynchronous === true,
    waits: waits === true,
    readsCarry: readsCarry === true,
    writesCarry: modifiers.includes('cc'),
    signature: signatureOf(entry, spelling),
  };
}

// The parser shares one modifier list among a module's instructions that are spelled alike.
const described = new WeakMap<readonly string[], Semantics>();

/** For all modules. Real code has a few hundred spellings. */
const bySpelling = new Map<string, Semantics>();
const MOST_SPELLINGS = 4096;

function describeSpelling({ opcode, modifiers }: Pick<Instruction, 'opcode' | 'modifiers'>): Semantics {
  if (bySpelling.size === MOST_SPELLINGS) bySpelling.clear();
  const key = [opcode, ...modifiers].join('.');
  // The words are cut from the key, since those of the statement may keep its whole file in memory.
  const [first, ...rest] = key.split('.');
  return cached(bySpelling, key, () => describe(first!, rest));
}

export function semanticsOf(instruction: Pick<Instruction, 'opcode' | 'modifiers'>): Semantics {
  let semantics = described.get(instruction.modifiers);
  if (semantics === undefined || semantics.opcode !== instruction.opcode) {
    semantics = describeSpelling(instruction);
    described.set(instruction.modifiers, semantics);
  }
  return semantics;
}

/** The type at which an instruction takes an operand, or each item of a vector. Absent where we are not sure. */
export function operandType(instruction: Instruction, index: number): DataType | undefined {
  const { opcode, operands } = instruction;
  const { signature, lanes, words } = semanticsOf(instruction);
  const type = signature[index];
  // A conversion's third operand is a second source, or else a scale factor or random bits.
  if (opcode === 'cvt' && index === 2 && !words.includes('pack')) {
    return type?.name === 'f32' && operands[1]?.kind !== 'vector' ? type : undefined;
  }
  const operand = operands[index];
  if (type && opcode === 'mov' && operand?.kind === 'vector' && lanes === 1) {
    return operand.items.length === 1 ? type : dataType(`b${type.width / operand.items.length}`);
  }
  return type;
}
