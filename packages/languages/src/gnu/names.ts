import { renumberMangled } from '@asmgold/ptx';
import type { Naming } from '../listing/document.js';

/** ELF's `.L`, and what MIPS and Intel's compiler write. An exception table's symbol is local and numbered. */
const TEMPORARY =
  /^(?:\.L(?!.*\$local$)|\$(?:BB|JTI|CPI|tmp|func_|exception|ttbase|cst_|L|\.str|ehgcr_|.*\.DW\.stub$)|\.\.(?:B\d|LN|___tag|TXTST)|GCC_except_table\d)/;
/** What LLVM writes for Mach-O and 32-bit Windows. */
const LLVM_TEMPORARY =
  /^(?:L(?:BB\d+_|JTI\d+_|CPI\d+_|tmp|func_(?:begin|end)|loh|exception|ttbase(?:ref)?|cst_(?:begin|end)|set)\d+$|l(?:CPI\d+_|tmp|JTI\d+_)\d+$|[lL]_[._])/;
/** What gcc writes there. Anywhere else, these are names like any other. */
const GCC_TEMPORARY = /^L(?:[A-Z]{0,8}\d+(?:_\d+)?|\d+_\d+_set_\d+|\d+\$pb|section_\w+|debug_\w+)$/;

/** Local labels that name a whole constant, rather than a place within something else. */
const CONSTANT =
  /^(?:(?:\.L|[Ll$]|\$L)(?:C\d+|CPI[\d_]+|JTI[\d_]+|ANCHOR\d+|LSDAC?\d+|exception\d+)|GCC_except_table\d+|(?:\.L|[lL]_|\$)(?:\.str|__unnamed_|__const|__func__|__PRETTY_|switch\.table|anon\.|alloc_|_MergedGlobals|constinit|str\b|vtable\.).*|(?:\.L|\$).*\.DW\.stub)$/;

const NUMBERED_CONSTANT =
  /^(\.L|(?:\.L|[Ll$]|\$L)(?:C|CPI|JTI|ANCHOR|LSDAC?|exception|__unnamed_)|GCC_except_table)[\d_]+$/;
const STRING = /^((?:\.L|[lL]_|\$)\.?str)(?:\.?\d+)*$/;
const RUST_CONSTANT = /^(\.L|l_)(?:anon\.[\da-f.]+|alloc_[\da-f]{32})$/;
/** gcc's statics and clones: `count.0`, `CSWTCH.5`, `parse.isra.0`. No C name has a dot. */
const DOTTED_NUMBER = /^([\w.$]*[\w$]\.)\d+$/;

/** Whether a name that is not exported is only the assembler's. `reservesL` is for formats that keep `L…` for that. */
export function isTemporaryName(name: string, isElf: boolean, reservesL: boolean): boolean {
  return TEMPORARY.test(name) || (!isElf && LLVM_TEMPORARY.test(name)) || (reservesL && GCC_TEMPORARY.test(name));
}

/** LLVM reads each entry of a function's constant pool, and each pointer to a type, by its own label. */
export const isLlvmPoolLabel = (name: string) => /^(?:\.L|[Ll$])CPI\d|\.DW\.stub$/.test(name);
export const isConstantLabel = (name: string) => CONSTANT.test(name);
/** gcc names a jump table like any other label. */
export const mayNameTable = (name: string) => /^\.L\d+$/.test(name);

function renumber(name: string, number: number): string {
  if (name.startsWith('(')) return name.replace(/(?:#\d+)?$/, `#${number}`);
  const start = NUMBERED_CONSTANT.exec(name)?.[1] ?? STRING.exec(name)?.[1]?.concat('.');
  if (start !== undefined) return start + number;
  if (RUST_CONSTANT.test(name)) return `${RUST_CONSTANT.exec(name)![1]}anon.${number}`;
  const counted = DOTTED_NUMBER.exec(name)?.[1];
  return counted === undefined ? renumberMangled(name, number) : renumberMangled(counted, number) + number;
}

/** What makes a label local on its target. */
const prefixOf = (name: string) => (/^(?:\.|GCC|\$ehgcr)/.test(name) ? '.L' : name.startsWith('$') ? '$' : 'L');

export const GNU_NAMING: Naming = {
  item: renumber,
  // A table keeps its kind of name, so that the normal form is read back as the same items.
  local: ({ name, type }, number, ordinal) =>
    type === 'table' && renumber(name, 0) !== renumber(name, 1)
      ? renumber(name, number)
      : `${prefixOf(name)}BB${ordinal}_${number}`,
  allows: (local, name) => isTemporaryName(name, false, true) && prefixOf(name) === prefixOf(local.name),
  isFileWide: true,
};

/** Whether a compiler numbers local symbols so: `count.0`, `parse.isra.0`. */
export const isCounted = (name: string) => DOTTED_NUMBER.test(name);
