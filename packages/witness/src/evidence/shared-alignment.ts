// A run puts each shared variable at the start of a page. ptxas packs them, as tightly as their `.align` lets it:
//
//   .shared .align 4 .f32 scale;  .shared .align 4 .b8 row[512]        `row` lies at 4
//   ld.shared.v4.f32 {…}, [row]                                        misaligned on a GPU
import { append, both, SIDES, type Side } from '@asmgold/base';
import { alignmentOf, type Decoded, forEachName, type Operand } from '@asmgold/isa';
import { calleeOf, sizeOf } from '@asmgold/prove';
import { definitionOf, type PtxSymbol, symbolsOf } from '@asmgold/ptx';
import { instructionsOf, type Subject, type Version } from '../subject.js';

/** A mask is not among them, since code aligns a pointer with one. */
const KEEPS_BASE = new Set(['mov', 'add', 'sub', 'mad', 'cvt', 'cvta', 'selp', 'mapa']);

const variablesOf = ({ reach }: Version): PtxSymbol[] => [
  ...new Set(reach.flatMap((fn) => symbolsOf(fn, ({ declaration }) => declaration?.space === 'shared'))),
];

function alignmentFor({ semantics: { category, routine, words, lanes, types }, sources }: Decoded): number {
  if (category !== 'async-copy') return routine && routine !== 'mbarrier' ? 16 : (lanes * (types[0]?.width ?? 8)) / 8;
  if (words.includes('bulk')) return words.includes('tensor') ? 128 : 16;
  return sources[2]?.kind === 'integer' ? Number(sources[2].value) : 1;
}

/** The address of its data, if that may be in shared memory. */
function sharedAddressOf({ semantics: { spaces }, instruction }: Decoded): Operand | undefined {
  const at = spaces.length === 0 ? 0 : spaces.findIndex((space) => space.startsWith('shared'));
  const address = instruction.operands.filter((operand) => operand.kind === 'address')[at];
  return address?.base;
}

/** For each register or parameter, the symbols from which it may get its base. */
type Sources = Map<PtxSymbol, PtxSymbol[]>;

function noteCopy(all: Sources, { semantics, sources, writes, instruction }: Decoded): void {
  const movesParameter = semantics.space?.startsWith('param');
  if (!movesParameter && !(KEEPS_BASE.has(semantics.opcode) && writes.length === 1)) return;
  const [to, ...rest] = instruction.operands;
  for (const from of movesParameter ? rest.slice(0, 1) : sources)
    forEachName(to!, (target) => forEachName(from, ({ symbol }) => append(all, target.symbol, symbol)));
}

const itemsOf = (list: Operand | undefined) => (list?.kind === 'list' ? list.items : []);

function noteCall(all: Sources, decoded: Decoded): void {
  const callee = calleeOf(decoded);
  const definition = callee && definitionOf(callee);
  if (!definition) return;
  for (const [at, item] of itemsOf(decoded.sources[1]).entries()) {
    const parameter = definition.parameters[at];
    if (parameter) forEachName(item, ({ symbol }) => append(all, parameter, symbol));
  }
  for (const result of definition.results)
    for (const item of itemsOf(decoded.destination)) forEachName(item, ({ symbol }) => append(all, symbol, result));
}

/** For each variable, the most that an access which is based on it needs. */
function neededAlignments(version: Version, followsCalls: boolean): Map<PtxSymbol, number> {
  const sources: Sources = new Map();
  const accesses = new Map<number, PtxSymbol[]>();
  for (const decoded of instructionsOf(version)) {
    const address = sharedAddressOf(decoded);
    if (address) forEachName(address, ({ symbol }) => append(accesses, alignmentFor(decoded), symbol));
    noteCopy(sources, decoded);
    if (followsCalls) noteCall(sources, decoded);
  }
  const needed = new Map<PtxSymbol, number>();
  for (const [bytes, pending] of [...accesses].sort(([a], [b]) => b - a)) {
    for (const symbol of pending) {
      if (needed.has(symbol)) continue;
      needed.set(symbol, bytes);
      for (const source of sources.get(symbol) ?? []) pending.push(source);
    }
  }
  return needed;
}

/** A shared variable that the new side may find at an address which does not suit it, where the old side did not. */
export function misplacedVariable(subject: Subject): PtxSymbol | undefined {
  const variables = both((side) => variablesOf(subject[side]));
  if (variables.new.length === 0) return undefined;
  const keyOf = ({ name }: PtxSymbol, side: Side) => subject.keyOf(name, side);
  const partners = new Map(variables.old.map((it) => [keyOf(it, 'old'), it]));
  const partnerOf = (variable: PtxSymbol) => partners.get(keyOf(variable, 'new'));
  const declared = (variable: PtxSymbol | undefined) => (variable ? alignmentOf(variable.declaration!) : 0);
  // What needs the alignment may be out of sight, as in a descriptor of `wgmma`.
  const lowered = variables.new.find((it) => declared(it) < declared(partnerOf(it)));
  if (lowered || variables.new.length === 1) return lowered;

  const layouts = both((side) => String(variables[side].map((it) => [declared(it), sizeOf(it.declaration!)])));
  const outgrown = (followsCalls: boolean) => {
    const needed = both((side) => neededAlignments(subject[side], followsCalls));
    const neededBefore = (it: PtxSymbol) => (layouts.old === layouts.new && needed.old.get(partnerOf(it)!)) || 0;
    return variables.new.find((it) => (needed.new.get(it) ?? 0) > Math.max(declared(it), neededBefore(it)));
  };
  const hasCalls = SIDES.some((side) => instructionsOf(subject[side]).some(calleeOf));
  // A helper's result joins all its callers, whose needs on the old side must not excuse a direct access.
  return outgrown(false) ?? (hasCalls ? outgrown(true) : undefined);
}
