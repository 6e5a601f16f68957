// Triton keeps each compilation in a folder of its own: `NAME.json`, and `NAME.ttir`, `.ttgir`, `.llir`, `.ptx` or
// `.amdgcn`, and `.cubin` or `.hsaco`.
import { cached } from '@asmgold/base';
import { ifReadable, type Source, textOf } from '../compare/source.js';

/** `NAME.json`: the options, and what the launcher needs. Fields come and go between releases. */
export interface Metadata {
  name: string;
  num_warps: number;
  target?: { backend?: string; arch?: number | string; warp_size?: number };
  shared?: number;
  [option: string]: unknown;
}

const LARGEST_METADATA = 1 << 20;

function parse(source: Source | undefined): Metadata | null {
  const text = source && ifReadable(() => (source.size() > LARGEST_METADATA ? undefined : textOf(source)));
  if (!text?.includes('"num_warps"')) return null;
  try {
    const fields = JSON.parse(text);
    return typeof fields.name === 'string' && Number.isInteger(fields.num_warps) ? fields : null;
  } catch {
    return null;
  }
}

export const isFinalText = ({ file }: Source): boolean => /\.(?:ptx|amdgcn)$/.test(file);

const known = new WeakMap<Source, Metadata | null>();

/** That of the entry whose PTX or AMD assembly this is. */
export function metadataOf(source: Source | null | undefined): Metadata | null {
  return source && isFinalText(source) ? cached(known, source, () => parse(source.sibling?.('.json'))) : null;
}
