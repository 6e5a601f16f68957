import { extname, join, resolve, sep } from 'node:path';
import { both, decodeText, encodeText, InputError } from '@asmgold/base';
import { diffHunks } from '@asmgold/diff';
import { readBytes } from '../files.js';
import { loadBlobs } from '../git/blobs.js';
import { findWorkTree } from '../git/run.js';
import { carryOut, nothingToCompare } from './compare.js';
import { kindOfName, languageOfFile } from './kinds.js';
import { type CompareOptions, notCompared, type Pair, wholeFileDiff } from './pair.js';
import { hasBlobId, isTextOf, type Lookup, wholeFiles } from './patch-files.js';
import { type PatchSide, readSections, type Section } from './patch-sections.js';
import { planComparison } from './plan.js';
import type { ShardResult } from './shards.js';
import { follow, memorySource, type Source, unreadableSource } from './source.js';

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
    if (blobs.has(id)) return decodeText(blobs.source(id, path).bytes(), path);
    const onDisk = join(folder, path);
    const stats = onDisk.startsWith(join(folder, sep)) ? follow(onDisk) : undefined;
    if (!stats?.isFile()) return undefined;
    const bytes = readBytes(onDisk, options);
    const text = decodeText(bytes, path);
    return hasBlobId(bytes, id) || isTextOf(text, id) ? text : undefined;
  };
}

const UNSHOWN = 'the patch shows no lines of it (it is binary, or has conflicts), and its blobs are not here';

/** A section's files, by their names alone. */
const unread = (section: Section): Pair =>
  both((side) => section[side] && unreadableSource(section[side].path, UNSHOWN));

const pathsOf = (section: Section) => [section.old?.path ?? [], section.new?.path ?? []].flat();

const isAssembly = (section: Section) => !section.isSubmodule && pathsOf(section).some(languageOfFile);

function unprovedAssembly(section: Section): Pair {
  const [pair, { hunks }] = [unread(section), section.patch];
  if (section.keepsContent) {
    const language = pathsOf(section).map(languageOfFile).findLast(Boolean)!;
    return {
      ...pair,
      known: wholeFileDiff(pair, language, 'identical', ['only the name or mode of the file changed']),
    };
  }
  if (hunks.length === 0) return pair;
  return { ...pair, known: diffHunks(section.old?.path ?? null, section.new?.path ?? null, hunks) };
}

/** A patch does not show what is in a binary or a submodule. An executable has no extension to be known by. */
function otherFile(section: Section): Pair {
  const pair = unread(section);
  const isCode = (path: string) => kindOfName(path) === 'binary' || (section.patch.isBinary && extname(path) === '');
  if (!section.isSubmodule && !pathsOf(section).some(isCode)) return pair;
  const what = section.isSubmodule ? 'submodule' : 'binary';
  return { ...pair, kind: 'binary', known: notCompared(pair, what, `a patch does not show what a ${what} holds`) };
}

/**
 * Compares the assembly in a unified diff, a mail or a series of mails. Whole files are compared where the patch's blob
 * ids identify them. With hunks alone nothing can be proved, so the verdict is `changed`.
 */
export function diffPatch(text: string, options: PatchOptions = {}): ShardResult {
  const { file = '<patch>' } = options;
  const everything = readSections(text, file);
  if (everything.length === 0) {
    throw new InputError(text.trim() === '' ? 'is empty, so there is no patch to read' : 'holds no unified diff', {
      file,
    });
  }
  const sections = everything.filter(isAssembly);

  const findLocally = localLookup(sections, options);
  const pairs = new Set<Pair>();
  const unproved: Pair[] = [];
  // A series may touch a file many times. Steps that follow on from each other merge into one comparison.
  const latest = new Map<string, { pair: Pair; text: string }>();

  for (const section of sections) {
    const source = (side: PatchSide | null, content: string): Source | null =>
      side && memorySource(side.path, encodeText(content));
    const previous = section.old && !section.patch.isCopy ? latest.get(section.old.path) : undefined;
    const lookup: Lookup = (side) => (previous && isTextOf(previous.text, side.id) ? previous.text : findLocally(side));
    const [oldText, newText] = section.keepsContent ? [previous?.text, previous?.text] : wholeFiles(section, lookup);

    if (oldText !== undefined && newText !== undefined) {
      const pair = previous?.text === oldText ? previous.pair : { old: source(section.old, oldText), new: null };
      pair.new = source(section.new, newText);
      pairs.add(pair);
      if (previous) latest.delete(section.old!.path);
      if (section.new) latest.set(section.new.path, { pair, text: newText });
    } else unproved.push(unprovedAssembly(section));
  }
  const lasting = [...pairs].filter((pair) => pair.old || pair.new);
  const others = everything.filter((section) => !isAssembly(section) && !section.keepsContent);
  const eachOnce = new Map(others.map((section) => [pathsOf(section).at(-1), otherFile(section)]));
  const plan = planComparison([...lasting, ...unproved, ...eachOnce.values()], options);
  if (plan.pairs.length > 0) return carryOut(plan, options);
  throw nothingToCompare(
    `${file}: changes no PTX or other assembly file`,
    plan,
    'apply it, and use --git with --build',
  );
}
