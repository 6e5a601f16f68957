// What a normal form of 0.1.0 holds whole, but in a shape that today's readers would misread. Each mend keeps the meaning
// of the texts, and leaves a normal form of today as it is.
import { isDeepStrictEqual } from 'node:util';
import { type Both, both, groupBy } from '@asmgold/base';

function metadataOf(text: string): string | undefined {
  const [start, end] = [text.indexOf('.amdgpu_metadata'), text.indexOf('.end_amdgpu_metadata')];
  return start === -1 || end < start ? undefined : text.slice(start, end);
}

export function haveSameMetadata(...texts: [string, string]): boolean {
  const [held, given] = texts.map((text) => metadataOf(text)?.match(/[\w.$]+|\S/g));
  return isDeepStrictEqual(held, given);
}

/** AMD's YAML was laid out as labels and instructions. Where its words are the output's, it gets that layout back. */
function withMetadataLaidOut(golden: string, output: string): string {
  const held = metadataOf(golden);
  const wasLaidOut = held && !/^ {2,}- /m.test(held) && haveSameMetadata(golden, output);
  return wasLaidOut ? golden.replace(held, () => metadataOf(output)!) : golden;
}

/** What was left of nvdisasm's note on the toolkit, once its section was dropped. */
const TOOLKIT_NOTE = /^\t\.sectionflags @"SHF_NOTE_NV_TKINFO"\n\t\.tkinfo\n(?:\t\.(?:word|string) .*\n)*/gm;

/** The distances of a Mach-O jump table were put after it. */
const LATE_DISTANCES =
  /^(L\w+:\n(?:\t\.long L\d+_\d+_set_\d+\n)+(?:\t\.end_data_region\n)?)((?:\t\.set L\d+_\d+_set_\d+, .*\n)+)/gm;
/** A quoted section kept the hash of rustc that its function lost. */
const SECTION_HASH =
  /^(\t\.section "[^"\n]{0,64}?(_ZN[^"\n]{1,4096}17h))[\da-f]{16}(?=E".*\n\t\.\w+ \2([\da-f]{16})E)/gm;

const blanked = (text: string) => text.replace(/.+/g, '');
const squeezed = (text: string) => text.replace(/\s+/g, '');

/** Captures a label of the assembler's own, and the directive after it. */
const LABELLED_DATA = /^((?:\.L|\$|L(?=BB\d|JTI\d))[\w.$]+):.*\n[ \t]*(\.(?!loc|cfi_|L)\w.*)/gm;
const BLOCK_LABEL = /^(?:\.?L|\$)BB\d+_\d+$/;
/** These name a place within something else, and are read alike however they are spelled. */
const INNER_LABEL = /^(?:\.?L|\$)(?:BB|tmp|func_|cst_|ttbase|\d+$)/;
const STRING_OR_WORD = /"(?:[^"\\\n]|\\.)*"|[\w.$]+/g;

/**
 * A constant such as `.L_ZTIi.DW.stub` was numbered like a block, and so would be taken for a part of its neighbour. It
 * takes the name of the output's label that starts alike. Any name that is free would do as well, so a wrong guess can
 * only leave it `changed`.
 */
function withConstantsNamed(golden: string, output: string): string {
  const labelsOf = (text: string, isWanted: (name: string) => boolean) =>
    groupBy(
      [...text.matchAll(LABELLED_DATA)].filter(([, name]) => isWanted(name!)),
      ([, , data]) => squeezed(data!.replace(/\s(?:[#@]|\/\/).*|(?:\.L|\$)[\w.$]+/g, '')),
    );
  const held = labelsOf(golden, (name) => BLOCK_LABEL.test(name));
  if (held.size === 0) return golden;
  const words = new Set(golden.match(STRING_OR_WORD));
  const exported = new Set(golden.match(/(?<=^\t\.(?:globa?l|weak) ).*/gm));
  const names = new Map<string, string>();
  for (const [data, given] of labelsOf(output, (name) => !INNER_LABEL.test(name) && !/\$local$/.test(name))) {
    if (held.get(data)?.length !== given.length) continue;
    for (const [at, [, old]] of held.get(data)!.entries()) {
      let name = given[at]![1]!;
      // The golden's own `.LC1` may be another constant.
      while (words.has(name) && /\d$/.test(name)) name += '0';
      if (words.has(name) || exported.has(old!)) continue;
      words.add(name);
      names.set(old!, name);
    }
  }
  // On x86, `$` also marks an address as an immediate.
  const renamed = (word: string) => names.get(word) ?? word.replace(/(?<=^\$).+/, (name) => names.get(name) ?? name);
  return names.size === 0 ? golden : golden.replace(STRING_OR_WORD, renamed);
}

/** What objdump prints between a file's format and its code. It was kept as the rows of a function. */
const TABLES_AS_CODE = /^<\(start\)>:\n((?:\t.*\n)+)/gm;
const TABLES = /(?<=file format .{1,64}\n)(?:(?!Disassembly of |.*:\s+file format ).*\n)+/g;

/** Tables that are the same word for word are taken out of both. */
function withoutSameTables(texts: Both<string>): Both<string> {
  const held = Array.from(texts.old.matchAll(TABLES_AS_CODE), ([, rows]) => squeezed(rows!));
  if (held.length === 0) return texts;
  const given = (texts.new.match(TABLES) ?? []).map(squeezed).filter(Boolean);
  if (!isDeepStrictEqual(held, given)) return texts;
  return both((side) => texts[side].replace(side === 'old' ? TABLES_AS_CODE : TABLES, blanked));
}

/** Captures a relocation's type, and the rest of its line. */
const RELOCATION = /(\sR_\w{1,40}[ \t]+)(.*)/g;

/** A demangled name in a relocation lost the blanks between its parameters. */
function withParametersSpaced(golden: string, output: string): string {
  const given = new Map(Array.from(output.matchAll(RELOCATION), ([, , rest]) => [squeezed(rest!), rest!.trimEnd()]));
  return golden.replace(
    RELOCATION,
    (_, type, rest) => type + (rest.includes(',') ? (given.get(squeezed(rest)) ?? rest) : rest),
  );
}

export function mended(texts: Both<string>): Both<string> {
  const tidied = texts.old.replace(TOOLKIT_NOTE, blanked).replace(LATE_DISTANCES, '$2$1').replace(SECTION_HASH, '$1$3');
  const golden = withMetadataLaidOut(withParametersSpaced(tidied, texts.new), texts.new);
  return withoutSameTables({ old: withConstantsNamed(golden, texts.new), new: texts.new });
}
