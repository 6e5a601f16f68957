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

const hasAddress = ({ sources }: Decoded) => sources.some(({ kind }) => kind === 'address');

const isExtension = ({ types }: Decoded) => types[0]?.width === 64 && types[1]?.width === 32;

/** Like a mask, a conversion to or from fewer bits ends an index. */
const cutsShort = ({ semantics: { opcode, types } }: Decoded) =>
  opcode === 'cvt' && types.some(({ width }) => width < 32);

function mayBeExact({ semantics: { opcode }, types: [type, source], sources }: Decoded): boolean {
  if (type?.width !== 32 || source?.width !== 32) return false;
  // Compilers write a signed multiplication by a power of two as a shift, and a sum of disjoint bits as `or`.
  if (opcode === 'shl') return sources[1]!.kind === 'integer' && sources[1]!.value >= 0n && sources[1]!.value < 31n;
  return opcode === 'or' || opcode === 'not' || (SIGNED.has(opcode) && type.kind === 'signed');
}

/** A register, where an instruction reads it. */
type Use = [reader: Decoded, register: PtxSymbol];

const usesOf = (reader: Decoded, operands: readonly (Operand | undefined)[]) =>
  registersIn(operands).map((register): Use => [reader, register]);

/** Where values come from. Between blocks it takes no account of order, so it follows a counter round its loop. */
class Writers {
  /** For each register that an instruction reads, the writer that set it earlier in its block, if any. */
  private readonly near = new Map<Decoded, (Decoded | undefined)[]>();
  /** The writers whose values may be read anywhere else. */
  private readonly far = new Map<PtxSymbol, Decoded[]>();

  constructor(code: Code) {
    for (const instructions of code.blocks.values()) {
      const last = new Map<PtxSymbol, Decoded>();
      const lastWriter = (register: PtxSymbol) => last.get(register);
      for (const decoded of instructions) {
        this.near.set(decoded, decoded.reads.map(lastWriter));
        for (const register of decoded.writes) {
          if (decoded.instruction.guard === undefined) {
            last.set(register, decoded);
            continue;
          }
          for (const writer of [last.get(register) ?? [], decoded].flat()) append(this.far, register, writer);
          last.delete(register);
        }
      }
      last.forEach((writer, register) => void append(this.far, register, writer));
    }
  }

  /** The instructions through which values grow into these. */
  leadingTo(uses: Use[], passes: (decoded: Decoded) => boolean): Decoded[] {
    const found = new Set<Decoded>();
    const followed = new Set<PtxSymbol>();
    for (const [reader, register] of uses) {
      const near = this.near.get(reader)?.[reader.reads.indexOf(register)];
      if (!near && followed.has(register)) continue;
      if (!near) followed.add(register);
      for (const writer of near ? [near] : (this.far.get(register) ?? [])) {
        if (found.has(writer) || !passes(writer)) continue;
        found.add(writer);
        uses.push(...usesOf(writer, writer.semantics.opcode === 'shl' ? [writer.sources[0]] : writer.sources));
      }
    }
    return [...found];
  }
}

export function findIndexArithmetic(code: Code, isOld: boolean): IndexArithmetic {
  const writers = new Writers(code);
  const bases = code.instructions.filter(hasAddress).flatMap((decoded) =>
    usesOf(
      decoded,
      decoded.sources.map((it) => (it.kind === 'address' ? it.base : undefined)),
    ),
  );
  const extensions = writers.leadingTo(bases, grows).filter(isExtension);
  const signed = isOld ? extensions.filter(({ types }) => types[1]!.kind === 'signed') : [];
  const indexes = signed.flatMap((extension) => usesOf(extension, extension.sources.slice(0, 2)));
  const exact = writers.leadingTo(indexes, (decoded) => grows(decoded) && !cutsShort(decoded));
  const setOf = (all: Decoded[]) => new Set(all.map(({ instruction }) => instruction));
  return { extensions: setOf(extensions), exact: setOf(exact.filter(mayBeExact)) };
}
