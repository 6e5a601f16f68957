// Rewrites that keep the meaning, and that the prover must always see through.
import { decode, semanticsOf, variesBetweenReads } from '@asmgold/isa';
import type { Instruction, Label, Operand, Statement } from '@asmgold/ptx';
import type { Random } from './random.js';
import { type Subject, withBody } from './subjects.js';

type Rewrite = (body: Statement[], random: Random) => Statement[];

const instruction = (
  opcode: string,
  modifiers: string[],
  operands: Operand[],
  guard?: Instruction['guard'],
): Instruction => ({
  kind: 'instruction',
  line: 0,
  opcode,
  modifiers,
  operands,
  guard,
});
const newLabel = (): Label => ({
  kind: 'label',
  line: 0,
  symbol: { id: -1, name: '$added', kind: 'label', local: true },
});
const jump = ({ symbol }: Label) => instruction('bra', ['uni'], [{ kind: 'name', symbol }]);

function isPure(candidate: Instruction): boolean {
  const { effect, readsCarry, writesCarry } = semanticsOf(candidate);
  const varies = candidate.operands.some((operand) => operand.kind === 'special' && variesBetweenReads(operand.name));
  return effect === 'none' && !readsCarry && !writesCarry && !varies;
}

function mayPass(a: Instruction, b: Instruction): boolean {
  const both = [semanticsOf(a), semanticsOf(b)];
  if (both.some(({ effect, writes, category }) => effect === 'control' || writes === 'any' || category === 'tensor'))
    return false;
  const feeds = (from: Instruction, to: Instruction) =>
    decode(from).writes.some((register) => [...decode(to).reads, ...decode(to).writes].includes(register));
  return (isPure(a) || isPure(b) || both.every(({ effect }) => effect === 'load')) && !feeds(a, b) && !feeds(b, a);
}

/** What crosses a read of a clock changes the time, and what crosses a branch that ptxas makes changes what it fuses. */
function isWall(candidate: Instruction): boolean {
  const { semantics, readsVarying } = decode(candidate);
  const { effect, category, opcode } = semantics;
  if (readsVarying || category === 'division' || opcode === 'sqrt') return true;
  return (
    effect !== 'none' && (candidate.guard !== undefined || !['load', 'store', 'atomic', 'barrier'].includes(category))
  );
}

const reorder: Rewrite = (original, random) => {
  const body = [...original];
  for (let turn = 0; turn < 8 * body.length; turn++) {
    const at = random.below(body.length);
    const [a, b] = [body[at], body[at + 1]];
    // A pragma may speak of the instruction after it.
    if (body[at - 1]?.kind === 'directive') continue;
    if (a?.kind === 'instruction' && b?.kind === 'instruction' && mayPass(a, b) && !isWall(a) && !isWall(b))
      [body[at], body[at + 1]] = [b, a];
  }
  return body;
};

const moveBlocks: Rewrite = (body, random) => {
  const declarations: Statement[] = [];
  const blocks: Statement[][] = [[newLabel()]];
  let depth = 0;
  for (const statement of body) {
    depth += Number(statement.kind === 'open') - Number(statement.kind === 'close');
    if (depth === 0 && statement.kind === 'label') blocks.push([]);
    const declares = statement.kind === 'variable' || (statement.kind === 'directive' && statement.label);
    (depth === 0 && declares ? declarations : blocks.at(-1)!).push(statement);
    if (depth === 0 && statement.kind === 'instruction' && statement.opcode === 'bra') blocks.push([newLabel()]);
  }
  const enter = (block?: Statement[]) => (block ? jump(block[0] as Label) : instruction('ret', [], []));
  const linked = blocks.map((block, index) => [...block, enter(blocks[index + 1])]);
  return [...declarations, enter(blocks[0]), ...random.permute(linked).flat()];
};

/** Rewrites about half of the instructions to which `rewrite` applies. */
function someInstructions(rewrite: (original: Instruction) => Statement[] | undefined): Rewrite {
  return (body, random) =>
    body.flatMap(
      (statement) => (statement.kind === 'instruction' && random.oneIn(2) && rewrite(statement)) || [statement],
    );
}

const invertBranches = someInstructions((branch) => {
  const { opcode, guard } = branch;
  if (opcode !== 'bra' || !guard) return undefined;
  const next = newLabel();
  const skip = { ...jump(next), modifiers: branch.modifiers, guard: { ...guard, negated: !guard.negated } };
  return [skip, instruction('bra', ['uni'], branch.operands), next];
});

const commute = someInstructions((original) => {
  const { opcode, modifiers, operands } = original;
  const name = [opcode, ...modifiers].join('.');
  if (!/^(add|mul|mad|and|or|xor|min|max)(\.lo|\.wide)?\.([bsu]\d+|pred)$/.test(name)) return undefined;
  return [{ ...original, operands: operands.toSpliced(1, 2, operands[2]!, operands[1]!) }];
});

const guardSelects = someInstructions(({ opcode, modifiers, operands: [result, yes, no, condition], guard }) => {
  if (opcode !== 'selp' || guard || condition?.kind !== 'name' || condition.negated) return undefined;
  const move = (value: Operand, negated: boolean) =>
    instruction('mov', [...modifiers], [result!, value], { symbol: condition.symbol, negated });
  return [move(yes!, false), move(no!, true)];
});

const REWRITES: Record<string, Rewrite> = {
  'inverted branches': invertBranches,
  'commuted operands': commute,
  'guarded moves': guardSelects,
  reordering: reorder,
  'block order': moveBlocks,
};

export const SHUFFLES = ['renaming', ...Object.keys(REWRITES)];

export function shuffle(subject: Subject, shuffles: string[], random: Random): Subject {
  const body = shuffles.reduce(
    (statements, name) => REWRITES[name]?.(statements, random) ?? statements,
    subject.fn.body!,
  );
  const rename = shuffles.includes('renaming');
  return withBody(subject, body, ({ local }) => (rename && local ? `%n${random.below(1000)}` : undefined));
}
