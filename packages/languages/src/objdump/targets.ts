/** An address in an instruction, as objdump explains it: `1139 <pick+0x9>`. */
export interface Target {
  before: string;
  address: bigint | undefined;
  symbol: string;
  /** As written: `+0x9`, or empty. */
  offset: string;
  /** The symbol's own address. */
  base: bigint | undefined;
  after: string;
}

const START = /(?:(?<![\w$])(?:0x)?([\da-f]{1,16}) |(?<=\s))<(?=[^ <=])/;
const DISPLACEMENT =
  /(?<![\w-])-?(?:0x[\da-f]{1,16}|\d{1,20})(?=\(%rip\))|(?<=\[rip) ?[+-] ?(?:0x[\da-f]{1,16}|\d{1,20})(?=\])/;

export function findTarget(text: string): Target | undefined {
  const end = text.lastIndexOf('>');
  const start = end === -1 ? null : START.exec(text);
  if (!start || end <= start.index + start[0].length) return undefined;
  const inner = text.slice(start.index + start[0].length, end);
  const offset = /(?<=.)[+-]0x[\da-f]{1,16}$/.exec(inner)?.[0] ?? '';
  const address = start[1] === undefined ? undefined : BigInt(`0x${start[1]}`);
  const distance = offset === '' ? 0n : BigInt(offset.slice(1)) * (offset[0] === '-' ? -1n : 1n);
  const before = text.slice(0, start.index).trimEnd();
  return {
    // The comment says where the displacement leads, so its value only tells where the instruction lies.
    before: before.endsWith('#') ? before.replace(DISPLACEMENT, '') : before,
    address,
    symbol: inner.slice(0, inner.length - offset.length),
    offset,
    base: address === undefined ? undefined : address - distance,
    after: text.slice(end + 1),
  };
}

/** Tells apart statics of one name by the order of their addresses: `count`, `count#2`. */
export function namesByAddress(
  symbols: { symbol: string; base: bigint | undefined }[],
): (symbol: string, base: bigint | undefined) => string {
  const bases = new Map<string, Set<bigint>>();
  for (const { symbol, base } of symbols)
    if (base !== undefined) bases.set(symbol, (bases.get(symbol) ?? new Set<bigint>()).add(base));
  const names = new Map<string, string>();
  for (const [symbol, all] of bases) {
    for (const [index, base] of [...all].sort((a, b) => Number(a - b)).entries()) {
      if (index > 0) names.set(`${base} ${symbol}`, `${symbol}#${index + 1}`);
    }
  }
  return (symbol, base) => names.get(`${base} ${symbol}`) ?? symbol;
}

/** The `puts` of `R_X86_64_PLT32 puts-0x4 at 1`. */
export function symbolOfRelocation(text: string): string {
  return text.replace(/^\S+\s*/, '').replace(/(?:[+-]0x[\da-f]{1,16})?(?: at -?\d+)?$/, '');
}

/** Where the linker may shorten code, the assembler fills in a distance and leaves a relocation as well. */
export const RELAXABLE = /^R_(?:RISCV|LARCH)_(?:RVC_|BRANCH|JAL|B\d)/;
