import { join, resolve, sep } from 'node:path';
import { decodeText, InputError } from '@asmgold/base';
import { type DiffResult, diffHunks, diffResult, type FileDiff } from '@asmgold/diff';
import { readBytes } from '../files.js';
import { loadBlobs } from '../git/blobs.js';
import { findWorkTree } from '../git/run.js';
import { comparePairs } from './compare.js';
import { follow } from './folders.js';
import { type CompareOptions, languageOfFile, type Pair, type Source, unreadableSource } from './pair.js';
import { hasBlobId, isTextOf, type Lookup, wholeFiles } from './patch-files.js';
import { type PatchSide, readSections, type Section } from './patch-sections.js';

export interface PatchOptions extends CompareOptions {
  /** The patch's name in messages. */
  file?: string;
  /** Where to look for the files that the patch was made from. */
  cwd?: string;
}

/** Finds a blob in the repository around `cwd`, or as the file now on disk. */
function localLookup(sections: Section[], options: PatchOptions): Lookup {
  const root = findWorkTree(options.cwd);
  const ids = sections.flatMap((section) => [section.old?.id ?? [], section.new?.id ?? []].flat());
  const blobs = loadBlobs(root ? ids : [], options);
  const folder = resolve(root ?? options.cwd ?? '.');
  return ({ path, id }) => {
    if (blobs.has(id)) return blobs.read(id, path);
    const onDisk = join(folder, path);
    const stats = onDisk.startsWith(join(folder, sep)) ? follow(onDisk) : undefined;
    if (!stats?.isFile()) return undefined;
    const bytes = readBytes(onDisk, options);
    const text = decodeText(bytes, path);
    return hasBlobId(bytes, id) || isTextOf(text, id) ? text : undefined;
  };
}

function sameContent({ old, new: now }: Section): FileDiff {
  const language = languageOfFile(now!.path) ?? languageOfFile(old!.path)!;
  const notes = ['only the name or mode of the file changed'];
  return { old: old!.path, new: now!.path, language, verdict: 'identical', notes, functions: [], items: [] };
}

/**
 * Compares the assembly in a unified diff, a mail or a series of mails. Whole files are compared where the patch's blob
 * ids identify them. With hunks alone nothing can be proved, so the verdict is `changed`.
 */
export function diffPatch(text: string, options: PatchOptions = {}): DiffResult {
  const { file = '<patch>' } = options;
  const everything = readSections(text, file);
  if (everything.length === 0) {
    throw new InputError(text.trim() === '' ? 'is empty, so there is no patch to read' : 'holds no unified diff', {
      file,
    });
  }
  const sections = everything.filter((section) =>
    [section.old, section.new].some((side) => side && languageOfFile(side.path)),
  );

  const findLocally = localLookup(sections, options);
  const pairs = new Set<Pair>();
  const unproved: FileDiff[] = [];
  // A series may touch a file many times. Steps that follow on from each other merge into one comparison.
  const latest = new Map<string, { pair: Pair; text: string }>();

  for (const section of sections) {
    const source = (side: PatchSide | null, content: string): Source | null =>
      side && { file: side.path, read: () => content };
    const previous = section.old && !section.patch.isCopy ? latest.get(section.old.path) : undefined;
    const lookup: Lookup = (side) => (previous && isTextOf(previous.text, side.id) ? previous.text : findLocally(side));
    const [before, after] = section.keepsContent ? [previous?.text, previous?.text] : wholeFiles(section, lookup);

    if (before !== undefined && after !== undefined) {
      const pair = previous?.text === before ? previous.pair : { old: source(section.old, before), new: null };
      pair.new = source(section.new, after);
      pairs.add(pair);
      if (previous) latest.delete(section.old!.path);
      if (section.new) latest.set(section.new.path, { pair, text: after });
    } else if (section.keepsContent) {
      unproved.push(sameContent(section));
    } else if (section.patch.hunks.length > 0) {
      unproved.push(diffHunks(section.old?.path ?? null, section.new?.path ?? null, section.patch.hunks));
    } else {
      const reason = 'the patch shows no lines of it (it is binary, or has conflicts), and its blobs are not here';
      const [old, now] = [section.old, section.new].map((side) => side && unreadableSource(side.path, reason));
      pairs.add({ old: old!, new: now! });
    }
  }
  const lasting = [...pairs].filter((pair) => pair.old || pair.new);
  const files = comparePairs(lasting, options).concat(unproved);
  if (files.length === 0) throw new InputError('changes no PTX or other assembly file', { file });
  return diffResult(files);
}
