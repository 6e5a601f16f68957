// Recovers the whole files behind a patch. A text is used only once a blob id has vouched for it.
import { encodeText, tidy } from '@asmgold/base';
import { applyPatch, reversePatch, type StructuredPatch } from 'diff';
import type { PatchSide, Section } from './patch-sections.js';
import { blobId } from './source.js';

/** The text with a side's blob id, wherever it can be found. */
export type Lookup = (side: Required<PatchSide>) => string | undefined;

// Mailers and editors turn tabs to spaces and trim lines.
const respaced = (text: string) =>
  text
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .trim();

export function hasBlobId(bytes: Uint8Array, id: string): boolean {
  return ['sha1', 'sha256'].some((algorithm) => blobId(bytes.length, [bytes], algorithm).startsWith(id));
}

/** Whether `text` is blob `id`, but for what decoding drops: line ends, a byte-order mark, a closing NUL. */
export function isTextOf(text: string, id: string): boolean {
  const lf = tidy(text);
  return [lf, lf.replaceAll('\n', '\r\n')].some((body) =>
    [body, `\uFEFF${body}`, `${body}\0`].some((spelling) => hasBlobId(encodeText(spelling), id)),
  );
}

function compareLine(_number: number, line: string | undefined, _operation: string, expected: string): boolean {
  return line === expected || (line !== undefined && respaced(line) === respaced(expected));
}

function apply(text: string, patch: StructuredPatch): string | undefined {
  // A hunk at the end of a file shows the closing NUL that decoding has dropped.
  for (const ending of ['', '\0']) {
    const result = applyPatch(tidy(text) + ending, patch, { compareLine });
    if (result !== false) return result.replace(/\0$/, '');
  }
  return undefined;
}

/** The other side of a patch, given one. Hunks that apply prove little: the patch may have lost its last ones. */
function derive(from: string, patch: StructuredPatch, { id }: PatchSide): string | undefined {
  const text = apply(from, patch);
  return text !== undefined && id !== undefined && isTextOf(text, id) ? text : undefined;
}

/** The old side, where one hunk spans the file: a small file, or `git diff -U99999`. */
function spannedText({ hunks: [hunk, ...rest] }: StructuredPatch, { id }: PatchSide): string | undefined {
  if (!hunk || rest.length > 0 || id === undefined) return undefined;
  const text = hunk.lines.flatMap((line) => (/^[+\\]/.test(line) ? [] : line.slice(1))).join('\n');
  return [`${text}\n`, text].find((candidate) => isTextOf(candidate, id));
}

/** Both sides of a section, an absent one as empty text. A side that cannot be known is `undefined`. */
export function wholeFiles(section: Section, lookup: Lookup): [old?: string, new?: string] {
  const { patch } = section;
  const find = (side: PatchSide | null) => (side ? side.id && lookup({ ...side, id: side.id }) : '');
  // Git shows no lines of a file that it takes for binary.
  if (patch.hunks.length === 0) return [find(section.old), find(section.new)];
  if (!section.old) return ['', apply('', patch)];
  if (!section.new) return [apply('', reversePatch(patch)), ''];

  const old = find(section.old) ?? spannedText(patch, section.old);
  const now = find(section.new);
  if (old === undefined) return [now === undefined ? now : derive(now, reversePatch(patch), section.old), now];
  if (now === undefined) return [old, derive(old, patch, section.new)];
  // The ids must not speak over hunks that someone has edited.
  return respaced(apply(old, patch) ?? '') === respaced(now) ? [old, now] : [];
}
