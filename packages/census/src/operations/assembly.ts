import type { Statement } from '../code.js';
import type { Operation } from './operation.js';

const SASS_ACCESS = /^(?:U?LD[CGLS]?|LDCU|LDGSTS|ST[GLS]?|ATOM[GS]?|REDG?)$/;
const SASS_PRODUCT = /^(?:UTC)?[A-Z]G?MMA$/;
const AMD_ACCESS =
  /^(?:global|flat|scratch|buffer|ds|s|s_buffer)_(?:load|store|read|write)(?:2|2st64|_2addr(?:_stride64)?)?_(?:lds_)?[usbi]??(byte|short|dword|\d+)(?:x(\d+))?(?:_|$)/;
const AMD_UNITS: Record<string, number> = { byte: 8, short: 16, dword: 32 };
const AMD_PRODUCT = /^v_(?:mfma|smfmac|wmma|swmmac)_/;

export const wordsOf = ({ tokens }: Statement, role: 'opcode' | 'modifier'): string[] =>
  tokens.filter((token) => token.role === role && !token.quiet).map(({ text }) => text);

export function sassOperation(name: string, statement: Statement): Operation {
  const modifiers = wordsOf(statement, 'modifier').map((word) => word.slice(1));
  const width = modifiers.find((word) => /^[USF]?(?:8|16|32|64|128|256)$/.test(word)) ?? '32';
  return {
    name,
    modifiers,
    attributes: [],
    bits: SASS_ACCESS.test(name) ? Number(width.replace(/^\D/, '')) : undefined,
    form: [name, ...modifiers].join('.'),
    isTensorProduct: SASS_PRODUCT.test(name),
  };
}

/** `global_load_dwordx4`, `ds_read2_b64`, `buffer_store_short_d16_hi`. The two halves of a `read2` lie apart. */
function amdAccessBits(name: string): number | undefined {
  const [, unit, count = '1'] = AMD_ACCESS.exec(name) ?? [];
  return unit === undefined ? undefined : (AMD_UNITS[unit] ?? Number(unit)) * Number(count);
}

/** For a CPU or an AMD GPU. The only modifiers are prefixes, such as `lock`. */
export function machineOperation(name: string, statement: Statement): Operation {
  const modifiers = wordsOf(statement, 'modifier');
  const form = [...modifiers, name].join(' ');
  return { name, modifiers, attributes: [], bits: amdAccessBits(name), form, isTensorProduct: AMD_PRODUCT.test(name) };
}
