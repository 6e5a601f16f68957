import { listed } from '@asmgold/base';
import type { FileDiff, Unseen } from '@asmgold/diff';

const WORDS: Record<Unseen, string> = {
  structure: 'functions and labels, as it was read as plain text',
  'host-code': 'host code',
  'machine-code': 'the SASS built from the PTX',
  'constant-banks': 'constant banks',
  data: 'data sections',
  relocations: 'relocations',
  scheduling: 'scheduling bits',
  encodings: 'encodings',
  addresses: 'addresses',
  symbols: 'where variables lie in the data',
  zeros: 'the length of runs of zeros',
};

/** What the listings leave out, for the end of a summary: ` (not seen: constant banks and encodings)`. */
export function unseenClause(files: readonly Pick<FileDiff, 'unseen'>[]): string {
  const unseen = new Set<string>(files.flatMap((file) => file.unseen ?? []));
  const words = Object.entries(WORDS).flatMap(([kind, text]) => (unseen.has(kind) ? text : []));
  return words.length === 0 ? '' : ` (not seen: ${listed(words)})`;
}
