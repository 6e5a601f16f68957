import { renumberMangled } from '@asmgold/ptx';
import type { Naming } from '../listing/document.js';

/** Labels that never reach the object file: ELF's `.L`, and how compilers spell them for Mach-O, MIPS and others. */
const LOCAL_LABEL =
  /^(?:\.L(?!.*\$local$)|[L$](?:BB|JTI|CPI|tmp|func_|loh|exception|ttbase|cst_)|\$L|L[A-Z]{0,8}\d+(?:_\d+)?$|l(?:CPI|tmp)\d|[lL]_[._]|\$\.str|\.\.(?:B\d|LN|___tag|TXTST)|GCC_except_table\d)/;

/** Local labels that name a whole constant, rather than a place within something else. */
const CONSTANT =
  /^(?:(?:\.L|[Ll$]|\$L)(?:C\d+|CPI[\d_]+|JTI[\d_]+|ANCHOR\d+|LSDAC?\d+|exception\d+)|GCC_except_table\d+|(?:\.L|[lL]_|\$)(?:\.str|__unnamed_|__const|__func__|__PRETTY_|switch\.table|anon\.|alloc_|_MergedGlobals|constinit|str\b|vtable\.).*)$/;

const NUMBERED_CONSTANT =
  /^(\.L|(?:\.L|[Ll$]|\$L)(?:C|CPI|JTI|ANCHOR|LSDAC?|exception|__unnamed_)|GCC_except_table)[\d_]+$/;
const STRING = /^((?:\.L|[lL]_|\$)\.?str)(?:\.?\d+)*$/;
const RUST_CONSTANT = /^(\.L|l_)(?:anon\.[\da-f.]+|alloc_[\da-f]{32})$/;
/** gcc's statics and clones: `count.0`, `CSWTCH.5`, `parse.isra.0`. No C name has a dot. */
const DOTTED_NUMBER = /^([\w.$]*[\w$]\.)\d+$/;
/** ptxas's own routines: `$__internal_0_$__cuda_sm3x_div_rn_noftz_f32_slowpath`. */
const CUDA_ROUTINE = /^\$__internal_\d+_/;

export const isLocalLabel = (name: string) => LOCAL_LABEL.test(name);
export const isConstantLabel = (name: string) => CONSTANT.test(name);
/** gcc names a jump table like any other label. */
export const mayNameTable = (name: string) => /^\.L\d+$/.test(name);

function renumber(name: string, number: number): string {
  const start = NUMBERED_CONSTANT.exec(name)?.[1] ?? STRING.exec(name)?.[1]?.concat('.');
  if (start !== undefined) return start + number;
  if (RUST_CONSTANT.test(name)) return `${RUST_CONSTANT.exec(name)![1]}anon.${number}`;
  if (CUDA_ROUTINE.test(name)) return name.replace(CUDA_ROUTINE, () => `$__internal_${number}_`);
  return DOTTED_NUMBER.test(name) ? DOTTED_NUMBER.exec(name)![1]! + number : renumberMangled(name, number);
}

/** What makes a label local on its target. */
const prefixOf = (name: string) => (/^(?:\.|GCC)/.test(name) ? '.L' : name.startsWith('$') ? '$' : 'L');

export const GNU_NAMING: Naming = {
  item: renumber,
  // A table keeps its kind of name, so that the normal form is read back as the same items.
  local: ({ name, type }, number, ordinal) =>
    type === 'table' && renumber(name, 0) !== renumber(name, 1)
      ? renumber(name, number)
      : `${prefixOf(name)}BB${ordinal}_${number}`,
  allows: (local, name) => isLocalLabel(name) && prefixOf(name) === prefixOf(local.name),
  isFileWide: true,
};
