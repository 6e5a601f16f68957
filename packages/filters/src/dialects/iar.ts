import type { GoldenDocument } from '../document.js';
import type { Settings } from '../options.js';
import { type GroupedSyntax, libraryTest, readGroups, writeGroups } from './grouped.js';

const DIRECTIVES = [
  'NAME|MODULE|PROGRAM|LIBRARY|RTMODEL|AAPCS|PRESERVE8|REQUIRE8|CASEON|CASEOFF|RADIX|CFI',
  'SECTION|SECTION_TYPE|SECTION_GROUP|SECTION_LINK|RSEG|ASEG|ASEGN|COMMON|STACK',
  'ALIGN|ALIGNRAM|ALIGNROM|EVEN|ODD|ORG',
  'ARM|THUMB|CODE|CODE16|CODE32|DATA|DATA8|DATA16|DATA24|DATA32|DATA64',
  'EXTERN|EXTWEAK|EXTRN|IMPORT|EXPORT|PUBLIC|PUBWEAK|REQUIRE',
];

const IAR: GroupedSyntax = {
  fileComment: /^\/\/ ((?:[A-Za-z]:[\\/]|\/)\S.*)/,
  // The closing summary has lines such as `//  68 bytes in section .bss`.
  lineComment: /^\/\/\s*(\d+)\s(?!bytes)/,
  groupStart: /^`?\?*<?[\w ]+>?`?:$/,
  fileComesFirst: true,
  comment: /^\s*(?:#|\/\/)/,
  directive: new RegExp(`^\\s+(?:${DIRECTIVES.join('|')})(?:\\s|$)`),
  unplaced: /^\S+:$/,
};

/** Reads the assembler listing of an IAR compiler (`-lB`). It has no unused labels and no binary form. */
export function filterIar(text: string, settings: Settings): GoldenDocument {
  const listing = readGroups(text, IAR, settings);
  if (settings.library) {
    const isLibrary = libraryTest(listing.groups);
    listing.groups = listing.groups.filter((group) => !isLibrary(group));
  }
  return writeGroups(listing);
}
