// Small edits that keep a function valid PTX. Most change what it does; the rest test the prover.
import { decode } from '@asmgold/isa';
import type { Instruction, Operand, PtxSymbol, Statement } from '@asmgold/ptx';
import type { Random } from './random.js';
import { type Subject, withBody } from './subjects.js';

interface Site {
  instruction: Instruction;
  /** The registers and labels that could stand in for one another. */
  registers: PtxSymbol[];
  labels: PtxSymbol[];
  random: Random;
}

/** Gives what replaces the instruction, or nothing where the edit does not apply. */
type Edit = (site: Site) => Instruction[] | undefined;

/** Where the pattern matches an instruction's name, a word of the list may replace another; `-` is no word. */
const ALTERNATIVES: [RegExp, words: string][] = [
  [/^(add|sub|min|max)\.[su]\d+$/, 'add sub min max'],
  [/^(add|sub|mul)\..*f(32|64)$/, 'add sub mul'],
  [/^(min|max)\./, 'min max'],
  [/^(div|rem)\.[su]/, 'div rem'],
  [/^(and|or|xor)\./, 'and or xor'],
  [/^(neg|abs)\./, 'neg abs'],
  [/^sh[lr]\.b/, 'shl shr'],
  [/^addc?\.cc|^subc?\.cc/, 'add sub addc subc'],
  [/^(ret|exit|trap)$/, 'ret exit trap'],
  ...[8, 16, 32, 64].flatMap((width): [RegExp, string][] => [
    [/^(add|sub|mul|mad|div|rem|min|max|shr|bfe|cvt|setp)\.(?!sat)/, `s${width} u${width}`],
    [/^(ld|st|selp)\./, `s${width} u${width} b${width}`],
  ]),
  [/^setp\.(eq|ne)\.[^.]+$|^(selp|mov)\./, 'b32 f32'],
  [/^(ld|st)\.(global|shared|local)\.\w+$/, 'u8 s8 u16 s16 u32 b32'],
  [/^(mul|mad)\./, 'lo hi'],
  [/^setp?\..*[suf]\d+$/, 'eq ne lt le gt ge'],
  [/^setp?\.(?!l[os]|h[is]).*f\d+$/, 'eq ne lt le gt ge equ neu ltu leu gtu geu num nan'],
  [/^setp\./, 'and or xor'],
  [/./, 'rn rz rm rp'],
  [/./, 'rni rzi rmi rpi'],
  [/^(add|sub|mul)\.f(32|64)$|^(add|sub|mul)\.rn/, '- rn rz'],
  [/^(add|sub|mul|fma|min|max|neg|abs|div|sqrt|setp)\..*f32$/, '- ftz'],
  [/^(add|sub)\.(sat\.)?s32$|^(add|sub|mul|fma)\..*f32$/, '- sat'],
  [/^(div|sqrt|rcp)\..*f32$/, 'rn approx'],
  [/^(ld|st)\.(volatile\.)?(global|shared)\.(?!nc)/, '- volatile'],
  [/^shf\./, 'l r'],
  [/^shf\./, 'wrap clamp'],
  [/^shfl\./, 'up down bfly idx'],
  [/^vote\./, 'all any uni'],
  [/^(atom|red)\..*[su]\d+$/, 'add min max'],
];

const alternativeWord: Edit = ({ instruction, random }) => {
  const words = [instruction.opcode, ...instruction.modifiers];
  const options = ALTERNATIVES.filter(([pattern]) => pattern.test(words.join('.'))).flatMap(([, list]) => {
    const family = list.split(' ');
    const places = words.flatMap((word, at) => (family.includes(word) ? [at] : []));
    const others = (at: number) => family.filter((word) => word !== words[at]);
    if (places.length > 0) return places.flatMap((at) => others(at).map((word) => words.with(at, word)));
    return family[0] === '-' ? family.slice(1).map((word) => words.toSpliced(-1, 0, word)) : [];
  });
  if (options.length === 0) return undefined;
  const [opcode = '', ...modifiers] = random.pick(options).filter((word) => word !== '-');
  return [{ ...instruction, opcode, modifiers }];
};

const typeOf = (symbol: PtxSymbol) => symbol.declaration?.type;

function otherRegister(like: PtxSymbol, { registers, random }: Site): PtxSymbol {
  return random.pick(registers.filter((register) => typeOf(register) === typeOf(like)));
}

/** Applies `change` to one operand, or to a part of one. */
function onOperand(change: (operand: Operand, site: Site) => Operand | undefined): Edit {
  const inList = (operands: Operand[], site: Site): Operand[] | undefined => {
    if (operands.length === 0) return undefined;
    const at = site.random.below(operands.length);
    const changed = within(operands[at]!, site);
    return changed && operands.with(at, changed);
  };
  const within = (operand: Operand, site: Site): Operand | undefined => {
    const changed = change(operand, site);
    if (changed) return changed;
    const items = 'items' in operand && inList(operand.items, site);
    if (items) return { ...operand, items };
    const base = operand.kind === 'address' && operand.base && within(operand.base, site);
    return base ? { ...operand, base } : undefined;
  };
  return (site) => {
    const operands = inList(site.instruction.operands, site);
    return operands && [{ ...site.instruction, operands }];
  };
}

