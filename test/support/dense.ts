/** Texts that cost each reader the most memory for their length. `edit` is 0 or 1, and changes every third unit. */
type Shape = (count: number, edit: number) => string;

const repeated = (count: number, edit: number, unit: (index: number, value: number) => string) =>
  Array.from({ length: count }, (_, index) => unit(index, index % 3 === 0 ? 7 + edit : 1)).join('');
const shape =
  (start: string, unit: (index: number, value: number) => string, end = ''): Shape =>
  (count, edit) =>
    start + repeated(count, edit, unit) + end;

const PTX = '.version 7.0\n.target sm_80\n';
const TABLE = '.data\n.globl t\nt:\n';

export const DENSE: Record<string, Shape> = {
  'table.s': shape(TABLE, (index, value) => `\t.long\t${(Math.imul(index, 7919) >>> 14) * value}\n`),
  'bytes.s': shape(`${TABLE}.byte 0`, (index, value) => `,${(index % 2) + value}`, '\n'),
  'pointers.s': shape(TABLE, (_, value) => `.quad t+${value}\n`),
  'code.s': shape('.text\nf:\n', (_, value) => (value === 8 ? 'ret\n' : 'nop\n')),
  'symbols.s': shape('.text\n', (index, value) => `f${index}:int $${value}\n`),
  'macros.s': shape('.text\n.rept 1\n', (_, value) => `a,${value}\n`),
  'code.ptx': shape(`${PTX}.entry k()\n{\n`, (_, value) => (value === 8 ? 'trap;' : 'ret;'), '}\n'),
  'kernels.ptx': shape(PTX, (index, value) => `.entry k${index}(){bar.sync ${value};}\n`),
  'table.ptx': shape(`${PTX}.global .b8 t[] = {0`, (index, value) => `,${(index % 2) + value}`, '};\n'),
  'code.sass': shape('code for sm_80\nFunction : k\n', (_, value) => `MOV R${value}, RZ;\n`),
  'code.objdump': shape(
    '0000000000000000 <f>:\n',
    (index, value) => ` ${index.toString(16)}:\t9${value}\tint $${value}\n`,
  ),
  'code.ll': shape('define void @f() {\n', (index, value) => `%${index + 1} = add i8 1,${value}\n`, 'ret void\n}\n'),
  'table.ll': shape('@t = global [9 x i8] [i8 0', (_, value) => `,i8 ${value}`, ']\n'),
  'code.mlir': shape('func.func @f() {\n', (index, value) => `%${index} = a.b ${value}\n`, '}\n'),
  'table.mlir': shape('func.func @f() {\na.b dense<[0', (_, value) => `,${value}`, ']>\n}\n'),
};
