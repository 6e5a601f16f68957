// Generated pairs of any size, each of which strains another part of the diff.

type Sides = [before: string, after: string];

/** How one side of a pair is written. */
interface Style {
  /** Added to the number of every register and label. */
  shift: number;
  /** The constant in the block at `index`. */
  constant(index: number): number;
}

const PLAIN: Style = { shift: 0, constant: (index) => index % 97 };
const editedEvery = (period: number): Style => ({
  shift: 7,
  constant: (index) => (index % 97) + (index % period === period >> 1 ? 100 : 0),
});

const repeat = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index)).join('\n');

const ptx = (items: string) => `.version 8.0\n.target sm_80\n.address_size 64\n${items}\n`;

const OPERATIONS = ['add', 'xor', 'min', 'u32'];
const OTHER_OPERATIONS = ['sub', 'or', 'max', 's32'];

/** Blocks of ten instructions, each of which needs the result of the last. */
function kernel(name: string, blocks: number, { shift, constant }: Style, [a, b, c, type] = OPERATIONS) {
  const block = (index: number) => {
    const r = (offset: number) => `%r${shift + 8 * index + offset}`;
    const [p, label] = [`%p${shift + index}`, `$L__BB0_${shift + index}`];
    return `\tld.global.${type} ${r(1)}, [%rd1+${4 * index}];
\t${a}.s32 ${r(2)}, ${r(1)}, ${constant(index)};
\t${b}.b32 ${r(3)}, ${r(2)}, ${r(0)};
\t${c}.s32 ${r(4)}, ${r(3)}, ${r(1)};
\t${b}.b32 ${r(5)}, ${r(4)}, ${r(2)};
\t${a}.s32 ${r(8)}, ${r(5)}, ${r(3)};
\tsetp.lt.${type} ${p}, ${r(8)}, ${r(1)};
\t@${p} bra ${label};
\t${c}.s32 ${r(6)}, ${r(5)}, ${r(8)};
\tst.global.${type} [%rd1+${4 * index}], ${r(6)};
${label}:`;
  };
  return `.visible .entry ${name}(.param .u64 data)
{
\t.reg .pred %p<${shift + blocks}>;
\t.reg .b32 %r<${shift + 8 * blocks + 1}>;
\t.reg .b64 %rd<2>;
\tld.param.u64 %rd1, [data];
\tmov.u32 %r${shift}, %tid.x;
${repeat(blocks, block)}
\tret;
}`;
}

/** Lines of about ten instructions for each `index`. */
type Block = (index: number, style: Style) => string;

/** Half of the instructions are in one function, and half in small ones. One block in 500 is edited. */
function listing(extension: string, wrap: (name: string, body: string) => string, block: Block) {
  const text = (size: number, style: Style) => {
    const half = size / 20;
    const small = repeat(half, (index) => wrap(`small${index}`, block(half + index, style)));
    return `${wrap(
      'large',
      repeat(half, (index) => block(index, style)),
    )}\n${small}\n`;
  };
  return {
    size: 100_000,
    extension,
    sides: (size: number): Sides => [text(size, PLAIN), text(size, editedEvery(500))],
  };
}

const hex = (number: number) => number.toString(16);

