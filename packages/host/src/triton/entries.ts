// Makes each entry of a Triton cache one file to compare, and says which entries belong together.
import { basename } from 'node:path';
import { both, cached } from '@asmgold/base';
import { normalize } from '@asmgold/diff';
import { type Pair, sourcesOf } from '../compare/pair.js';
import { ifReadable, type Source, textOf, withExtension } from '../compare/source.js';
import { metadataOf } from './metadata.js';

const STAGE = /\.(?:source|ttir|glir|ttgir|llir|cubin|hsaco|sass|json)$/;
/** Python's bindings, which Triton builds into the same cache. */
const HOST_STUB = /^(?:__triton_launcher|cuda_utils|hip_utils)\b.*\.(?:so|pyd)$/;
/** Lists an entry's files by their absolute paths. */
const INDEX = /(?<=^|[\\/])__grp__(?=[^\\/]*$)/;

/** What a user or the autotuner chooses. Other fields follow from the code, or from Triton's release. */
export const OPTIONS = [
  ...['num_warps', 'num_stages', 'num_ctas', 'maxnreg', 'enable_fp_fusion', 'debug'],
  ...['waves_per_eu', 'matrix_instr_nonkdim', 'kpack'],
];

/** Leaves out the files that an entry's PTX or AMD assembly stands for. */
export function withoutTritonStages(pairs: Pair[]): Pair[] {
  const entries = both(
    (side) => new Set(pairs.flatMap((pair) => (metadataOf(pair[side]) ? withExtension(pair[side]!.file, '') : []))),
  );
  if (entries.old.size + entries.new.size === 0) return pairs;
  return pairs.flatMap((pair) => {
    const rest = both((side) => {
      const file = pair[side]?.file ?? '';
      return STAGE.test(file) && entries[side].has(withExtension(file.replace(INDEX, ''), '')) ? null : pair[side];
    });
    const [source] = sourcesOf(rest);
    if (!source) return [];
    // A stage that only one side has as part of an entry is compared as it is.
    return HOST_STUB.test(basename(source.file)) ? { ...pair, kind: 'other' as const } : pair;
  });
}

const normalForms = new WeakMap<Source, string | null>();

/** An entry's TTIR without names and locations. */
export function ttirOf(source: Source): string | null {
  return cached(normalForms, source, () => {
    const ttir = source.sibling?.('.ttir');
    return (ttir && ifReadable(() => normalize(textOf(ttir), { language: 'mlir' }))) ?? null;
  });
}

function keyOf(source: Source, options: string[], withTtir = false): string | undefined {
  const metadata = metadataOf(source);
  if (!metadata) return undefined;
  const { name, target } = metadata;
  const values = options.map((option) => metadata[option] || null);
  return JSON.stringify([name, target?.backend, target?.arch, values, withTtir && ttirOf(source)]);
}

/** From the most telling to the least. Constants such as a block's size show only in the TTIR. */
export const ENTRY_KEYS: ((source: Source) => string | undefined)[] = [
  (source) => keyOf(source, OPTIONS, true),
  (source) => keyOf(source, [], true),
  (source) => keyOf(source, OPTIONS),
  (source) => keyOf(source, []),
];
