// An AMD GPU's metadata is YAML within the assembly. Each kernel's entry belongs to that kernel:
//
//   .amdgpu_metadata           ┐ the file's
//   amdhsa.kernels:            ┘
//     - .name:       put       ┐ put's
//       .vgpr_count: 2         ┘
//   amdhsa.version: …          ┐ the file's
//   .end_amdgpu_metadata       ┘
import { InputError, positionAt } from '@asmgold/base';
import { BLANK, refuseDamagedText, type SplitLine } from '../listing/split.js';
import type { Resources } from '../view.js';
import type { Chunk } from './chunks.js';
import type { Section } from './sections.js';
import type { AssemblyLine } from './statements.js';

const OPENING = /^[ \t]*\.(amdgpu_metadata|amdgpu_pal_metadata|amd_amdgpu_hsa_metadata)[ \t]*$/m;
/** Where the assembler puts it. */
const NOTE: Section = { name: '.note', pieces: [], holds: 'data', isCommon: true };
const FIELD = /^( *(?:- +)*)(?:([\w.]+):(?: +|$))?(.*)$/s;

/** A line of the YAML, as its indentation, its key, `:`, a blank and its value; or else as it stands. */
function splitYaml(text: string, line: number): SplitLine {
  const [, indent = '', key, value = ''] = FIELD.exec(text.trimEnd())!;
  if (key === undefined) return { line, pieces: [text.trimEnd()] };
  return { line, pieces: value === '' ? [indent, key, ':'] : [indent, key, ':', BLANK, value] };
}

/** Parts a text into its assembly, with every line where it was, and the lines of its metadata. */
export function cutMetadata(text: string, file: string | undefined): { assembly: string; metadata: SplitLine[] } {
  const opening = text.includes('_metadata') ? OPENING.exec(text) : null;
  if (!opening) return { assembly: text, metadata: [] };
  const { line } = positionAt(text, opening.index);
  const closer = `.end_${opening[1]}`;
  const end = text.indexOf(closer, opening.index);
  if (end === -1) throw new InputError('this metadata is never closed: is the file truncated?', { file, line });
  refuseDamagedText(text.slice(0, end), file);
  const lines = text.slice(opening.index, end + closer.length).split('\n');
  const metadata = lines.flatMap((each, index) => {
    if (index === 0 || index === lines.length - 1) return { line: line + index, pieces: [`\t${each.trim()}`] };
    return each.trim() === '' ? [] : splitYaml(each, line + index);
  });
  return {
    assembly: text.slice(0, opening.index) + '\n'.repeat(lines.length - 1) + text.slice(end + closer.length),
    metadata,
  };
}

/** Where a line gives the name of its kernel: the name, and what follows it. */
export function kernelIn({ pieces: [indent, key, , , value] }: SplitLine): [name: string, rest: string] | undefined {
  if (indent?.length !== 4 || value === undefined) return undefined;
  if (key === '.name') return [value, ''];
  return key === '.symbol' && value.endsWith('.kd') ? [value.slice(0, -3), '.kd'] : undefined;
}

/** A chunk for each kernel's entry, and one for each stretch around them. */
export function metadataChunks(lines: SplitLine[]): Chunk[] {
  const chunks: Chunk[] = [];
  let [inKernels, inEntry] = [false, false];
  for (const each of lines) {
    const [indent = '', key] = each.pieces;
    const startsEntry = inKernels && indent === '  - ';
    const isOuter = !indent.startsWith(' ');
    if (isOuter) inKernels = key === 'amdhsa.kernels';
    if (chunks.length === 0 || startsEntry || (isOuter && inEntry)) {
      chunks.push({ attributes: [], lines: [], hasCode: false });
      inEntry = startsEntry;
    }
    const chunk = chunks.at(-1)!;
    chunk.lines.push({ ...each, kind: 'metadata', name: key ?? '', section: NOTE });
    if (inEntry) chunk.partOf ??= kernelIn(each)?.[0];
  }
  return chunks;
}

const REGISTER_COUNT = /^\.(?:amdgcn\.next_free_[sv]gpr|kernel\.[asv]gpr_count)$/;

/** The assembler keeps these symbols at the most registers that it has seen so far, so what precedes the line counts. */
export const readsRegisterCount = ({ kind, pieces }: AssemblyLine) =>
  (kind === 'local' || kind === 'assignment') && pieces.some((piece) => REGISTER_COUNT.test(piece));

const FIGURES: Record<keyof Resources, [metadata: string, descriptor?: string]> = {
  vectorRegisters: ['.vgpr_count', '.amdhsa_next_free_vgpr'],
  scalarRegisters: ['.sgpr_count', '.amdhsa_next_free_sgpr'],
  accumulatorRegisters: ['.agpr_count'],
  ldsBytes: ['.group_segment_fixed_size', '.amdhsa_group_segment_fixed_size'],
  scratchBytes: ['.private_segment_fixed_size', '.amdhsa_private_segment_fixed_size'],
  vectorSpills: ['.vgpr_spill_count'],
  scalarSpills: ['.sgpr_spill_count'],
};

/** What a kernel's metadata or else its descriptor says that it needs. Undefined for what is no kernel. */
export function resourcesOf(group: Chunk[]): Resources | undefined {
  const parts = group.filter(({ partOf }) => partOf !== undefined).flatMap(({ lines }) => lines);
  if (!parts.some(({ kind, name }) => kind === 'metadata' || name === '.amdhsa_kernel')) return undefined;
  const isPlain = ({ kind, pieces }: AssemblyLine) => kind === 'metadata' || pieces.length === 3;
  const values = new Map(parts.filter(isPlain).map(({ name, pieces }) => [name, Number(pieces.at(-1))]));
  const figures = Object.entries(FIGURES).map(([figure, keys]) => [
    figure,
    keys.map((key) => values.get(key!)).find(Number.isInteger),
  ]);
  return Object.fromEntries(figures.filter(([, value]) => value !== undefined));
}
