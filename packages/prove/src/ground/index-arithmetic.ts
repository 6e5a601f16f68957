// Which instructions the assumption of no overflow speaks of: those that work out an index.
//
//   mad.lo.s32 i, row, n, column      exact: it leads to a sign extension that leads to an address
//   mad.wide.s32 p, i, 4, base        an extension
//   mul.lo.s32 h, x, 31               neither, though it is extended and stored: it is data
import { type Decoded, isInteger } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import { findPastCalls } from './calls.js';
import type { Code } from './code.js';
import { ReachingWriters, type Use } from './reaching-writers.js';

export interface IndexArithmetic {
  /** They extend 32 bits to 64, on the way to an address. */
  extensions: Set<Instruction>;
  /** They are taken not to overflow. Only the old side has any. */
  exact: Set<Instruction>;
}

/** Their results grow with their sources. An index ends at anything else, such as a mask or a load. */
const GROWING = new Set(['add', 'sub', 'neg', 'mul', 'mad', 'shl', 'not', 'or', 'mov', 'selp', 'cvt', 'cvta']);
const SIGNED = new Set(['add', 'sub', 'neg', 'mul', 'mad']);

const registersIn = (operands: readonly (Operand | undefined)[]): PtxSymbol[] =>
  operands.flatMap((operand) => (operand?.kind === 'name' && operand.symbol.kind === 'register' ? operand.symbol : []));

/** Like a mask, a conversion to or from a small type ends an index, and so does taking a part of 64 bits. */
const cutsShort = ({ semantics: { opcode, types }, destination, sources }: Decoded) =>
  (opcode === 'cvt' && (types.some(({ width }) => width < 32) || types[0]!.width < types[1]!.width)) ||
  [destination, ...sources].some((operand) => operand?.kind === 'vector');

function grows(decoded: Decoded): boolean {
  const { opcode, words, types } = decoded.semantics;
  const isPlain = GROWING.has(opcode) && decoded.meaning?.isSealed === false && !words.includes('hi');
  return isPlain && types.every(isInteger) && !cutsShort(decoded);
}

const hasAddress = ({ sources }: Decoded) => sources.some(({ kind }) => kind === 'address');

const isExtension = ({ types }: Decoded) => types[0]?.width === 64 && types[1]?.width === 32;

function mayBeExact({ semantics: { opcode }, types: [type, source], sources }: Decoded): boolean {
  if (type?.width !== 32 || source?.width !== 32) return false;
  // Compilers write a signed multiplication by a power of two as a shift, and a sum of disjoint bits as `or`.
  if (opcode === 'shl') return sources[1]!.kind === 'integer' && sources[1]!.value >= 0n && sources[1]!.value < 31n;
  return opcode === 'or' || opcode === 'not' || (SIGNED.has(opcode) && type.kind === 'signed');
}

const usesOf = (reader: Decoded, operands: readonly (Operand | undefined)[]) =>
  registersIn(operands).map((register): Use => [reader, register]);

/** The instructions through which values grow into these. It follows a counter round its loop. */
function leadingTo(code: Code, uses: Use[]): Decoded[] {
  const writers = new ReachingWriters(code);
  const found = new Set<Decoded>();
  for (const use of uses) {
    for (const writer of writers.newlyFoundFor(use)) {
      if (found.has(writer) || !grows(writer)) continue;
      found.add(writer);
      uses.push(...usesOf(writer, writer.semantics.opcode === 'shl' ? [writer.sources[0]] : writer.sources));
    }
  }
  return [...found];
}

const setOf = (all: Decoded[]) => new Set(all.map(({ instruction }) => instruction));

export function findIndexArithmetic(code: Code, isOld: boolean): IndexArithmetic {
  const bases = code.instructions.filter(hasAddress).flatMap((decoded) =>
    usesOf(
      decoded,
      decoded.sources.map((it) => (it.kind === 'address' ? it.base : undefined)),
    ),
  );
  const extensions = leadingTo(code, bases).filter(isExtension);
  if (!isOld) return { extensions: setOf(extensions), exact: new Set() };
  const signed = extensions.filter(({ types }) => types[1]!.kind === 'signed');
  const indexes = signed.flatMap((extension) => usesOf(extension, extension.sources.slice(0, 2)));
  const pastCalls = findPastCalls(code);
  const exact = leadingTo(code, indexes).filter(({ instruction }) => !pastCalls.has(instruction));
  return { extensions: setOf(extensions), exact: setOf(exact.filter(mayBeExact)) };
}
