// Splits a patch into files. The `diff` library reads the hunks; what it leaves out is read here: blob ids, mail.
import { InputError, positionAt, tidy } from '@asmgold/base';
import { parsePatch, type StructuredPatch } from 'diff';
import { DRIVER_MARK } from './driver-setup.js';

export interface PatchSide {
  path: string;
  /** The blob id from git's `index` line, usually abbreviated. */
  id?: string;
}

/** What a patch says about one file. */
export interface Section {
  old: PatchSide | null;
  new: PatchSide | null;
  patch: StructuredPatch;
  /** Only its name or mode changes. */
  keepsContent: boolean;
  isSubmodule?: boolean;
}

const PIECE_START = /(?<=\n)(?=diff --(?:git|cc|combined) |\* Unmerged path |(?:From|commit) [0-9a-f]{40})/;
const CONFLICT = /^(?:diff --(?:cc|combined)|\* Unmerged path) "?([^\n"]+)/;
// `a/` and `b/`, or the letters of `diff.mnemonicPrefix`.
const PREFIXED_HEADER = /^diff --git "?([a-z12])\/[^\n]* "?(?!\1)[a-z12]\//;
const HUNK_HEADER = /@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: `git diff --color` writes these
const COLOUR = /\x1b\[[\d;]*m/g;

function parsePiece(piece: string, file: string, firstLine: number): StructuredPatch[] {
  const firstHunk = HUNK_HEADER.exec(piece);
  if (firstHunk && piece.slice(piece.lastIndexOf('\n', firstHunk.index) + 1, firstHunk.index).includes('+++ ')) {
    const line = firstLine + positionAt(piece, firstHunk.index).line - 1;
    throw new InputError('the line breaks of this patch were lost; save it again without joining lines', {
      file,
      line,
    });
  }
  // The text of a mail or a log entry.
  if (!piece.startsWith('diff --git ') && !/^@@ -\d/m.test(piece)) return [];
  try {
    // A mailer may have trimmed the space from the "-- " above git's signature.
    return parsePatch(piece.replace(/\n--\n(?=\d+\.\d+)/, '\n-- \n'));
  } catch (error) {
    const hunkLine = /at line (\d+)/.exec((error as Error).message)?.[1];
    const reason = hunkLine
      ? 'this hunk does not have the lines that its header counts: the patch was cut short, or its line breaks were lost or added to'
      : 'this file header lacks its "---" or "+++" line';
    throw new InputError(reason, { file, line: firstLine + Number(hunkLine ?? 1) - 1 });
  }
}

function plainSection(patch: StructuredPatch, unnamed: string): Section {
  const side = (path = unnamed) => (path === '/dev/null' ? null : { path });
  return { old: side(patch.oldFileName), new: side(patch.newFileName), patch, keepsContent: false };
}

function gitSection(patch: StructuredPatch, piece: string): Section {
  const header = piece.split(/\n(?:--- |@@ )/, 1)[0]!;
  const [, oldId, newId] = /\nindex ([0-9a-f]+)\.\.([0-9a-f]+)/.exec(header) ?? [];
  // The library gives the names on "rename from" lines a prefix of its own.
  const hasPrefix = PREFIXED_HEADER.test(header) || (patch.oldHeader === undefined && patch.isRename);
  // It gives no names for a file with no hunks and unusual prefixes. Such a header holds one path twice.
  const names = header.split('\n', 1)[0]!.slice('diff --git '.length);
  const side = (id?: string, name = names.slice(Math.ceil(names.length / 2)).replace(/^"|"$/g, '')) => ({
    path: hasPrefix ? name.slice(2) : name,
    id,
  });
  return {
    old: patch.isCreate ? null : side(oldId, patch.oldFileName),
    new: patch.isDelete ? null : side(newId, patch.newFileName),
    patch,
    keepsContent: !oldId && patch.hunks.length === 0 && /\n(?:similarity index 100%|new mode )/.test(header),
    isSubmodule: /\n(?:index \S+|(?:new|deleted) file mode) 160000\b/.test(header),
  };
}

/** Lines lose their carriage returns, whether those came from the files or from saving the patch. */
export function readSections(text: string, file: string): Section[] {
  const sections: Section[] = [];
  let line = 1;
  const clean = tidy(text.replace(COLOUR, ''));
  for (const piece of clean.split(PIECE_START)) {
    const conflicted = CONFLICT.exec(piece)?.[1];
    if (conflicted) {
      const names = { oldFileName: conflicted, newFileName: conflicted, oldHeader: '', newHeader: '' };
      sections.push(plainSection({ ...names, hunks: [] }, file));
    } else {
      for (const patch of parsePiece(piece.split(`\n${DRIVER_MARK}\n`, 1)[0]!, file, line)) {
        if (patch.isGit) sections.push(gitSection(patch, piece));
        else if (patch.hunks.length > 0) sections.push(plainSection(patch, file));
      }
    }
    line += positionAt(piece, piece.length).line - 1;
  }
  return sections;
}
