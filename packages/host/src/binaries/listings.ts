// The way in for whatever reads one version of some code: a file gives its text, and a binary its listings.
import { InputError } from '@asmgold/base';
import type { Unseen } from '@asmgold/languages';
import { holdsMachineCode, isCompiled, kindOf } from '../compare/kinds.js';
import { memorySource, type Source, textOf } from '../compare/source.js';
import type { ReadOptions } from '../files.js';
import { inScratchFolderSync } from '../scratch.js';
import { runTask } from '../tools.js';
import { type Cubin, disassemble } from './device.js';
import { objdumpListing } from './objdump.js';
import { architecturesOf, type Binary, openBinary, partName } from './open.js';
import type { BinaryOptions } from './options.js';
import { isWheel, membersOf } from './wheel.js';

export interface Listing {
  file: string;
  text: string;
  /** Known for what comes out of a binary. */
  language?: string;
  /** What else the binary holds. */
  unseen?: Unseen[];
}

function deviceListings(
  binary: Binary,
  withPtx: boolean,
  isWanted: (cubin: Cubin) => boolean,
  options: BinaryOptions,
): Listing[] {
  const { device, file, scratch } = binary;
  const architectures = architecturesOf(device!);
  const requests = architectures
    .map((architecture) => ({
      file,
      architecture,
      scratch,
      cubins: device!.cubins.get(architecture)?.filter(isWanted) ?? [],
    }))
    .filter(({ cubins }) => cubins.length > 0);
  const texts = runTask(disassemble(requests, options), file);
  const sass = new Map(requests.map(({ architecture }, index) => [architecture, texts[index]]));
  return architectures.flatMap((architecture) =>
    (['ptx', 'sass'] as const).flatMap((language) => {
      const text = language === 'sass' ? sass.get(architecture) : withPtx ? device!.ptx.get(architecture) : undefined;
      return text === undefined ? [] : { file: partName(binary, architecture, language), text, language };
    }),
  );
}

function listingsBy(source: Source, options: BinaryOptions, list: (binary: Binary) => Listing[]): Listing[] {
  if (!holdsMachineCode(source)) return [{ file: source.file, text: textOf(source) }];
  const members = isWheel(source)
    ? [...membersOf(source, 'code', options).values()].filter((it) => isCompiled(kindOf(it)))
    : [source];
  return members.flatMap((member) => {
    const { file } = member;
    if (!holdsMachineCode(member)) return { file, text: textOf(member) };
    return inScratchFolderSync((folder) => {
      const binary = openBinary(member, folder, options);
      return binary.device ? list(binary) : [{ file, text: objdumpListing(binary, options), language: 'objdump' }];
    });
  });
}

/** For each architecture, a binary's PTX, and the SASS of what it has no PTX for. With no CUDA code, all its code. */
export function listingsOf(source: Source, options: BinaryOptions): Listing[] {
  return listingsBy(source, options, (binary) => deviceListings(binary, true, ({ hasPtx }) => !hasPtx, options));
}

/** The same as one text, which must be in one language: the PTX if that stands for all the SASS, or else the SASS. */
export function soleListingOf(source: Source, options: BinaryOptions): Listing {
  const listings = listingsBy(source, options, (binary) => {
    const { ptx, cubins, hasHostCode } = binary.device!;
    const prefersPtx = [...cubins.values()].flat().every(({ hasPtx }) => hasPtx);
    const needsPtx = [...ptx.keys()].some((architecture) => !cubins.has(architecture));
    const unseen: Unseen[] = [];
    if (prefersPtx && cubins.size > 0) unseen.push('machine-code');
    if (hasHostCode) unseen.push('host-code');
    return deviceListings(binary, prefersPtx || needsPtx, () => !prefersPtx, options).map((it) => ({ ...it, unseen }));
  });
  const { file } = source;
  if (listings.length === 0) throw new InputError('holds no compiled code', { file });
  if (listings.length === 1) return listings[0]!;
  const { language } = listings[0]!;
  if (language !== undefined && listings.every((listing) => listing.language === language)) {
    const unseen = [...new Set(listings.flatMap((listing) => listing.unseen ?? []))];
    return { file, language, unseen, text: listings.map(({ text }) => text).join('\n') };
  }
  const parts = listings.map((listing) => listing.file.slice(file.length + 1)).join(', ');
  throw new InputError(`holds code in several languages (${parts}); take one out, as with cuobjdump -ptx or -sass`, {
    file,
  });
}

/** The text that bytes hold, or for a binary its sole listing. */
export const codeIn = (bytes: Uint8Array, file: string, { maxFileMb }: ReadOptions): Listing =>
  soleListingOf(memorySource(file, bytes), { maxFileMb });
