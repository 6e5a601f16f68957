// The lines of GNU's and LLVM's `objdump -d`, for the filters and for the diff's reader.

/** Captures the address and the name. */
export const OBJDUMP_SYMBOL = /^([\da-f]+)\s+<(.+)>:\s*$/;

// `--visualize-jumps` draws its arrows after the address.
const ADDRESS = /^\s*([\da-f]+):(?:[\s|/\\+>X,'-]{0,1024}[|/\\+>X,'-]\s)?\s*(?=\S)/;
// For AMD GPUs, the address, the encoding and a branch's target follow the instruction.
const TRAILER = /\/\/ ([\dA-F]{12}): ((?:[\dA-F]{2,8} ?){0,8})(<.*>)?/;
// `--prefix-addresses` gives no headers, and names the symbol on each line instead.
const PREFIXED = /^([\da-f]{8,16}) <(.+?)(\+0x[\da-f]+)?> (?=\S)/;
const FIRST_SYMBOL = /^[\da-f]{8,16} <.*/m;
const RELOCATION = /^(R_[\dA-Z_]+|IMAGE_REL_\w+|[A-Z][A-Z\d]+(?:_64)?_RELOC_\w+)\s*/;
const BYTES = /^(?:(?:[\da-f]{2}){1,16}(?: |(?=\t|$))){1,64}/;

/** A line that has an address, which is in hex. */
export type ObjdumpRow =
  | { kind: 'relocation'; address: string; type: string; value: string }
  | {
      kind: 'code';
      address: string;
      /** Bytes or words in hex, as they are grouped. */
      bytes: string[];
      /** Empty where the line only goes on with a long encoding. */
      text: string;
      /** Where the text gives a branch's distance alone: `<put+0x28>`. */
      target?: string;
    };

export const isRelocation = (text: string) => RELOCATION.test(text);

/** In a listing `withBytes`, a line that has none is no row. */
export function readObjdumpRow(line: string, withBytes: boolean): ObjdumpRow | undefined {
  const start = ADDRESS.exec(line);
  if (start === null) {
    const trailer = TRAILER.exec(line);
    if (trailer === null) return undefined;
    const [, address = '', words = '', target] = trailer;
    const bytes = words.toLowerCase().split(' ').filter(Boolean);
    return { kind: 'code', address, bytes, text: line.slice(0, trailer.index).trim(), target };
  }
  const address = start[1]!;
  const rest = line.slice(start[0].length);
  const relocation = RELOCATION.exec(rest);
  if (relocation) return { kind: 'relocation', address, type: relocation[1]!, value: rest.slice(relocation[0].length) };
  const bytes = withBytes ? BYTES.exec(rest)?.[0] : '';
  if (bytes === undefined) return undefined;
  // Filtering the empty ones out would leave each array with room for sixteen more.
  const groups = bytes === '' ? [] : bytes.trimEnd().split(' ');
  return { kind: 'code', address, bytes: groups, text: rest.slice(bytes.length).trimStart() };
}

/** False for a listing made with `--no-show-raw-insn`, where `fadd` is a mnemonic and not two bytes. */
export function showsBytes(lines: Iterable<string>): boolean {
  let balance = 0;
  for (const line of lines) {
    const start = ADDRESS.exec(line);
    const rest = start && line.slice(start[0].length);
    if (rest === null) balance += Number(TRAILER.test(line));
    else if (!RELOCATION.test(rest)) {
      const bytes = BYTES.exec(rest)?.[0];
      // Letters alone speak for neither.
      balance += bytes === undefined ? -1 : Number(/\d/.test(bytes));
    }
  }
  return balance > 0;
}

/** A header such as `00 <f<T> const>:` has a blank after a bracket too. */
export const hasPrefixedAddresses = (text: string) => !(FIRST_SYMBOL.exec(text)?.[0].trimEnd().endsWith('>:') ?? true);

/** The lines that stand for one of `--prefix-addresses` in the usual layout. */
export function inUsualLayout(line: string): string[] {
  const [prefix, address, name, offset] = PREFIXED.exec(line) ?? [];
  if (prefix === undefined) return [line];
  const instruction = `${address}:\t${line.slice(prefix.length)}`;
  return offset ? [instruction] : [`${address} <${name}>:`, instruction];
}
