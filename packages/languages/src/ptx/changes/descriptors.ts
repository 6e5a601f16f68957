// The matrix descriptors of `wgmma` and `tcgen05.mma` are built from 64-bit constants, which read better as fields.
import { cached, groupBy } from '@asmgold/base';
import { decode } from '@asmgold/isa';
import type { Instruction, Operand, PtxFunction, PtxSymbol } from '@asmgold/ptx';

/** By the top three bits. */
const SWIZZLES = new Map([
  ['wgmma', ['none', undefined, '128 bytes', undefined, '64 bytes', undefined, '32 bytes']],
  ['tcgen05', ['none', '128 bytes in atoms of 32', '128 bytes', undefined, '64 bytes', undefined, '32 bytes']],
]);
/** A smaller constant only steps the address. */
const SMALLEST = 1n << 32n;

const isWide = (symbol: PtxSymbol) => symbol.declaration?.type.endsWith('64') === true;

/** The instructions that put a descriptor together by moving, adding and or-ing, each with the opcode that uses it. */
function findBuilders({ body = [] }: PtxFunction): Map<Instruction, string> {
  const code = body.filter((statement) => statement.kind === 'instruction').map(decode);
  const users = new Map<PtxSymbol, string>();
  const builders = new Map<Instruction, string>();
  for (const { instruction, semantics, reads } of code) {
    if (!SWIZZLES.has(semantics.opcode) || !semantics.words.some((word) => word.startsWith('mma'))) continue;
    builders.set(instruction, semantics.opcode);
    for (const register of reads.filter(isWide)) users.set(register, semantics.opcode);
  }
  const writers = groupBy(users.size > 0 ? code : [], ({ writes }) => writes[0]);
  for (const [register, user] of users) {
    for (const { instruction, reads } of writers.get(register) ?? []) {
      if (!['mov', 'add', 'or'].includes(instruction.opcode)) continue;
      builders.set(instruction, user);
      for (const source of reads.filter(isWide)) if (!users.has(source)) users.set(source, user);
    }
  }
  return builders;
}

const buildersByFunction = new WeakMap<PtxFunction, Map<Instruction, string>>();

/** The fields that a constant gives a descriptor, if that is what it does in this instruction. */
export function descriptorFields(
  operand: Operand,
  instruction: Instruction,
  owner: PtxFunction,
): Map<string, string> | undefined {
  const bits = operand.kind === 'integer' ? BigInt.asUintN(64, operand.value) : 0n;
  const user = bits >= SMALLEST && cached(buildersByFunction, owner, () => findBuilders(owner)).get(instruction);
  const swizzle = user && SWIZZLES.get(user)![Number(bits >> 61n)];
  if (!swizzle) return undefined;
  const field = (from: bigint, length: number) => Number(BigInt.asUintN(length, bits >> from));
  const bytes = (from: bigint) => `${16 * field(from, 14)} bytes`;
  return new Map(
    Object.entries({
      start: bytes(0n),
      'leading offset': bytes(16n),
      stride: bytes(32n),
      'base offset': String(field(49n, 3)),
      swizzle,
    }),
  );
}