const constant = onOperand((operand, { random }) => {
  if (operand.kind === 'address')
    return { ...operand, offset: operand.offset + BigInt(random.pick([-16, -4, 1, 4, 8, 16])) };
  if (operand.kind === 'float')
    return { ...operand, bits: operand.bits ^ random.pick([1n, 1n << BigInt(operand.width - 1)]) };
  if (operand.kind !== 'integer') return undefined;
  const { value } = operand;
  const flipped = value ^ (1n << BigInt(random.below(32)));
  return {
    kind: 'integer',
    value: random.pick([value + 1n, value - 1n, -value, 2n * value, value / 2n, value + 32n, flipped, 0n]),
  };
});

const register = onOperand((operand, site) => {
  if (operand.kind === 'special') {
    return { kind: 'special', name: site.random.pick(['%tid.x', '%tid.y', '%ntid.x', '%ctaid.x', '%laneid']) };
  }
  if (operand.kind !== 'name' || operand.symbol.kind !== 'register') return undefined;
  return { ...operand, symbol: otherRegister(operand.symbol, site) };
});

const target = onOperand((operand, { instruction, labels, random }) =>
  operand.kind === 'name' && instruction.opcode === 'bra' ? { ...operand, symbol: random.pick(labels) } : undefined,
);

const swappedItems = onOperand((operand, { random }) =>
  'items' in operand && operand.items.length > 1 ? { ...operand, items: random.permute(operand.items) } : undefined,
);

const swappedOperands: Edit = ({ instruction, random }) => {
  const { operands } = instruction;
  const at = 1 + random.below(2);
  const [a, b] = [operands[at], operands[at + 1]];
  const typeAt = (operand?: Operand) => (operand?.kind === 'name' ? typeOf(operand.symbol) : undefined);
  const types = [typeAt(a), typeAt(b)].map((type) => type ?? typeAt(operands[1]) ?? typeAt(operands[2]));
  if (!a || !b || types[0] !== types[1] || a.kind === 'address' || instruction.opcode === 'call') return undefined;
  return [{ ...instruction, operands: operands.toSpliced(at, 2, b, a) }];
};

const guard: Edit = ({ instruction, registers, random }) => {
  const predicates = registers.filter((symbol) => typeOf(symbol) === 'pred');
  if (predicates.length === 0) return undefined;
  const any = { symbol: random.pick(predicates), negated: random.oneIn(2) };
  const { guard } = instruction;
  return [
    { ...instruction, guard: guard ? random.pick([undefined, any, { ...guard, negated: !guard.negated }]) : any },
  ];
};

const EDITS: Record<string, Edit> = {
  register,
  'swapped operands': swappedOperands,
  'swapped items': swappedItems,
  modifier: alternativeWord,
  constant,
  guard,
  target,
  deletion: () => [],
  repetition: ({ instruction }) => [instruction, instruction],
};

export const MUTATIONS = [...Object.keys(EDITS), 'order'];

/** Moves one instruction a few places, within its scope. */
function move(body: Statement[], from: number, random: Random): Statement[] | undefined {
  const to = from + random.pick([-5, -3, -2, -1, 1, 2, 3, 5]);
  const passed = body.slice(Math.min(from, to), Math.max(from, to) + 1);
  if (!body[to] || passed.some(({ kind }) => kind !== 'instruction' && kind !== 'label')) return undefined;
  return body.toSpliced(from, 1).toSpliced(to, 0, body[from]!);
}

/** Gives nothing when the function has no place for this kind of mutation. */
export function mutate(subject: Subject, mutation: string, random: Random): Subject | undefined {
  const body = subject.fn.body!;
  const instructions = body.filter((statement) => statement.kind === 'instruction');
  const labels = body.flatMap((statement) => (statement.kind === 'label' ? [statement.symbol] : []));
  const registers = [...new Set(instructions.flatMap((each) => [...decode(each).reads, ...decode(each).writes]))];
  for (const instruction of random.permute(instructions)) {
    const at = body.indexOf(instruction);
    const replacement = EDITS[mutation]?.({ instruction, registers, labels, random });
    const mutated =
      mutation === 'order' ? move(body, at, random) : replacement && body.toSpliced(at, 1, ...replacement);
    const mutant = mutated && withBody(subject, mutated);
    if (mutant && mutant.text !== subject.text) return { ...mutant, isMutant: true };
  }
  return undefined;
}
