// Compares two binaries by what the vendors' tools print of them, and CUDA code one architecture at a time.
import { type Both, both, counted, encodeText, SIDES, type Side } from '@asmgold/base';
import type { FileDiff, Skipped, Unseen } from '@asmgold/diff';
import { detectLanguage } from '@asmgold/languages';
import { type Cubin, disassemble, type SassRequest } from '../binaries/device.js';
import { soleListingOf } from '../binaries/listings.js';
import { objdumpListing } from '../binaries/objdump.js';
import { architecturesOf, type Binary, openBinary, partName } from '../binaries/open.js';
import { UnreadableBinary } from '../binaries/unreadable.js';
import { isWheel, membersOf } from '../binaries/wheel.js';
import { inScratchFolderSync } from '../scratch.js';
import { runTask } from '../tools.js';
import { holdsMachineCode, isCompiled } from './kinds.js';
import { type CompareOptions, hasSameBytes, nameOf, notCompared, type Pair, sourcesOf, wholeFileDiff } from './pair.js';
import { kindOfPair } from './plan.js';
import { memorySource, textOf } from './source.js';
import { comparePair } from './texts.js';

type Sides = Both<Binary | null>;

const textSource = (file: string, text: string) => memorySource(file, encodeText(text));
const cubinsFor = (binary: Binary | null, architecture: string) => binary?.device?.cubins.get(architecture) ?? [];

/** By name, unless each side has just one: then the user asks what the other architecture changed. */
function pairArchitectures(sides: Sides): Both<string>[] {
  const names = both((side) => (sides[side]?.device ? architecturesOf(sides[side].device) : []));
  if (names.old.length === 1 && names.new.length === 1) return [both((side) => names[side][0]!)];
  return [...new Set([...names.new, ...names.old])].map((name) => both(() => name));
}

/** Leaves out the cubins that both sides have byte for byte, which after most edits is nearly all. */
function differingCubins(cubins: Both<Cubin[]>): Both<Cubin[]> {
  const old = [...cubins.old];
  const added = cubins.new.filter(({ digest }) => {
    const twin = old.findIndex((cubin) => cubin.digest === digest);
    return twin === -1 || !old.splice(twin, 1);
  });
  return { old, new: added };
}

function compareArchitecture(sides: Sides, architectures: Both<string>, options: CompareOptions): FileDiff[] {
  const ptx = both((side) => sides[side]?.device?.ptx.get(architectures[side]));
  const all = both((side) => cubinsFor(sides[side], architectures[side]));
  const pairOf = (language: 'ptx' | 'sass', texts: Both<string | undefined>): Pair =>
    both((side) =>
      texts[side] === undefined ? null : textSource(partName(sides[side]!, architectures[side], language), texts[side]),
    );
  // PTX stands for SASS only where the other side has it too, or has nothing to compare the SASS with.
  const usesPtx =
    options.language === 'ptx' || SIDES.every((side) => ptx[side] !== undefined || all[side].length === 0);
  const isCovered = (cubin: Cubin) => usesPtx && cubin.hasPtx;
  const files: FileDiff[] = [];

  if (ptx.old !== undefined || ptx.new !== undefined) {
    const file = comparePair(pairOf('ptx', ptx), { ...options, language: 'ptx' });
    const covered = differingCubins(both((side) => all[side].filter(isCovered)));
    if (ptx.old && ptx.new && covered.old.length + covered.new.length > 0) addUnseen(file, 'machine-code');
    if (ptx.old && ptx.new && (all.old.length === 0) !== (all.new.length === 0)) {
      file.verdict = 'changed';
      file.notes.push(`SASS for ${architectures.new} was ${all.new.length === 0 ? 'removed' : 'added'}`);
    }
    files.push(file);
  }
  const compared = both((side) => all[side].filter((cubin) => !isCovered(cubin)));
  if (compared.old.length + compared.new.length === 0) return files;

  const differing = differingCubins(compared);
  const shared = compared.new.length - differing.new.length;
  // A side with no cubin left would be taken for a file that came or went.
  const cubins =
    shared > 0 && differing.old.length + differing.new.length > 0 && SIDES.some((side) => differing[side].length === 0)
      ? compared
      : differing;
  const listed = SIDES.filter((side) => cubins[side].length > 0);
  if (listed.length === 0)
    return [
      ...files,
      wholeFileDiff(
        pairOf(
          'sass',
          both(() => ''),
        ),
        'sass',
        'identical',
      ),
    ];
  const request = (side: Side): SassRequest => ({
    ...sides[side]!,
    architecture: architectures[side],
    cubins: cubins[side],
  });
  const { file: name } = sides[listed.at(-1)!]!;
  options.onStatus?.(`disassembling ${name} for ${architectures.new}`, Infinity);
  const texts = runTask(disassemble(listed.map(request), options), name);
  const file = comparePair(
    pairOf(
      'sass',
      both((side) => texts[listed.indexOf(side)]),
    ),
    { ...options, language: 'sass' },
  );
  if (cubins === differing && shared > 0)
    file.notes.push(`not listed: ${counted(shared, 'cubin')} with the same bytes`);
  return [...files, file];
}

