// Which instructions the assumption of no overflow speaks of: those that work out an index.
//
//   mad.lo.s32 i, row, n, column      exact: it leads to a sign extension that leads to an address
//   mad.wide.s32 p, i, 4, base        an extension
//   mul.lo.s32 h, x, 31               neither, though it is extended and stored: it is data
import { append } from '@asmgold/base';
import { type Decoded, isInteger } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol } from '@asmgold/ptx';
import type { Code } from './code.js';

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

const grows = ({ meaning, semantics: { opcode, words, types } }: Decoded) =>
  GROWING.has(opcode) && meaning?.isSealed === false && !words.includes('hi') && types.every(isInteger);

const isExtension = ({ types }: Decoded) => types[0]?.width === 64 && types[1]?.width === 32;

function mayBeExact({ semantics: { opcode }, types: [type], sources }: Decoded): boolean {
  if (type?.width !== 32) return false;
  // Compilers write a signed multiplication by a power of two as a shift, and a sum of disjoint bits as `or`.
  if (opcode === 'shl') return sources[1]!.kind === 'integer' && sources[1]!.value >= 0n && sources[1]!.value < 31n;
  return opcode === 'or' || opcode === 'not' || (SIGNED.has(opcode) && type.kind === 'signed');
}

export function findIndexArithmetic({ instructions }: Code, isOld: boolean): IndexArithmetic {
  const writers = new Map<PtxSymbol, Decoded[]>();
  for (const decoded of instructions.filter(grows)) for (const it of decoded.writes) append(writers, it, decoded);
  /** It takes no account of the order of instructions, so it follows a counter round its loop. */
  const leadingTo = (roots: PtxSymbol[]): Decoded[] => {
    const registers = new Set(roots);
    for (const register of registers) {
      for (const { sources, semantics } of writers.get(register) ?? [])
        for (const source of registersIn(semantics.opcode === 'shl' ? [sources[0]] : sources)) registers.add(source);
    }
    return [...registers].flatMap((register) => writers.get(register) ?? []);
  };
  const bases = instructions.flatMap(({ sources }) =>
    sources.map((it) => (it.kind === 'address' ? it.base : undefined)),
  );
  const extensions = leadingTo(registersIn(bases)).filter(isExtension);
  const signed = extensions.filter(({ types }) => types[1]!.kind === 'signed');
  const exact = isOld ? leadingTo(signed.flatMap(({ sources }) => registersIn(sources.slice(0, 2)))) : [];
  const setOf = (all: Decoded[]) => new Set(all.map(({ instruction }) => instruction));
  return { extensions: setOf(extensions), exact: setOf(exact.filter(mayBeExact)) };
}