export const LARGE_PAIRS: Record<string, { size: number; extension: string; sides(size: number): Sides }> = {
  'one-edit': {
    size: 100_000,
    extension: '.ptx',
    sides: (size) => [ptx(kernel('k', size / 10, PLAIN)), ptx(kernel('k', size / 10, editedEvery(size / 10)))],
  },
  'many-edits': {
    size: 100_000,
    extension: '.ptx',
    sides: (size) => [ptx(kernel('k', size / 10, PLAIN)), ptx(kernel('k', size / 10, editedEvery(3)))],
  },
  'other-code': {
    size: 100_000,
    extension: '.ptx',
    sides: (size) => [
      ptx(kernel('k', size / 10, PLAIN)),
      ptx(kernel('k', size / 10, editedEvery(1), OTHER_OPERATIONS)),
    ],
  },
  'small-kernels': {
    size: 5000,
    extension: '.ptx',
    sides: (size) => [
      ptx(repeat(size, (index) => kernel(`k${index}`, 2, PLAIN))),
      ptx(repeat(size, (index) => kernel(`k${index}`, 2, editedEvery(2 + (index % 4))))),
    ],
  },
  'other-kernels': {
    size: 5000,
    extension: '.ptx',
    sides: (size) => [
      ptx(repeat(size, (index) => kernel(`a${index}`, 2, PLAIN))),
      ptx(repeat(size, (index) => kernel(`b${index}`, 2, PLAIN, OTHER_OPERATIONS))),
    ],
  },
  initializer: {
    size: 2_200_000,
    extension: '.ptx',
    sides(size) {
      const bytes = Array.from({ length: size }, (_, index) => 1 + ((Math.imul(index, index + 7) >>> 9) % 255));
      const table = (values: number[]) => ptx(`.global .b8 table[${size}] = {${values.join(', ')}};`);
      return [table(bytes), table(bytes.with(size / 2, 0))];
    },
  },
  gnu: listing(
    '.s',
    (name, body) => `\t.text\n\t.globl ${name}\n${name}:\n${body}\n\tret`,
    (index, { shift, constant }) =>
      `${repeat(4, (at) => `\tmovl ${4 * (index + at)}(%rdi), %eax\n\taddl %eax, %edx`)}
\tcmpl $${constant(index)}, %edx\n\tjne .L${index + shift}\n.L${index + shift}:`,
  ),
  'gnu-table': {
    size: 720_000,
    extension: '.s',
    sides(size) {
      const values = Array.from({ length: size }, (_, index) => Math.imul(index, 2654435761) >>> 3);
      const table = (all: number[]) => `\t.data\n\t.globl t\nt:\n\t.long\t${all.join('\n\t.long\t')}\n`;
      return [table(values), table(values.with(size / 2, 1))];
    },
  },
  sass: listing(
    '.sass',
    (name, body) => `\t\tFunction : ${name}\n${body}\n\tEXIT ;`,
    (index, { shift, constant }) =>
      repeat(10, (at) => {
        const address = 16 * (10 * index + at + shift);
        const code =
          at === 0 ? `IADD3 R1, R1, 0x${hex(constant(index))}, RZ` : `LDG.E R${at}, [R10.64+0x${hex(index)}]`;
        return `\t/*${hex(address).padStart(4, '0')}*/ ${at === 8 ? `@P0 BRA 0x${hex(address + 16)}` : code} ;`;
      }),
  ),
  objdump: listing(
    '.objdump',
    (name, body) => `0000000000000000 <${name}>:\n${body}\n ffffff:\tc3    \tret`,
    (index, { shift, constant }) =>
      repeat(10, (at) => {
        const code = at === 0 ? `add    $0x${hex(constant(index))},%eax` : `mov    0x${hex(index + at)}(%rdi),%edx`;
        return `  ${hex(3 * (10 * index + at + shift))}:\t8b 57 04    \t${code}`;
      }),
  ),
  llvm: listing(
    '.ll',
    (name, body) => `define void @${name}(i32 %x, ptr %p) {\n${body}\n  ret void\n}`,
    (index, { shift, constant }) => {
      const v = (at: number) => `%t${10 * index + at + shift}`;
      return `  ${v(0)} = add i32 %x, ${constant(index)}\n${repeat(7, (at) => `  ${v(at + 1)} = mul nsw i32 ${v(at)}, %x`)}
  store i32 ${v(7)}, ptr %p\n  br label %b${index + shift}\nb${index + shift}:`;
    },
  ),
  mlir: listing(
    '.mlir',
    (name, body) => `func.func @${name}(%x: i32, %p: memref<i32>) {\n${body}\n  return\n}`,
    (index, { shift, constant }) => {
      const v = (at: number) => `%${10 * index + at + shift}`;
      return `  ${v(0)} = arith.constant ${constant(index)} : i32
${repeat(8, (at) => `  ${v(at + 1)} = arith.muli ${v(at)}, %x : i32`)}\n  memref.store ${v(8)}, %p[] : memref<i32>`;
    },
  ),
};