function addUnseen(file: FileDiff, unseen: Unseen): void {
  file.unseen = [...(file.unseen ?? []), unseen];
}

function compareOpened(sides: Sides, options: CompareOptions): FileDiff[] {
  const present = SIDES.flatMap((side) => sides[side] ?? []);
  if (present.some(({ device }) => device)) {
    const files = pairArchitectures(sides).flatMap((architectures) =>
      compareArchitecture(sides, architectures, options),
    );
    if (present.some(({ device }) => device?.hasHostCode ?? true))
      for (const file of files) addUnseen(file, 'host-code');
    return files;
  }
  const pair = both((side) => sides[side] && textSource(sides[side].file, objdumpListing(sides[side], options)));
  const file = comparePair(pair, { ...options, language: 'objdump' });
  // objdump was asked for these, so a listing without them is of a file that has none.
  const unseen = file.unseen?.filter((kind) => kind !== 'data' && kind !== 'relocations');
  return [{ ...file, unseen: unseen?.length ? unseen : undefined }];
}

function compareWheels(pair: Pair, options: CompareOptions, skipped: Skipped[]): FileDiff[] {
  const members = both((side) => (pair[side] ? membersOf(pair[side], 'all', options) : undefined));
  const names = new Set([...(members.new?.keys() ?? []), ...(members.old?.keys() ?? [])]);
  const files = [...names].flatMap((name) => {
    const inner = both((side) => members[side]?.get(name) ?? null);
    const kind = kindOfPair(inner);
    if (!isCompiled(kind)) {
      if (!hasSameBytes(inner)) skipped.push({ file: nameOf(inner), kind });
      return [];
    }
    if (sourcesOf(inner).some(isWheel))
      return hasSameBytes(inner) ? [] : notCompared(inner, 'binary', 'it is a wheel within a wheel');
    return sourcesOf(inner).some(holdsMachineCode) ? compareBinaries(inner, options) : comparePair(inner, options);
  });
  return files.length > 0 ? files : [notCompared(pair, 'binary', 'it holds no compiled code')];
}

/** The binary gives its code in the language of the text. */
function compareWithText(pair: Pair, options: CompareOptions): FileDiff {
  const text = sourcesOf(pair).find((source) => !holdsMachineCode(source))!;
  const language = options.language ?? detectLanguage(textOf(text), text.file);
  if (!['ptx', 'sass', 'objdump'].includes(language ?? ''))
    return notCompared(pair, 'binary', 'one side is a binary, and the other is no listing of one');
  const listed = both((side) => {
    if (pair[side] === text) return text;
    const listing = soleListingOf(pair[side]!, { ...options, language });
    return textSource(listing.file, listing.text);
  });
  return comparePair(listed, { ...options, language });
}

/** For a pair of which a side holds machine code. A wheel's other files that differ are added to `skipped`. */
export function compareBinaries(pair: Pair, options: CompareOptions, skipped: Skipped[] = []): FileDiff[] {
  if (hasSameBytes(pair)) return [wholeFileDiff(pair, 'binary', 'identical')];
  const sources = sourcesOf(pair);
  options.onStatus?.(`opening ${nameOf(pair)}`, sources[0]!.size());
  try {
    if (!sources.every(holdsMachineCode)) {
      if (sources.some(holdsMachineCode)) return [compareWithText(pair, options)];
      return [notCompared(pair, 'binary', 'it is named like a binary, but holds none')];
    }
    if (sources.every(isWheel)) return compareWheels(pair, options, skipped);
    return inScratchFolderSync((folder) =>
      compareOpened(
        both((side) => pair[side] && openBinary(pair[side], folder, options)),
        options,
      ),
    );
  } catch (error) {
    if (error instanceof UnreadableBinary) return [notCompared(pair, 'binary', error.reason)];
    throw error;
  }
}
