// What can be told of a cubin from its ELF headers alone, which is much quicker than disassembling it.

const ELF_64_LITTLE = '7f454c460201';
const MACHINE_CUDA = 190;
const SECTION_HEADER_BYTES = 64;
const NO_BITS = 8;
/** In place of a section's number that is too large for the file header. The first section header then holds it. */
const ELSEWHERE = 0xffff;

export const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const isCubin = (head: Buffer) =>
  head.length >= 64 && head.toString('hex', 0, 6) === ELF_64_LITTLE && head.readUInt16LE(18) === MACHINE_CUDA;

/** `sm_80`. Its place among the flags moved with version 8 of the format. */
export const architectureOf = (cubin: Buffer) => `sm_${cubin[cubin[8]! >= 8 ? 49 : 48]}`;

/** The content of each section, by name. Undefined for a file that is damaged or no cubin. */
export function sectionsOf(cubin: Buffer): Map<string, Buffer> | undefined {
  if (!isCubin(cubin)) return undefined;
  try {
    const number = (at: number) => Number(cubin.readBigUInt64LE(at));
    const header = (index: number) => number(40) + index * SECTION_HEADER_BYTES;
    const content = (at: number) =>
      cubin.subarray(number(at + 24), number(at + 24) + (cubin.readUInt32LE(at + 4) === NO_BITS ? 0 : number(at + 32)));
    const count = cubin.readUInt16LE(60) || number(header(0) + 32);
    const namesIndex = cubin.readUInt16LE(62);
    const names = content(header(namesIndex === ELSEWHERE ? cubin.readUInt32LE(header(0) + 40) : namesIndex));
    const sections = new Map<string, Buffer>();
    for (let index = 1; index < count; index++) {
      const start = cubin.readUInt32LE(header(index));
      sections.set(names.toString('utf8', start, names.indexOf(0, start)), content(header(index)));
    }
    return sections;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export const functionsIn = (sections: Map<string, Buffer>): string[] =>
  [...sections.keys()].filter((name) => name.startsWith('.text.')).map((name) => name.slice('.text.'.length));

/** A function's instructions, with the constants and relocations that complete them. */
export function machineCodeOf(sections: Map<string, Buffer>, name: string): Buffer | undefined {
  const parts = ['.text.', '.nv.constant2.', '.rel.text.', '.rela.text.'].map((prefix) => sections.get(prefix + name));
  return parts[0] && Buffer.concat(parts.filter((part) => part !== undefined));
}
